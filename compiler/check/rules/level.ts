// One rule, as the graph that has it sees it, and as each subgraph does.
import { lazy } from "../../graph/collections.js";
import { reachable } from "../../graph/digraph.js";
import type { Graph, Node, Test, Variable } from "../../graph/graph.js";
import { sharedFields } from "../../graph/queries.js";
import { variablesOf } from "../../graph/variables.js";
import { names, predicatesOf, type NodePath, type Predicate, type Rule } from "../../graph/rules.js";
import { askedBy, testsOf, type Known } from "../model/abstract.js";
import type { DataFlow } from "../model/data-flow.js";
import { Flow } from "../model/flow.js";
import { indexOf, place, RUN, type Move } from "../model/places.js";
import type { Runs } from "../model/runs.js";
import type { Entry } from "../model/starts.js";
import { testsIn } from "../model/tracking.js";
import { Relations } from "./relations.js";
import { withTestedWrites } from "./tested.js";

/** What is known of a graph before its rules are looked at. */
export interface Modelled {
  flow: Flow;
  runs: Runs;
  dataFlow: DataFlow;
  children: ReadonlyMap<string, readonly Modelled[]>;
}

/** The paths start in this graph. */
export interface Level extends Pick<Rule, "after" | "notAfter" | "followedBy" | "when" | "unless"> {
  rule: Rule;
  /** The subgraph nodes around it. */
  path: NodePath;
  /** The node that the rule is for, unless that is outside this graph. */
  node: NodePath[];
  modelled: Modelled;
  outer: Level | undefined;
  /** With the relations. */
  flow: Flow;
  relations: Relations;
  /** The rule names a node in it. Another subgraph matters only for what it writes to its parent. */
  isNamed: boolean;
  /** The fields of the rule's own graph of which this one has a copy. If it is not named, only those that come out. */
  shared: ReadonlySet<string>;
  /** The variables of the rule's functions whose names mean something else here. */
  hidden: ReadonlySet<string>;
  /** A number that has failed a node's test is taken to pass the opposite one. This finds a cause, and proves nothing. */
  ignoresNaN: boolean;
  inner: Map<string, Level>;
}

export function levelOf(modelled: Modelled, rule: Rule, ignoresNaN: boolean): Level {
  const { graph, variables } = modelled.flow;
  const tests = predicatesOf(rule).flatMap(({ holds, fails }) => [holds, fails].flatMap(testsOf));
  const asked = [...new Set(tests.flatMap(askedBy))].flatMap((name) => variables.get(name) ?? []);
  const shared = new Set(graph.fields.map(({ name }) => name));
  return enter(
    modelled,
    {
      ...rule,
      node: [rule.node],
      rule,
      path: [],
      outer: undefined,
      isNamed: true,
      shared,
      hidden: new Set(),
      ignoresNaN,
    },
    asked,
  );
}

type Given = Omit<Level, "modelled" | "flow" | "relations" | "inner">;

