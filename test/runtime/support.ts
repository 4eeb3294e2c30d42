import { setImmediate } from "node:timers/promises";
import { GraphError } from "graphc";
import { expect } from "vitest";

/** A promise that the test settles. */
export function gate<T = void>() {
  let open!: (value: T) => void;
  let fail!: (error: unknown) => void;
  const opened = new Promise<T>((resolve, reject) => ((open = resolve), (fail = reject)));
  return { opened, open, fail };
}

/** Lets everything run that waits for no timer and no gate. */
export const idle = () => setImmediate();

export const never = () => new Promise<never>(() => {});

export async function failure(call: Promise<unknown>): Promise<any> {
  const error = await call.then(
    (result) => ({ succeededWith: result }),
    (thrown: unknown) => thrown,
  );
  expect(error).toBeInstanceOf(GraphError);
  return error;
}

export async function collect(events: AsyncIterable<any>) {
  const all: any[] = [];
  for await (const event of events) all.push(event);
  return all;
}

/** The start of a spec: `log`, other fields, and `note`, a node that calls the context's `on` and logs its name. */
export const logging = (fields = "") => `
import type { Run } from "graphc";
type Context = { on?: (run: Run, payload?: unknown) => Promise<void> | void };
const S = state({ log: append<string>(), ${fields} }).context<Context>();
const note = async (_: unknown, run: Run<Context>) => { await run.context.on?.(run); return { log: [run.node] }; };
const item = async (n: number, run: Run<Context>) => { await run.context.on?.(run, n); return { log: [run.node + n] }; };
`;

/** Options that call `hook` at the start of each `note` and `item`. */
export const on = (hook: (run: any, payload: any) => unknown, options = {}) => ({ context: { on: hook }, ...options });

/** The nodes of each step of a call, in the order that they started. */
export async function stepsOf(graph: any, input: object = {}, options = {}) {
  const steps: string[][] = [];
  await graph.invoke(
    input,
    on((run, n = "") => void (steps[run.step - 1] ??= []).push(run.node + n), options),
  );
  return steps.map((nodes) => nodes.join(" "));
}
