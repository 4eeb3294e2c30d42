// The configurations of the graphs that a rule names, in as much detail as is asked for.
import { memo } from "../../graph/collections.js";
import { requiredInput, sharedFields } from "../../graph/graph.js";
import type { Condition, Limit, Node, Test, Variable, Write } from "../../graph/graph.js";
import { names } from "../../graph/rules.js";
import { answer, initialOf, keyOf, type Known, type ValueOf } from "../model/abstract.js";
import { explore, type Space } from "../model/explore.js";
import { Flow, indexOf, isRun, LEAVE, stageOf, type Move } from "../model/flow.js";
import { inputTo } from "../model/starts.js";
import { trackerOf, type Tracked } from "../model/tracking.js";
import { admitsFor, levelsIn, testsAt, type Level } from "./level.js";

/**
 * What an exploration follows: variables by name, and limits by `limitDetail`. With less it takes more to be possible, so
 * any choice is sound.
 */
export type Detail = ReadonlySet<string>;

/** `ran` tells only whether the node has run, and `visits` counts them. With neither, its limit can be spent at any time. */
export function limitDetail({ path }: Level, { name }: Node, grade: "ran" | "visits"): string {
  return `\0${grade} ${JSON.stringify([...path, name])}`;
}

export interface Explored {
  level: Level;
  flow: Flow;
  space: Space;
}

export class TooLarge extends Error {}

/** For one exploration, and for all the configurations of a rule at one detail. */
const BUDGET = 1_200_000;
const MOST_CONFIGURATIONS = 60_000;
/** A subgraph that is entered with more different values than this is explored once more, for any values. */
const MOST_ENTRIES = 64;

export class Spaces {
  private readonly detail: Detail;
  private readonly tests: Test[];
  private readonly entered = memo((_level: Level) => new Map<string, Explored>());
  private configurations = 0;

  constructor(root: Level, detail: Detail) {
    this.detail = detail;
    this.tests = levelsIn(root).flatMap(testsAt);
  }

  /** Any field that a caller can give, or that the graph around it hands in, starts at any value. */
  root(level: Level): Explored {
    const { graph, entry } = level.flow;
    const isGiven = (one: Variable): boolean =>
      inputTo(graph, entry, one) !== "no" || entry.values.has(one.name) || level.relations.all.has(one.name);
    return this.explore(level, (flow) => this.tracked(level, flow, isGiven));
  }

  /** The subgraph of a node, entered while its parent's variables hold some values. */
  inner(outer: Level, level: Level, valueOf: ValueOf): Explored {
    const known = this.entered(level);
    const variables = this.variablesOf(level);
    const starts = variables.map((one) =>
      startOf(outer, level, one, known.size < MOST_ENTRIES ? valueOf : () => undefined),
    );
    const key = starts.map(keyOf).join();
    const track = (flow: Flow): Tracked[] =>
      this.tracked(level, flow, () => false).map((one, slot) => ({ ...one, onStart: () => [starts[slot]] }));
    if (!known.has(key)) known.set(key, this.explore(level, track));
    return known.get(key)!;
  }

  /** The tests that come out the same in a subgraph at its end, and in its parent after that, if no other node writes. */
  readonly carriedTests = memo((outer: Level) =>
    memo((level: Level): { test: Test; owner: string }[] =>
      this.tests.flatMap((test) => {
        const variable = this.detail.has(test.variable) ? level.flow.variables.get(test.variable) : undefined;
        const isAlone = test.kind !== "compare" || test.against === undefined;
        const isAlike = variable && outer.flow.variables.get(variable.name)?.kind === variable.kind;
        return isAlike && isAlone && isField(level, variable) && isHandedBack(outer, level, variable.owner)
          ? { test, owner: variable.owner }
          : [];
      }),
    ),
  );

  private variablesOf({ flow }: Level): Variable[] {
    return [...flow.variables.values()].filter(({ name }) => this.detail.has(name));
  }

  private tracked(level: Level, flow: Flow, isGiven: (variable: Variable) => boolean): Tracked[] {
    const track = trackerOf(flow, this.tests);
    return this.variablesOf(level).map((one) => ({ ...track(one, isGiven(one)), admits: admitsFor(one, this.tests) }));
  }

