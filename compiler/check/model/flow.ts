// A graph as the places where a branch of a run can be, and the moves between them. Edges, `goto`, `else`, `onError` and
// empty fan-outs are all moves here, so no check can forget one of them.
import { groupBy, lazy, memo } from "../../graph/collections.js";
import { isSureToPause } from "../../graph/effects.js";
import {
  END,
  START,
  type Change,
  type Edge,
  type Graph,
  type Node,
  type Outcome,
  type Route,
  type Span,
  type Target,
  type Variable,
} from "../../graph/graph.js";
import { changeOf, variablesOf } from "../../graph/variables.js";
import {
  components,
  isCyclic,
  postorder,
  reachable,
  reversed,
  shortestPath,
  type Successors,
} from "../../graph/digraph.js";
import { AS_ROOT, type Entry } from "./starts.js";
import { cutShort, asOneMove } from "./repeats.js";
import {
  ENTER,
  RUN,
  LEAVE,
  FAIL,
  type Stage,
  type Arrival,
  type Move,
  type Way,
  place,
  indexOf,
  stageOf,
  isRun,
  placesOf,
} from "./places.js";

export class Flow {
  readonly graph: Graph;
  readonly nodes: readonly Node[];
  readonly start: number;
  readonly moves: Move[][];
  readonly next: Successors;
  readonly previous: Successors;
  /** The places that a run can get to. */
  readonly live: Set<number>;
  /** Their strongly connected components, each before all that it leads to. */
  readonly regions: number[][];
  readonly regionOf = new Map<number, number[]>();
  /** The same places in reverse postorder from the start, with each loop whole before all that it leads to. */
  readonly order: number[];
  /** The joins in that order, so that one behind a loop never runs ahead of one within it. */
  readonly joins: number[];
  readonly entry: Entry;
  readonly variables: ReadonlyMap<string, Variable>;
  /** What a move does to each variable. A count of `run` moves when its node has run. */
  readonly changesOf = memo(({ from, writes }: Move): Change[] => {
    const counts = (isRun(from) && this.owned.get(`node ${this.nameAt(from)}`)) || [];
    return [
      ...writes.flatMap((write) =>
        (this.owned.get(`field ${write.field}`) ?? []).map(({ name }) => changeOf(write, name)),
      ),
      ...counts.map(({ name, kind }): Change => {
        return {
          variable: name,
          sure: true,
          transfers: [{ kind: "move", scale: 1, min: 1, max: kind === "visits" ? 1 : Infinity }],
        };
      }),
    ];
  });
  /** The edges that are followed at once if the edge at a place gives an empty list. */
  readonly skippedFrom = memo((at: number): number[] =>
    this.moves[at]!.filter(({ kind }) => kind === "skip").flatMap(placesOf),
  );
  private readonly owned: Map<string, Variable[]>;
  private readonly indexes: Map<string, number>;
  private readonly fieldIndexes: Map<string, number>;
  private readonly feeders = new Map<number, Set<number>>();
  private readonly upstreamOf = memo((region: readonly number[]): number[] =>
    [...reachable(region, this.previous)].filter((at) => stageOf(at) === ENTER).map(indexOf),
  );

  constructor(graph: Graph, entry = AS_ROOT) {
    this.entry = entry;
    this.variables = variablesOf(graph);
    this.owned = groupBy(
      this.variables.values(),
      ({ kind, owner }) => `${kind === "visits" || kind === "steps" ? "node" : "field"} ${owner}`,
    );
    this.graph = graph;
    this.nodes = graph.nodes;
    this.indexes = new Map(graph.nodes.map(({ name }, index) => [name, index]));
    this.fieldIndexes = new Map(graph.fields.map(({ name }, index) => [name, index]));
    this.start = place(graph.nodes.length, LEAVE);
    this.moves = Array.from({ length: this.start + 1 }, () => []);
    this.addEdge(this.start, graph.start);
    graph.nodes.forEach((node, index) => this.addNode(node, index));

    const successors = this.moves.map((moves) => [
      ...new Set(moves.flatMap(({ to }) => to.map((arrival) => arrival.place))),
    ]);
    this.next = (at) => successors[at]!;
    this.live = reachable([this.start], this.next);
    this.previous = reversed(this.live, this.next);
    this.regions = components([this.start], this.next);
    for (const region of this.regions) for (const at of region) this.regionOf.set(at, region);
    const byRegion = groupBy(postorder([this.start], this.next).reverse(), (at) => this.regionOf.get(at));
    this.order = [...byRegion.values()].flat();
    this.joins = this.order.filter((at) => this.isJoin(at)).map(indexOf);
  }

  /** Whether branches wait for each other at a place. */
  isJoin(at: number): boolean {
    return stageOf(at) === ENTER && this.nodeAt(at)!.join;
  }

  /** Whether the last of several writes in one step wins, so that one task can undo what another has counted. */
  isLastWins({ name, owner }: Variable): boolean {
    return name !== owner && this.graph.fields[this.fieldIndex(owner) ?? -1]?.combine === "merge";
  }

  /** Whether every run that finishes has passed a place, whatever its routers choose. */
  isUnavoidable(goal: number): boolean {
    const ends = (at: number): boolean => this.moves[at]!.length === 0 || this.moves[at]!.some((move) => move.ends);
    const before = reachable([this.start], (at) => (at === goal ? [] : this.next(at)));
    return before.delete(goal) && ![...before].some(ends);
  }

  /** Whether empty fan-outs can lead from a move back to its own edge. A step follows an edge once, so the branch ends there. */
  skipsInCircle(move: Move): boolean {
    return move.kind === "skip" && reachable(placesOf(move), this.skippedFrom).has(move.from);
  }

