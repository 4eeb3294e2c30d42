import { call } from "./call.js";
import type { Machine, MachineFactory } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import type { Graph, GraphTypes, Options } from "../../threads/graph.js";
import { checkOptions, threadOf } from "./options.js";
import { stream } from "./stream.js";
import type { ThreadCalls } from "../../threads/calls.js";

/** What a graph is made of, for a host that runs it elsewhere. */
export type Parts = [load: () => Machine, spec: unknown, preset: Options, call: typeof call];

/** The graph that a generated module exports. Its spec is looked at on the first call, so importing never throws. */
export function define<T extends GraphTypes>(name: string, spec: unknown, factory: MachineFactory): Graph<T> {
  let bound: Machine | undefined;
  const load = (): Machine => (bound ??= factory(spec));
  const withPreset = (preset: Options): object => {
    const merge = (options?: Options): Options => ({
      ...preset,
      ...given(options),
      ...(isUpdate(preset.limits) &&
        isUpdate(options?.limits) && { limits: { ...preset.limits, ...given(options.limits) } }),
    });
    const open = (options?: Options): ThreadCalls => {
      checkOptions(load(), merge(options));
      return threadOf(load(), merge(options));
    };
    return {
      name,
      "~parts": [load, spec, preset, call] satisfies Parts,
      invoke: (input: unknown, options?: Options) => call(load, input, merge(options)),
      stream: (input: unknown, options?: Options) =>
        stream((observer, control) => call(load, input, merge(options), observer, control)),
      getState: async (options?: Options) => open(options).getState(),
      async *getStateHistory(options?: Options) {
        yield* open(options).getStateHistory();
      },
      updateState: async (update: unknown, options?: Options) => open(options).updateState(update),
      with: (options: Options) => withPreset(merge(options)),
    };
  };
  return withPreset({}) as Graph<T>;
}

/** A key that is `undefined` leaves its preset in force. */
function given<T extends object>(options: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
