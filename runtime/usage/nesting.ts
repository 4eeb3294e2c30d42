// Tells a model call that is made inside a `run.spend` from one that is made beside it.
import type { ModelRequest } from "./budgets.js";

export interface AsyncContext<Value> {
  run<T>(value: Value, work: () => T): T;
  getStore(): Value | undefined;
}

type Platform = {
  getBuiltinModule?(name: string): { AsyncLocalStorage: new <Value>() => AsyncContext<Value> } | undefined;
};

let context: AsyncContext<ModelRequest> | undefined;

/** Without `AsyncLocalStorage`, only what a function does before its first `await` is seen to be inside it. */
export function asyncContext<Value>(): AsyncContext<Value> {
  const hooks = (globalThis as { process?: Platform }).process?.getBuiltinModule?.("node:async_hooks");
  if (hooks) return new hooks.AsyncLocalStorage();
  const stack: Value[] = [];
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
  return (context ??= asyncContext()).run(request, work);
}

export function outerRequest(): ModelRequest | undefined {
  return context?.getStore();
}
