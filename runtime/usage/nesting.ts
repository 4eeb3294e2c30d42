// Tells a model call that is made inside a `run.spend` from one that is made beside it.
import type { ModelRequest } from "./budgets.js";

interface AsyncContext {
  run<T>(value: ModelRequest, work: () => T): T;
  getStore(): ModelRequest | undefined;
}

type Platform = { getBuiltinModule?(name: string): { AsyncLocalStorage: new () => AsyncContext } | undefined };

let context: AsyncContext | undefined;

/** Without `AsyncLocalStorage`, only what a function does before its first `await` is seen to be inside it. */
function newContext(): AsyncContext {
  const hooks = (globalThis as { process?: Platform }).process?.getBuiltinModule?.("node:async_hooks");
  if (hooks) return new hooks.AsyncLocalStorage();
  const stack: ModelRequest[] = [];
  return {
    getStore: () => stack.at(-1),
    run(value, work) {
      stack.push(value);
      try {
        return work();
      } finally {
        stack.pop();
      }
    },
  };
}

export function inside<T>(request: ModelRequest, work: () => T): T {
  return (context ??= newContext()).run(request, work);
}

export function outerRequest(): ModelRequest | undefined {
  return context?.getStore();
}
