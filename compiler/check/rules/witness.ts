// Reads a run that breaks a rule: its nodes, why it took each turn, and what an exploration must follow to be sure of it.
import type { Literal } from "../../graph/conditions.js";
import type { Condition, Graph, Node } from "../../graph/graph.js";
import { nameOf } from "../../graph/rules.js";
import { answer, askedBy, initialOf, mayHold, testsOf, type ValueOf } from "../model/abstract.js";
import type { Configuration } from "../model/explore.js";
import { ENTER, FAIL, indexOf, isRun, place, RUN, stageOf, type Move } from "../model/flow.js";
import type { Level } from "./level.js";
import type { Trail } from "./search.js";
import { limitDetail } from "./spaces.js";

/** `node` has its whole name. A test is made in a node or in its router, and one of the start router has no node. */
export type Turn =
  | { kind: "test"; node: string | undefined; isRouter: boolean; literal: Literal; graph: Graph }
  | { kind: "failure" | "limit" | "retry"; node: string };

export interface Witness {
  path: string[];
  turns: Turn[];
  /** The fields that must start the run at other values than their initial ones. */
  preset: string[];
  /** All that its turns hang on, the last first. Each is in grades, from the roughest. */
  details: string[][];
}

export function witnessOf(trail: Trail): Witness {
  const witness: Witness = { path: [], turns: [], preset: [], details: [] };
  addRun(witness, trail, new Set());
  return { ...witness, preset: [...new Set(witness.preset)], details: witness.details.reverse() };
}

function addRun(witness: Witness, last: Trail, written: Set<string>): void {
  const steps: Trail[] = [];
  for (let step: Trail | undefined = last; step; step = step.previous) steps.push(step);
  steps.reverse();
  for (const [at, step] of steps.entries()) addStep(witness, step, steps[at + 1]?.configuration, written);
}

function addStep(witness: Witness, step: Trail, next: Configuration | undefined, written: Set<string>): void {
  const { explored, configuration, ending, inner } = step;
  const { level, flow, space } = explored;
  const whole = (node: Node): string => nameOf([...level.path, node.name]);
  const tasks = [...configuration.tasks.keys()];
  const isOwn = (index: number): boolean => flow.nodes[index]!.name === level.node[0]?.[0];
  for (const index of tasks.toSorted((a, b) => Number(isOwn(a)) - Number(isOwn(b)))) {
    const node = flow.nodes[index]!;
    const run = inner.find((one) => one.explored.level === level.inner.get(node.name));
    if (step.isRetried && isOwn(index)) witness.turns.push({ kind: "retry", node: whole(node) });
    if (run) addRun(witness, run, written);
    else witness.path.push(whole(node));
  }
  if (!ending) return;

  const isNext = (node: number): boolean => next !== undefined && (next.tasks.has(node) || next.waiting.has(node));
  const targetsOf = ({ to }: Move): number[] =>
    to.flatMap((one) => (stageOf(one.place) === ENTER ? indexOf(one.place) : []));
  /** Of the moves that the values allow, one that fits the next step best. */
  const fit = (move: Move): number => {
    const targets = targetsOf(move);
    const isLabelled = ending.moves.includes(move);
    const isSpent = targets.some((node) => !isNext(node) && level.flow.nodes[node]!.limit?.else);
    if (targets.length > 0)
      return (targets.every(isNext) ? 4 : targets.some(isNext) ? 3 : isSpent ? 1 : -9) + +isLabelled;
    const goesOn = move.to.some((one) => ending.routed.has(one.place));
    return (move.to.length === 0 || goesOn ? 2 : -9) + 3 * +isLabelled;
  };
  for (const at of [...tasks.map((index) => place(index, RUN)), ...ending.routed]) {
    const node = flow.nodeAt(at);
    const valueOf = space.valueIn(isRun(at) ? configuration.values : ending.values);
    const possible = flow.moves[at]!.filter(({ when }) => mayHold(when, valueOf));
    const [move] = possible.toSorted((a, b) => fit(b) - fit(a));
    if (node && stageOf(at) === FAIL) witness.turns.push({ kind: "failure", node: whole(node) });
    for (const literal of move ? testsTaken(level, move.when, valueOf) : []) {
      witness.turns.push({ kind: "test", node: node && whole(node), isRouter: !isRun(at), literal, graph: flow.graph });
      const variable = flow.variables.get(literal.test.variable)!;
      const atFirst = answer(literal.test, (name) => initialOf(flow.variables.get(name)!));
      const isUnwritten =
        variable.kind === "value" &&
        !askedBy(literal.test).some((name) => written.has(flow.variables.get(name)!.owner));
      if (isUnwritten && level.path.length === 0 && atFirst === !literal.holds) witness.preset.push(variable.owner);
    }
    for (const { field } of possible.flatMap(({ writes }) => writes)) written.add(field);
    for (const target of move ? targetsOf(move) : []) {
      const spent = level.flow.nodes[target]!;
      if (!isNext(target) && spent.limit?.else) witness.turns.push({ kind: "limit", node: whole(spent) });
    }

    const asked = flow.moves[at]!.flatMap(({ when }) => testsOf(when)).flatMap(askedBy);
    witness.details.push(...asked.map((name) => [name]));
    const limited = new Set(possible.flatMap(targetsOf).map((index) => level.flow.nodes[index]!));
    for (const one of limited) {
      if (!one.limit) continue;
      witness.details.push([limitDetail(level, one, "ran"), limitDetail(level, one, "visits")]);
      const other = one.limit.else && flow.index(one.limit.else.node);
      if (other !== undefined) limited.add(level.flow.nodes[other]!);
    }
  }
}

/** The tests of a condition that some values decide, in the user's terms. */
export function testsTaken({ relations }: Level, condition: Condition, valueOf: ValueOf): Literal[] {
  const taken: Literal[] = [];
  for (let at = relations.original(condition); typeof at !== "boolean";) {
    const question = relations.questionFor(at.test);
    const related = question && answer(question.test, valueOf);
    const holds = answer(at.test, valueOf) ?? (related === undefined ? undefined : related === question!.wanted);
    if (holds === undefined) break;
    taken.unshift({ test: at.test, holds });
    at = holds ? at.yes : at.no;
  }
  return taken;
}
