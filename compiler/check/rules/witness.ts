// Reads a run that breaks a rule: its nodes, and why it took each turn.
import type { Literal } from "../../graph/conditions.js";
import type { Condition, Graph } from "../../graph/graph.js";
import { nameOf, names } from "../../graph/rules.js";
import { answer, askedBy, initialOf, type ValueOf } from "../model/abstract.js";
import { FAIL, indexOf, isRun, LEAVE, placesOf, stageOf, type Move } from "../model/places.js";
import { goesIn } from "./copies.js";
import type { Level } from "./level.js";
import type { Breach } from "./search.js";
import { exampleOf, movesOf, stepsOf, type Trail } from "./trail.js";

/**
 * Nodes have their whole names. A test is made in a node or in its router, and one of the start router has no node.
 * `isAssumed` says that the rule names nodes in the subgraph that fails.
 */
export type Turn =
  | { kind: "test"; node: string | undefined; isRouter: boolean; literal: Literal; graph: Graph }
  | { kind: "failure" | "retry"; node: string; isAssumed: boolean }
  | { kind: "limit" | "empty"; node: string }
  | { kind: "parallel"; nodes: string[] };

export interface Witness {
  path: string[];
  turns: Turn[];
  /** The fields that must start the run at other values than their initial ones. */
  preset: string[];
  /** No thread's first run breaks the rule. */
  isLater: boolean;
}

export function witnessOf({ key, trail }: Breach): Witness {
  const reader = new TrailReader(trail.explored.level, key);
  const path = reader.readRun(trail);
  return { path, turns: reader.turns, preset: [...reader.preset], isLater: trail.isLater };
}

class TrailReader {
  readonly turns: Turn[] = [];
  readonly preset = new Set<string>();
  /** The fields that the run may have written so far. */
  private readonly written = new Set<string>();
  private readonly root: Level;
  private readonly key: Breach["key"];

  constructor(root: Level, key: Breach["key"]) {
    this.root = root;
    this.key = key;
  }

  /** Gives its path. */
  readRun(last: Trail): string[] {
    return stepsOf(last).flatMap((step, at, all) => {
      const path = this.readTasks(step);
      const example = exampleOf(step, all[at + 1]);
      const moves = movesOf(example);
      const [tasks, routers] = [moves.filter(({ from }) => isRun(from)), moves.filter(({ from }) => !isRun(from))];
      for (const move of tasks) this.readMove(step, move);
      for (const { field } of tasks.flatMap(({ writes }) => writes)) this.written.add(field);
      for (const move of routers) this.readMove(step, move);
      for (const node of example?.replaced ?? []) this.turns.push({ kind: "limit", node: wholeName(step, node) });
      return path;
    });
  }

  /** The rule's node comes last in its step. */
  private readTasks(step: Trail): string[] {
    const { explored, configuration, ending, inner } = step;
    const { level, flow, space } = explored;
    const isOwn = (node: number): boolean => flow.nodes[node]!.name === level.node[0]?.[0];
    const tasks = [...configuration.tasks.keys()].sort((a, b) => Number(isOwn(a)) - Number(isOwn(b)));
    if (tasks.length > 1) this.turns.push({ kind: "parallel", nodes: tasks.map((node) => wholeName(step, node)) });
    if (!ending && names(level.node, flow.nodes[tasks.at(-1)!]!.name)) {
      const failing = [level.unless, this.key === "when" ? level.when : undefined].flatMap((one) => one?.fails ?? []);
      for (const condition of failing)
        for (const literal of testsTaken(level, condition, space.valueIn(configuration.values)))
          this.notePreset(level, literal);
    }
    return tasks.flatMap((node) => {
      const run = inner.get(node);
      if (run?.isRetried) this.turns.push({ kind: "retry", node: wholeName(step, node), isAssumed: true });
      const path = run && this.readRun(run.trail);
      return run?.trail.explored.level.isNamed ? path! : [wholeName(step, node)];
    });
  }

  private readMove(step: Trail, move: Move): void {
    const { explored, configuration, ending } = step;
    const { level, flow, space } = explored;
    const { from } = move;
    const own = flow.nodeAt(from);
    // The start router of a subgraph is told by the node around it.
    const node = own ? wholeName(step, indexOf(from)) : level.outer && nameOf(level.path);
    if (stageOf(from) === FAIL)
      this.turns.push({ kind: "failure", node: node!, isAssumed: level.inner.get(own!.name)?.isNamed === true });
    const values = space.valueIn(isRun(from) ? configuration.values : ending!.values);
    for (const literal of testsTaken(level, move.when, values)) {
      this.turns.push({ kind: "test", node, isRouter: own !== undefined && !isRun(from), literal, graph: flow.graph });
      this.notePreset(level, literal);
    }
    for (const to of move.kind === "skip" || (isRun(from) && own!.kind !== "each") ? placesOf(move) : [])
      if (stageOf(to) === LEAVE && flow.nodeAt(to)!.kind === "each")
        this.turns.push({ kind: "empty", node: wholeName(step, indexOf(to)) });
  }

  private notePreset(level: Level, { test, holds }: Literal): void {
    const variables = askedBy(test).map((name) => this.root.flow.variables.get(name));
    const isAsStarted = variables.every(
      (one) =>
        (one?.kind === "value" || one?.kind === "length") && !this.written.has(one.owner) && isRoots(level, one.owner),
    );
    if (isAsStarted && answer(test, (name) => initialOf(this.root.flow.variables.get(name)!)) === !holds)
      for (const one of variables) this.preset.add(one!.owner);
  }
}

function wholeName({ explored: { level, flow } }: Trail, node: number): string {
  return nameOf([...level.path, flow.nodes[node]!.name]);
}

/** Whether a field starts in a graph as the rule's own graph holds it. */
function isRoots(level: Level, field: string): boolean {
  const isOwn = level.flow.graph.fields.some(({ name }) => name === field);
  return !level.outer || ((!isOwn || goesIn(level, field)) && isRoots(level.outer, field));
}

/** The tests of a condition that some values decide, in the user's terms. */
function testsTaken({ relations }: Level, condition: Condition, valueOf: ValueOf): Literal[] {
  const taken: Literal[] = [];
  for (let at = relations.original(condition); typeof at !== "boolean";) {
    const holds = relations.answer(at.test, valueOf);
    if (holds === undefined) break;
    taken.unshift({ test: at.test, holds });
    at = holds ? at.yes : at.no;
  }
  // What a variable equals says enough of what it does not.
  const isSettled = (name: string): boolean =>
    taken.some(({ test, holds }) => holds && test.kind === "equals" && test.variable === name);
  return taken.filter(({ test, holds }) => holds || test.kind !== "equals" || !isSettled(test.variable));
}
