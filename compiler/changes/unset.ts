// Whether an old thread would read a field unset. It holds each place where one can stand to the table that the runtime has.
import { accessesFrom, mayPass, precedes, type Position, type Timing } from "../../runtime/engine/ahead.js";
import { aheadOf } from "../check/ahead.js";
import { isInterval, type Known } from "../check/model/abstract.js";
import { maskOf } from "../check/model/masks.js";
import { ENTER, FAIL, indexOf, place, RUN, stageOf, type Move } from "../check/model/places.js";
import { occurrencesOf, writtenOnEveryBranch } from "../check/model/written.js";
import { surelyWrites } from "../check/writes-ahead.js";
import type { AccessAhead, Ahead, StateTest } from "../graph/changes.js";
import { lazy, memo } from "../graph/collections.js";
import { reachable } from "../graph/digraph.js";
import { END, START, type Node } from "../graph/graph.js";
import { requiredInput } from "../graph/queries.js";
import { sourcesOf, type Break, type Change, type Side } from "./change.js";
import { stepsOf, type Step } from "./steps.js";
import { writtenBy } from "./writes.js";

/** What lies ahead of one way in which an old node can be saved: waiting, unfinished, or finished by one of its moves. */
interface Outlook {
  reads: AccessAhead[];
  writes: Timing[];
}

/** A graph that old threads go on in, and a field of it. `source` is the old field that gives it its value. */
interface Reader {
  ahead: Ahead;
  field: string;
  source: string | undefined;
  nodeOf: (old: string) => Node | undefined;
}

export function compareReads(change: Change): Break[] {
  const { old, now, successorOf } = change;
  const [ahead, before] = [aheadOf(now.flow, []), lazy(() => aheadOf(old.flow, []))];
  const steps = lazy(() => stepsOf(old));
  const isSetAt = setAtOf(change);
  return [...new Set(ahead.reads.map(({ field }) => field))].flatMap((field): Break[] => {
    const [source] = sourcesOf(change, field);
    const found = { kind: "unset", field, isNew: source !== field, span: now.field(field)!.span } as const;
    const reader: Reader = { ahead, field, source, nodeOf: successorOf };
    const nodeOf = (name: string): Node | undefined => old.flow.nodes[old.flow.index(name)!];
    const outlooks = outlooksOf(old, reader);
    // What the old build may have read unset too is no news.
    const earlier = source === field ? outlooksOf(old, { ...reader, ahead: before(), nodeOf }) : undefined;
    const isNews = (read: AccessAhead, known: readonly AccessAhead[]): boolean =>
      !known.some(({ when = [] }) =>
        when.every((test) => JSON.stringify(read.when ?? []).includes(JSON.stringify(test))),
      );

    for (const step of steps()) {
      if (step.tasks.some((node) => isSetAt(field, node))) continue;
      const known = earlier && unmetIn(step, earlier);
      for (const [at, { node, reads }] of unmetIn(step, outlooks).entries()) {
        const holds = (read: AccessAhead): boolean => (read.when ?? []).every((test) => mayHoldIn(change, step, test));
        if (reads.some((read) => holds(read) && isNews(read, known?.[at]!.reads ?? [])))
          return [{ ...found, node: old.flow.nodes[node]!.name }];
      }
    }
    const atStart = accessesFrom(ahead.reads, field, { node: START, stage: "edge", delay: 0 }, "read");
    const isRequired = requiredInput(now.graph).includes(field) && source === undefined;
    return isRequired && atStart.length > 0 && !isSetAt(field, undefined) ? [{ ...found, node: START }] : [];
  });
}

/** Whether a field is sure to have a value in a migrated thread that has a task of some old node, or in any. */
export function setAtOf(change: Change): (field: string, node: number | undefined) => boolean {
  const { old, now, conversion, isGiven } = change;
  const { flow, runs } = old;
  const written = lazy(() => writtenOnEveryBranch(flow));
  const occurrences = lazy(() => runs.space() && occurrencesOf(flow, runs.space()!));
  const surelyWritten = memo((node: number): bigint => {
    const all = occurrences()?.(place(node, RUN));
    return written()(place(node, RUN)) | (all?.reduce((mask, { sure }) => mask & sure, -1n) ?? 0n);
  });
  const required = requiredInput(old.graph);
  return (field, node) => {
    const given = conversion?.gives.get(field);
    if (now.field(field)!.hasInitial || isGiven(field) || (given?.isMade && !given.isEmpty)) return true;
    const sources = sourcesOf(change, field);
    const isSet = (source: string): boolean =>
      old.field(source)!.hasInitial ||
      required.includes(source) ||
      old.graph.defaulted?.includes(source) === true ||
      (node !== undefined && (surelyWritten(node) & maskOf(flow, [source])) !== 0n);
    return sources.length > 0 && sources.every(isSet);
  };
}

