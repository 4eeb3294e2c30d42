import type { Run } from "../dsl/run.js";
import type { Copies, Machine, Phases, START } from "./machine.js";

type Defaulted = "required" | "limited" | "replaces";

/** A machine as a generated module writes it, with no part that its graph does not need. */
export interface MachineSource<State, Node extends string>
  extends Omit<Machine, Defaulted | "reduce" | "step" | "run">, Partial<Pick<Machine, Defaulted>> {
  reduce(s: State, field: keyof State, write: unknown, copies: Copies | undefined): unknown;
  step(node: Node | typeof START, phase: keyof Phases, s: State, run: Run, given: unknown): unknown;
}

/** Fills in what a module leaves out, and forgets the machine's own types, which only the module needs. */
export function stateMachine<State, Node extends string>(source: MachineSource<State, Node>): Machine {
  return {
    required: [],
    limited: [],
    // What every object inherits, such as `toString`, is no string.
    replaces: (field) => (typeof source.fields[field] === "string" ? source.fields[field] === "value" : undefined),
    run: (node, s, run, payload) => source.step(node as Node, "run", s as State, run, payload),
    ...(source as unknown as Omit<Machine, Defaulted | "run">),
  };
}
