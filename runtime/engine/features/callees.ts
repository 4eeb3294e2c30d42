import type { Run } from "../../dsl/run.js";
import type { Attempt } from "../attempt.js";
import { callGraph, type Callee } from "./subgraph.js";

/** Serves `run.call` with the graphs that the node's case lists. */
export function callCallee(node: string, run: Run, spec: unknown, input: unknown): Promise<unknown> | undefined {
  const callees = (run as Attempt).execution.machine.step(node, "callees") as readonly Callee[] | undefined;
  return callees && callGraph(run, spec, input, callees);
}
