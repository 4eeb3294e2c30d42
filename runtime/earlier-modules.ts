// What only the modules of earlier releases use. They have a method for each phase, where today's have one `step`.
import { refuseMetering } from "./engine/features/unmetered.js";
import type { Run } from "./dsl/run.js";
import type { Limit, Machine, Next, Phases, START, Values } from "./engine/machine.js";

export interface EarlierMachine<State = Values, Node extends string = string> extends Machine<State, Node> {
  required: readonly string[];
  limited: readonly string[];
  replaces(field: string): boolean | undefined;
  run(node: Node, s: State, run: Run, payload: unknown): unknown;
  route(node: Node | typeof START, s: State, run: Run): Next | Promise<Next>;
  jump?(node: Node, to: unknown): Next | Promise<Next>;
  recover?(node: Node, s: State, run: Run): Next | Promise<Next>;
  limit?(node: Node): Limit | undefined;
  feeders?(join: Node): readonly Node[];
}

/** The edge of a node that always returned `goto` when it was built. A module returns it at once, and `step` gives nothing. */
export function noEdge(): never {
  return undefined as never;
}

const NO_METER = "is from an earlier release of graphc, which meters no model calls";

export function machine<State, Node extends string>(typed: Omit<EarlierMachine<State, Node>, "step">): EarlierMachine {
  const earlier = typed as unknown as EarlierMachine;
  const step = (node: string, phase: keyof Phases, s: Values, run: Run, given: unknown): unknown => {
    if (phase === "run") return earlier.run(node, s, run, given);
    if (phase === "edge") return earlier.route(node, s, run);
    if (phase === "goto") return earlier.jump?.(node, given);
    if (phase === "onError") return earlier.recover?.(node, s, run);
    if (phase === "limit") return earlier.limit?.(node);
    return phase === "join" ? earlier.feeders?.(node) : undefined;
  };
  return {
    ...earlier,
    meter: { check: (own, options) => refuseMetering(own, options, NO_METER, "run graphc build") },
    step: step as Machine["step"],
    // Their `reduce` writes to the state that it is given.
    reduce: (next, field, write, copies) => (earlier.reduce(next, field, write, copies), next[field]),
  };
}