function enter(modelled: Modelled, given: Given, asked: readonly Variable[]): Level {
  const { rule, path, shared } = given;
  const { graph: own, entry } = modelled.flow;
  const lacking = asked.filter(({ name }) => !modelled.flow.variables.has(name));
  const graph: Graph = {
    ...own,
    variables: [...(own.variables ?? []), ...lacking.map((one) => ({ ...one, initial: undefined }))],
  };
  const relations = new Relations(variablesOf(graph));
  const related = (one: Predicate | undefined): Predicate | undefined =>
    one && { ...one, holds: relations.rewritten(one.holds), fails: relations.rewritten(one.fails) };
  const [when, unless] = [related(rule.when), related(rule.unless)];
  const pairs = lazy(() => modelled.runs.pairs().map((pair) => pair.map((index) => graph.nodes[index]!)));
  const beside = (node: Node): Node[] =>
    pairs().flatMap((pair) => (pair.includes(node) ? pair.filter((other) => other !== node) : []));
  const flow = flowOf(withTestedWrites(relations.applyTo(graph, beside), given.ignoresNaN), entry);

  const clashes = asked.filter(({ owner }) => !shared.has(owner) && own.fields.some(({ name }) => name === owner));
  const hidden = new Set([...given.hidden, ...clashes.map(({ name }) => name)]);
  for (const [name, { operands }] of relations.all) if (operands.some((one) => hidden.has(one.name))) hidden.add(name);

  const level: Level = { ...given, when, unless, modelled, flow, relations, hidden, inner: new Map() };
  const paths = [...level.node, ...level.after, ...level.notAfter, ...level.followedBy];
  for (const { name } of own.nodes.filter(({ child }) => child)) {
    const isNamed = paths.some(([head, rest]) => head === name && rest !== undefined);
    const child = modelled.children.get(name)![0]!;
    const within = (all: readonly NodePath[]): NodePath[] =>
      all.flatMap(([head, ...rest]) => (head === name && rest.length > 0 ? [rest] : []));
    const { goingIn, comingOut } = sharedFields(own, child.flow.graph);
    const inside: Given = {
      ...level,
      path: [...path, name],
      node: within(level.node),
      after: within(level.after),
      notAfter: within(level.notAfter),
      followedBy: within(level.followedBy),
      outer: level,
      isNamed,
      shared: new Set(
        [...(isNamed ? goingIn : []), ...comingOut].map((one) => one.name).filter((one) => shared.has(one)),
      ),
    };
    level.inner.set(name, enter(child, inside, asked));
  }
  return level;
}

/**
 * With no empty fan-out over a list that has items, and no way on from a node that always throws. The edge of such a node stays,
 * since a join waits for it and an empty fan-out follows it.
 */
export function flowOf(graph: Graph, entry: Entry): Flow {
  const flow = new Flow(graph, entry);
  for (const at of graph.nodes.map((_, index) => place(index, RUN)))
    flow.moves[at] = flow.moves[at]!.filter(({ never }) => !never);
  for (const move of flow.moves.flat()) {
    if (move.emptyLength === undefined) continue;
    const test: Test = { variable: move.emptyLength, kind: "compare", scale: 1, offset: 0, op: ">", value: 0 };
    move.when = { test, yes: false, no: move.when };
  }
  return flow;
}

export function levelsIn(level: Level): Level[] {
  return [level, ...[...level.inner.values()].flatMap(levelsIn)];
}

export function testsOfRule({ when, unless }: Level): Test[] {
  return [when, unless].flatMap((one) => (one ? [one.holds, one.fails].flatMap(testsOf) : []));
}

export function testsAt(level: Level): Test[] {
  return [...testsIn(level.flow.liveMoves()), ...testsOfRule(level)];
}

/** The nodes from which a run can get to a test or a copy of a variable, or to a subgraph, which may have either. */
export function liveNodesOf(level: Level, variable: string): Set<number> {
  const { flow, inner, node } = level;
  const asks = (test: Test): boolean => askedBy(test).includes(variable);
  const isAskedByRule = testsOfRule(level).some(asks);
  const uses = (move: Move): boolean =>
    testsOf(move.when).some(asks) ||
    flow.changesOf(move).some(({ transfers }) => transfers.some(({ from }) => from?.variable === variable));
  const isUse = (at: number): boolean =>
    flow.moves[at]!.some(uses) || inner.has(flow.nameAt(at)) || (names(node, flow.nameAt(at)) && isAskedByRule);
  return new Set([...reachable([...flow.live].filter(isUse), flow.previous)].map(indexOf));
}

/**
 * Whether a variable can hold a value that a test tells apart. A number is taken not to be NaN, or no test and its opposite
 * could cover all cases, and to be there if its type says so and none of `tests` asks.
 */
export function admitsFor({ name, isNumber }: Variable, tests: readonly Test[]): (value: Known) => boolean {
  const isAsked = tests.some((test) => test.variable === name && test.kind === "equals" && test.value == null);
  return (value) => !value || !("is" in value) || (value.is == null ? isAsked || !isNumber : !Number.isNaN(value.is));
}