  private explore(level: Level, track: (flow: Flow) => Tracked[]): Explored {
    const loose = new Map<number, { after: number }>();
    const limitOf = (node: Node, index: number): Limit | undefined => {
      const { limit } = node;
      if (!limit || limit.max === Infinity || this.detail.has(limitDetail(level, node, "visits"))) return limit;
      const hasRun = this.detail.has(limitDetail(level, node, "ran"));
      loose.set(index, { after: Number(hasRun) });
      return hasRun ? limit : limit.else && { ...limit, max: Infinity };
    };
    const nodes = level.flow.nodes.map((node, index) => ({ ...node, limit: limitOf(node, index) }));
    const flow = new Flow({ ...level.flow.graph, nodes }, level.flow.entry);
    const conditionsAt = (at: number): Condition[] => {
      const inner = stageOf(at) === LEAVE ? level.inner.get(flow.nameAt(at)) : undefined;
      if (inner) return this.carriedTests(level)(inner).map(({ test }) => ({ test, yes: true, no: false }));
      const predicates = isRun(at) && names(level.node, flow.nameAt(at)) ? [level.unless, level.when] : [];
      return predicates.flatMap((one) => (one ? [one.holds, one.fails] : []));
    };
    const labelOf = (move: Move): number | undefined => (spoilingWrite(level, move) ? indexOf(move.from) : undefined);
    const space = explore(flow, { tracked: track(flow), loose, splits: true, conditionsAt, labelOf, budget: BUDGET });
    if (!space || (this.configurations += space.configurations.length) > MOST_CONFIGURATIONS) throw new TooLarge();
    return { level, flow, space };
  }
}

export function spoilingWrite({ rule, shared }: Level, { writes }: Pick<Move, "writes">): Write | undefined {
  return writes.find(({ field }) => shared.has(field) && rule.unchanged.includes(field));
}

function isField({ modelled }: Level, { kind, owner }: Variable): boolean {
  return (kind === "value" || kind === "length") && modelled.flow.graph.fields.some(({ name }) => name === owner);
}

/** A field that is unset in the parent leaves the subgraph with its own initial value. */
function mayBeReplaced({ flow: { graph: parent } }: Level, { flow: { graph: child } }: Level, field: string): boolean {
  const [outer, inner] = [parent, child].map(({ fields }) => fields.find(({ name }) => name === field));
  return !outer!.hasInitial && !requiredInput(parent).includes(field) && inner!.hasInitial;
}

function goesIn(outer: Level, level: Level, field: string): boolean {
  return sharedFields(outer.flow.graph, level.flow.graph).goingIn.some(({ name }) => name === field);
}

/** Whether a subgraph's writes to a field leave its parent with what they have left in the subgraph's own copy. */
export function writesThrough(outer: Level, level: Level, field: string): boolean {
  const { graph } = level.flow;
  const { combine } = sharedFields(outer.flow.graph, graph).comingOut.find(({ name }) => name === field) ?? {};
  const isAlike = outer.flow.graph.fields.some((one) => one.name === field && one.combine === combine);
  const kind = graph.fields.find(({ name }) => name === field)?.kind;
  return (
    isAlike && (combine === "replace" || (goesIn(outer, level, field) && (combine !== "other" || kind === "messages")))
  );
}

function isHandedBack(outer: Level, level: Level, field: string): boolean {
  if (!writesThrough(outer, level, field)) return false;
  const { graph } = level.flow;
  if (goesIn(outer, level, field) && !graph.hasInputSchema && !mayBeReplaced(outer, level, field)) return true;
  return (
    graph.fields.some(({ name, kind }) => name === field && kind === "value") &&
    level.modelled.dataFlow.alwaysWrites(field)
  );
}

/** What a variable of a subgraph starts as. One in a field that it lacks stays as it is in the parent. */
function startOf(outer: Level, level: Level, variable: Variable, valueOf: ValueOf): Known {
  const { name, kind, owner } = variable;
  if (kind === "visits" || kind === "steps") return initialOf(variable);
  const isCopied = (one: Variable): boolean => {
    if (outer.flow.variables.get(one.name)?.kind !== one.kind) return false;
    if (!isField(level, one)) return true;
    if (!goesIn(outer, level, one.owner) || level.flow.graph.hasInputSchema) return false;
    const isSet = answer({ variable: one.owner, kind: "equals", value: undefined }, valueOf) === false;
    return isSet || !mayBeReplaced(outer, level, one.owner);
  };
  const relation = level.relations.all.get(name);
  if (relation) return relation.operands.every(isCopied) ? valueOf(name) : undefined;
  if (isCopied(variable)) return valueOf(name);
  const isGiven = goesIn(outer, level, owner) || inputTo(level.flow.graph, level.flow.entry, variable) !== "no";
  return isGiven ? undefined : initialOf(variable);
}