  index(name: string): number | undefined {
    return this.indexes.get(name);
  }

  fieldIndex(name: string): number | undefined {
    return this.fieldIndexes.get(name);
  }

  /** Nothing at the start. */
  nodeAt(at: number): Node | undefined {
    return this.nodes[indexOf(at)];
  }

  nameAt(at: number): string {
    return this.nodeAt(at)?.name ?? START;
  }

  /** The edge that is followed at a place. */
  edgeAt(at: number): Edge | undefined {
    if (at === this.start) return this.graph.start;
    return stageOf(at) === LEAVE ? this.nodeAt(at)!.edge : stageOf(at) === FAIL ? this.nodeAt(at)!.onError : undefined;
  }

  /** The nodes that run along some places. */
  namesOn(places: readonly number[]): string[] {
    return places.filter(isRun).map((at) => this.nameAt(at));
  }

  pathTo(goal: number): string[] {
    return this.namesOn(shortestPath([this.start], (at) => at === goal, this.next) ?? []);
  }

  /** The nodes that a run can get to. */
  liveNodes(): number[] {
    return this.nodes.map((_, index) => index).filter((index) => this.live.has(place(index, RUN)));
  }

  readonly liveMoves = lazy((): readonly Move[] => [...this.live].flatMap((at) => this.moves[at]!));

  isOnCycle(at: number): boolean {
    return this.live.has(at) && isCyclic(this.regionOf.get(at)!, this.next);
  }

  /** The other nodes that can still lead to a node. */
  feedersOf(index: number): Set<number> {
    // The places of a loop all have the same places upstream.
    const feeders = this.feeders.get(index) ?? new Set(this.upstreamOf(this.regionOf.get(place(index, ENTER)) ?? []));
    feeders.delete(index);
    this.feeders.set(index, feeders);
    return feeders;
  }

  private add(from: number, kind: Move["kind"], span: Span, rest: Partial<Move>): void {
    this.moves[from]!.push({ from, kind, span, to: [], when: true, writes: [], pauses: false, ends: false, ...rest });
  }

  private arrivals(targets: readonly Target[]): Arrival[] {
    return targets.flatMap(({ node, count, most, send, span }) => {
      const index = this.indexes.get(node);
      return index === undefined ? [] : [{ place: place(index, ENTER), count, most, send, span }];
    });
  }

  /** The ways in which a route can go. `sends` are the nodes that an empty list skips. */
  protected ways(route: Route, sends: readonly Target[]): Way[] {
    const to = this.arrivals(route.targets);
    const mayBeEmpty = route.plural && route.targets.every(({ count }) => count !== "one");
    const skipped = new Map(
      this.arrivals(sends).map((arrival) => [
        arrival.place,
        { ...arrival, place: arrival.place + LEAVE, count: "one" as const, send: false },
      ]),
    );
    const skips = mayBeEmpty && skipped.size > 0;
    const ends =
      to.length < route.targets.length ||
      route.open !== undefined ||
      (!skips && to.every(({ count }) => count !== "one"));
    return [
      ...(route.targets.length > 0 || !skips ? [{ to, ends }] : []),
      ...(skips ? [{ to: [...skipped.values()], ends: false, emptyLength: route.length }] : []),
    ];
  }

  /** The ways on from an outcome. A `goto` takes the place of the node's edge, which `leave` leads to. */
  protected waysAfter({ goto }: Outcome, leave: Arrival[], sends: readonly Target[]): Way[] {
    return goto ? this.ways(goto, sends) : [{ to: leave, ends: false }];
  }

  private addEdge(from: number, edge: Edge | undefined): void {
    const sends = sendsOf(edge?.choices.map(({ route }) => route) ?? []);
    for (const { when, route, effects } of edge?.choices ?? []) {
      for (const way of this.ways(route, sends)) {
        const isSkip = way.to.some((arrival) => stageOf(arrival.place) === LEAVE);
        this.add(from, isSkip ? "skip" : "route", edge!.span, { ...way, when, effects });
      }
    }
  }

  private addNode(node: Node, index: number): void {
    const { span, limit } = node;
    const at = (stage: Stage, count: Target["count"] = "one"): Arrival[] => [
      { place: place(index, stage), count, send: false, span },
    ];
    this.add(place(index, ENTER), "admit", span, { to: at(RUN) });
    if (limit?.else) {
      const to = this.arrivals([limit.else]);
      this.add(place(index, ENTER), "else", limit.else.span, { to, ends: to.length === 0 });
    }
    this.addEdge(place(index, LEAVE), node.edge);
    this.addEdge(place(index, FAIL), node.onError);

    const run = place(index, RUN);
    const sends = sendsOf(node.outcomes.flatMap(({ goto }) => goto ?? []));
    for (const outcome of node.outcomes) {
      const { when, writes, effects } = outcome;
      for (const way of this.waysAfter(outcome, at(LEAVE), sends))
        this.add(run, "outcome", outcome.span, { when, writes, effects, pauses: isSureToPause(outcome), ...way });
    }
    if (node.outcomes.length === 0 && node.edge) this.add(run, "outcome", span, { to: at(LEAVE), never: true });
    const writes = node.keepWrites ? node.outcomes.flatMap((outcome) => outcome.writes.map(cutShort)) : [];
    if (node.onError) this.add(run, "failure", node.onError.span, { to: at(FAIL), writes });
    if (node.kind === "each" && this.moves[run]!.length > 0) this.moves[run] = [asOneMove(this.moves[run]!)];
  }
}

function sendsOf(routes: readonly Route[]): Target[] {
  return routes.flatMap(({ targets }) => targets.filter((target) => target.send && target.node !== END));
}