type Outlooks = (node: number, isWaiting: boolean) => Outlook[];

function outlooksOf({ flow }: Side, { ahead, field, source, nodeOf }: Reader): Outlooks {
  const own = (all: AccessAhead[]): AccessAhead[] => all.filter((one) => one.field === field);
  const [reads, writes] = [own(ahead.reads), own(ahead.writes)];
  const from = (at: number, delay: number, isSure: boolean): Outlook => {
    const node = nodeOf(flow.nameAt(at));
    if (!node) return { reads: [], writes: [] };
    const waits = stageOf(at) === ENTER && (node.join || node.limit?.else !== undefined);
    const stage = stageOf(at) <= RUN ? (waits ? "trigger" : "run") : stageOf(at) === FAIL ? "onError" : "edge";
    const position: Position = { node: node.name, stage, delay };
    return {
      reads: accessesFrom(reads, field, position, "read"),
      writes: isSure ? accessesFrom(writes, field, position, "write") : [],
    };
  };
  const after = (move: Move): Outlook => {
    if (source !== undefined && surelyWrites(move, source)) return { reads: [], writes: [{ steps: 1, joins: [END] }] };
    const all = move.to.map((arrival) => from(arrival.place, 1, arrival.count === "one"));
    const atEnd = move.ends && reads.some(({ joins }) => joins?.includes(END)) ? [{ field, joins: [END] }] : [];
    return { reads: [...all.flatMap((one) => one.reads), ...atEnd], writes: all.flatMap((one) => one.writes) };
  };
  const ofTask = memo((node: number): Outlook[] => {
    const moves = flow.moves[place(node, RUN)]!.filter(({ never }) => !never);
    return [from(place(node, RUN), 0, true), ...moves.map(after)];
  });
  const ofJoin = memo((node: number): Outlook[] => [from(place(node, ENTER), 1, true)]);
  return (node, isWaiting) => (isWaiting ? ofJoin(node) : ofTask(node));
}

/** For each outlook of each node of a step, the reads that come first if the other nodes are saved in the worst way. */
function unmetIn({ tasks, waiting }: Step, outlooks: Outlooks): { node: number; reads: AccessAhead[] }[] {
  const nodes = [...tasks, ...waiting];
  const all = nodes.map((node, at) => outlooks(node, at >= tasks.length));
  const misses = (read: AccessAhead) => (outlook: Outlook) => !outlook.writes.some((write) => precedes(write, read));
  return all.flatMap((own, at) =>
    own.map((outlook) => ({
      node: nodes[at]!,
      reads: outlook.reads.filter((read) =>
        all.every((other) => (other === own ? [outlook] : other).some(misses(read))),
      ),
    })),
  );
}

function mayHoldIn(change: Change, step: Step, test: StateTest): boolean {
  const { old, now, conversion, successorOf } = change;
  const { flow } = old;
  const [name, kind] = test;
  if (kind === "visited") {
    const earlier = reachable(
      step.tasks.map((node) => place(node, RUN)),
      flow.previous,
    );
    return [...earlier].some((at) => stageOf(at) === RUN && successorOf(flow.nodes[indexOf(at)]!.name)?.name === name);
  }
  if (conversion?.gives.get(name)?.isMade) return true;
  const [source, other] = sourcesOf(change, name);
  if (source === undefined)
    return now.field(name)!.initial === undefined || mayPass(test, now.field(name)!.initial!.value);
  const isSteady = other === undefined && !step.tasks.some((node) => writtenBy(flow.nodes[node]!).has(source));
  return !isSteady || mayBe(step.valueOf(source), test);
}

function mayBe(value: Known, test: StateTest): boolean {
  if (isInterval(value)) return value.low !== value.high || mayPass(test, value.low);
  return !value || !("is" in value) || mayPass(test, value.is);
}
