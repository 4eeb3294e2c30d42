// The configurations of the graphs that a rule names, in as much detail as is asked for.
import { memo, uniqueBy } from "../../graph/collections.js";
import type { Condition, Limit, Node, Test, Variable } from "../../graph/graph.js";
import { names } from "../../graph/rules.js";
import { askedBy, keyOf, type Known, type ValueOf } from "../model/abstract.js";
import { explore } from "../model/explore.js";
import type { Space } from "../model/space.js";
import type { Flow } from "../model/flow.js";
import { FAIL, indexOf, isRun, LEAVE, stageOf, type Move } from "../model/places.js";
import { inputTo } from "../model/starts.js";
import { trackerOf, type Tracked } from "../model/tracking.js";
import { endsAlike, spoilingWrite, startWithin, staysAlike } from "./copies.js";
import { admitsFor, flowOf, levelsIn, liveNodesOf, testsAt, type Level } from "./level.js";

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
  /** It is entered with any values, where closer ones were known. */
  isRough?: boolean;
}

/** A test that comes out the same in a subgraph at its end and in its parent after that, if no other node writes its fields. */
export interface CarriedTest {
  test: Test;
  fields: string[];
  /** The same goes for what `keepWrites` keeps after any step. */
  holdsThroughout: boolean;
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
    this.tests = uniqueBy(levelsIn(root).flatMap(testsAt), (test) =>
      Object.values(test)
        .map((part) => `${typeof part} ${part}`)
        .join(),
    );
  }

  /** Any field that a caller can give, or that the graph around it hands in, starts at any value. */
  root(level: Level): Explored {
    const { graph, entry } = level.flow;
    const isGiven = (one: Variable): boolean =>
      inputTo(graph, entry, one) !== "no" || entry.values.has(one.name) || level.relations.all.has(one.name);
    // What the next run can be given anew need not be kept for it.
    const forgetting = (one: Tracked): Tracked =>
      isGiven(one.variable) ? { ...one, liveAt: liveNodesOf(level, one.variable.name) } : one;
    return this.explore(level, (flow) => this.tracked(level, flow, isGiven).map(forgetting));
  }

  /** The subgraph of a node, entered while its parent's variables hold some values. */
  inner(level: Level, valueOf: ValueOf): Explored {
    const known = this.entered(level);
    const enter = (values: ValueOf, isRough: boolean): Explored | undefined => {
      const starts = this.variablesOf(level).map((one) => startWithin(level, one, values));
      const key = `${isRough} ${starts.map(keyOf).join()}`;
      const track = (flow: Flow): Tracked[] =>
        this.tracked(level, flow, () => false).map((one, slot) => ({ ...one, onStart: () => [starts[slot]] }));
      if (!known.has(key) && (isRough || known.size < MOST_ENTRIES))
        known.set(key, { ...this.explore(level, track), isRough });
      return known.get(key);
    };
    return enter(valueOf, false) ?? enter(() => undefined, true)!;
  }

  readonly carriedTests = memo((level: Level): CarriedTest[] => {
    const isAlike = memo((variable: Variable) => ({
      atEnd: endsAlike(level, variable),
      throughout: staysAlike(level, variable),
    }));
    return this.tests.flatMap((test) => {
      const variables = askedBy(test).map((name) =>
        this.detail.has(name) ? level.flow.variables.get(name) : undefined,
      );
      if (!variables.every((one): one is Variable => one !== undefined && isAlike(one).atEnd)) return [];
      const holdsThroughout = variables.every((one) => isAlike(one).throughout);
      return { test, fields: variables.map(({ owner }) => owner), holdsThroughout };
    });
  });

  private variablesOf({ flow }: Level): Variable[] {
    return [...flow.variables.values()].filter(({ name }) => this.detail.has(name));
  }

  private tracked(level: Level, flow: Flow, isGiven: (variable: Variable) => boolean): Tracked[] {
    const track = trackerOf(flow, this.tests);
    return this.variablesOf(level).map((one) => {
      const [tracked, admits] = [track(one, isGiven(one)), admitsFor(one, this.tests)];
      if (one.name === one.owner || !one.isNumber) return { ...tracked, admits };
      // A number in an object is tested only where the object is there, so its absence must not outlast that of the object.
      const present = (value: Known): Known =>
        value && "is" in value && value.is == null && !admits(value) ? undefined : value;
      return { ...tracked, admits, widen: (value) => present(tracked.widen(value)) };
    });
  }

  private explore(level: Level, track: (flow: Flow) => Tracked[]): Explored {
    const loose = new Map<number, { after: number }>();
    const sized = new Set<number>();
    const asCondition = memo((test: Test): Condition => ({ test, yes: true, no: false }));
    const limitOf = (node: Node, index: number): Limit | undefined => {
      const { limit } = node;
      if (!limit || limit.max === Infinity || this.detail.has(limitDetail(level, node, "visits"))) {
        if (limit && node.kind === "each") sized.add(index);
        return limit;
      }
      const hasRun = this.detail.has(limitDetail(level, node, "ran"));
      loose.set(index, { after: Number(hasRun) });
      return hasRun ? limit : limit.else && { ...limit, max: Infinity };
    };
    const nodes = level.flow.nodes.map((node, index) => ({ ...node, limit: limitOf(node, index) }));
    const flow = flowOf({ ...level.flow.graph, nodes }, level.flow.entry);
    const conditionsAt = (at: number): Condition[] => {
      const isAfter = stageOf(at) === LEAVE || (stageOf(at) === FAIL && flow.nodeAt(at)!.keepWrites);
      const inner = isAfter ? level.inner.get(flow.nameAt(at)) : undefined;
      if (inner) return this.carriedTests(inner).map(({ test }) => level.relations.rewritten(asCondition(test)));
      const predicates = isRun(at) && names(level.node, flow.nameAt(at)) ? [level.unless, level.when] : [];
      return predicates.flatMap((one) => (one ? [one.holds, one.fails] : []));
    };
    const space = explore(flow, {
      tracked: track(flow),
      loose,
      sized,
      splits: true,
      splitsPairs: true,
      conditionsAt,
      tasksOf: (_, { place, most }) => (sized.has(indexOf(place)) && typeof most === "number" ? most : Infinity),
      labelOf: ({ from, writes }: Move) => (spoilingWrite(level, writes) ? indexOf(from) : undefined),
      keepsExamples: true,
      budget: BUDGET,
    });
    if (!space || (this.configurations += space.configurations.length) > MOST_CONFIGURATIONS) throw new TooLarge();
    return { level, flow, space };
  }
}
