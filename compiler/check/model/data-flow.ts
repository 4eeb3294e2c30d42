// Which reads can find a field unset.
import { lazy } from "../../graph/collections.js";
import type { BodyOwner, Read } from "../../graph/graph.js";
import { requiredInput } from "../../graph/queries.js";
import { shortestPath } from "../../graph/digraph.js";
import { maskOf } from "./masks.js";
import type { Flow } from "./flow.js";
import { isRun, placesOf } from "./places.js";
import { isInevitable, type Runs } from "./runs.js";
import { FINISH, occurrencesOf, writtenOnEveryBranch } from "./written.js";

/** A read of a field that may be unset. */
export interface EarlyRead extends Read {
  reader: BodyOwner;
  path: string[];
}

export interface DataFlow {
  earlyReads: EarlyRead[];
  /** Whether every run that finishes has written a field itself. */
  alwaysWrites: (field: string) => boolean;
  /** The mask of the fields that are written on every way to a place. */
  written: (at: number) => bigint;
}

export function dataFlowOf(runs: Runs): DataFlow {
  const { flow } = runs;
  const { graph } = flow;
  const required = requiredInput(graph);
  const unset = new Set(
    graph.fields
      .filter((field) => !field.hasInitial && !field.allowsUndefined && !required.includes(field.name))
      .map(({ name }) => name),
  );
  const written = lazy(() => writtenOnEveryBranch(flow));
  const occurrences = lazy(() => runs.space() && occurrencesOf(flow, runs.space()!));

  /** Whether a read can find its field unset, and whether some run is sure to. */
  const verdict = (
    at: number,
    { field, when, sure }: Pick<Read, "field" | "when" | "sure">,
  ): "safe" | "may" | "sure" => {
    const bit = maskOf(flow, [field]);
    if (written()(at) & bit) return "safe";
    const faulty = occurrences()?.(at).filter((occurrence) => !(occurrence.sure & bit) && occurrence.holds(when));
    if (faulty?.length === 0) return "safe";
    if (!sure) return "may";
    const isFirst = !isWrittenFirst(flow, at, field);
    if (isFirst && (at === FINISH || flow.isUnavoidable(at))) return "sure";
    if (!faulty) return "may";
    if (at === FINISH) return occurrences()!(at).some(({ may }) => may & bit) ? "may" : "sure";
    const certain = new Set(faulty.filter(({ may }) => isFirst || !(may & bit)).flatMap(({ endings }) => endings));
    return isInevitable(runs.space()!, (_, ending) => certain.has(ending)) ? "sure" : "may";
  };

  const reads = [...flow.live].flatMap((at) => {
    const body = isRun(at) ? flow.nodeAt(at)!.body : flow.edgeAt(at)?.body;
    const reader: BodyOwner = { kind: isRun(at) ? "node" : "router", node: flow.nameAt(at) };
    return (body?.reads ?? []).map((read) => ({ at, reader, read }));
  });
  const outputs = (graph.output ?? []).map(({ name, span }) => ({
    at: FINISH,
    reader: { kind: "output" } as const,
    read: { field: name, span, when: true, sure: true },
  }));
  const earlyReads = [...reads, ...outputs].flatMap(({ at, reader, read }) => {
    const found = unset.has(read.field) ? verdict(at, read) : "safe";
    return found === "safe"
      ? []
      : [{ ...read, sure: found === "sure", reader, path: pathWithout(flow, at, read.field) }];
  });
  return {
    earlyReads,
    written: (at) => written()(at),
    alwaysWrites: (field) => verdict(FINISH, { field, when: true, sure: false }) === "safe",
  };
}

/** Whether any write of a field can come before a place is first reached. */
function isWrittenFirst(flow: Flow, goal: number, field: string): boolean {
  const writes = (at: number): boolean =>
    at !== goal && flow.moves[at]!.some((move) => move.writes.some((write) => write.field === field));
  return shortestPath([flow.start], writes, (at) => (at === goal ? [] : flow.next(at))) !== undefined;
}

function pathWithout(flow: Flow, goal: number, field: string): string[] {
  const moves = (at: number): Flow["moves"][number] =>
    flow.moves[at]!.filter(({ writes }) => !writes.some((write) => write.field === field && write.sure));
  const isGoal = (at: number): boolean => (goal === FINISH ? moves(at).some(({ ends }) => ends) : at === goal);
  return flow.namesOn(shortestPath([flow.start], isGoal, (at) => moves(at).flatMap(placesOf)) ?? []);
}
