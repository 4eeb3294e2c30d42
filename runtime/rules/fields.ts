// The fields of the graph that has a rule, as a node of that graph or of a subgraph meets them.
import type { Execution } from "../engine/execution.js";
import type { Machine, Values } from "../engine/machine.js";
import { fingerprint } from "./fingerprint.js";
import type { Watch } from "./watches.js";

/** Only to a `value` field is `undefined` a write. */
export function writes(machine: Machine, update: Values, field: string): boolean {
  return Object.hasOwn(update, field) && (update[field] !== undefined || machine.fields[field] === "value");
}

/** The state of the graph that has the rule, with a subgraph's own copy of each field that `isCopied`. */
export function stateFor(
  execution: Execution,
  { outer, shared }: Watch,
  isCopied: (execution: Execution, field: string) => boolean = () => true,
): Values {
  const { frame, parent } = execution;
  if (!outer) return frame.state;
  const copies = shared.filter((field) => isCopied(execution, field)).map((field) => [field, frame.state[field]]);
  return { ...stateFor(parent!, outer, isCopied), ...(Object.fromEntries(copies) as Values) };
}

/** Of the `unchanged` fields. One that only comes out of a subgraph is still its parent's until it is written there. */
export function fingerprintOf(execution: Execution, watch: Watch): number {
  const state = stateFor(
    execution,
    watch,
    ({ machine, frame }, field) =>
      machine.input.includes(field) || frame.updates!.some((update) => writes(machine, update, field)),
  );
  return fingerprint((watch.rule.unchanged ?? []).toSorted().map((field) => state[field]));
}
