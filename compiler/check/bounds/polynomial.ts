// A sound worst case from the cuts alone, in polynomial time whatever the limits are. Every branch at a place has come
// from the start or through a cut, so a place is passed at most: the sum, over those sources, of how often each is
// passed times how many branches one pass can send here. For a plain loop that is exact.
import { groupBy, memo } from "../../graph/collections.js";
import { reachable } from "../../graph/digraph.js";
import { tasksIn } from "../model/fan-out-sizes.js";
import type { Flow } from "../model/flow.js";
import { ENTER, indexOf, isFork, isRun, place, placesOf, RUN, type Move } from "../model/places.js";
import { isBarrier, type Cut, type CutProof } from "./cuts.js";
import type { WorstCase } from "./exact.js";
import { Paths, type Arrivals, type Group } from "./paths.js";
import { awaitedForElse, waitsAcrossLaps } from "./waits.js";

/** A product in which nothing times no bound is nothing. */
export function times(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : a * b;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

function most(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}

export function polynomialWorstCase(flow: Flow, proof: CutProof): WorstCase {
  const layout = new Layout(flow, proof);
  // The first count takes each cut to be passed as often as it allows. The second knows how often it is even reached.
  const first = new Count(layout);
  return (proof.cuts.length > 1 ? new Count(layout, first) : first).worstCase();
}

/** Whether a node cannot be reached before the node that sets its count back has run. */
export function followsItsReset(flow: Flow, node: number, per: number): boolean {
  return !reachable([flow.start], (at) => (at === place(per, RUN) ? [] : flow.next(at))).has(place(node, RUN));
}

/** What does not hang on the counts. */
class Layout {
  readonly flow: Flow;
  readonly proof: CutProof;
  readonly whole: Paths;
  readonly forks: boolean;
  readonly pauses: boolean;
  /** Where a call that goes on after a pause can find a branch. */
  readonly resumable: Set<number>;
  readonly cutsIn: Map<number[], Cut[]>;
  /** The groups whose leaving branches are counted one by one, and not from where they came. */
  readonly isSource = memo(
    (group: Group): boolean => (group.loops && group.multiplies) || isBarrier(this.flow, group.places[0]!),
  );
  readonly paths = memo((region: number[]) =>
    memo((round: number) => new Paths(this.flow, region, new Set(this.cutsAt(region, round).map(({ move }) => move)))),
  );
  /** The other cuts of a counter's region, and how often a branch gets to a guarded move past none of them and no advance. */
  readonly betweenAdvances = memo((progress: Move[]) =>
    memo((round: number) => {
      const region = this.flow.regionOf.get(progress[0]!.from)!;
      const others = this.cutsAt(region, round).filter((other) => !progress.includes(other.move));
      const blocked = [...progress, ...others.map((other) => other.move)];
      const shared = new Paths(this.flow, region, new Set(blocked));
      const sharedAt = memo((test: number) => shared.arrivals(test));
      // Blocking the move itself makes a difference only where a branch can come back to it.
      const arrivalsAt = (move: Move): Arrivals =>
        shared.groups[shared.indexAt(move.from)!]!.places.length === 1
          ? sharedAt(move.from)
          : new Paths(this.flow, region, new Set([move, ...blocked])).arrivals(move.from);
      return { others, arrivalsAt };
    }),
  );

  constructor(flow: Flow, proof: CutProof) {
    this.flow = flow;
    this.proof = proof;
    this.whole = new Paths(flow, [...flow.live], new Set());
    this.forks = flow.liveMoves().some(isFork);
    const paused = proof.cuts.filter(({ kind }) => kind === "pause").map(({ move }) => move.from);
    this.pauses = paused.length > 0;
    this.resumable = reachable(paused, flow.next);
    this.cutsIn = groupBy(proof.cuts, ({ move }) => flow.regionOf.get(move.from)!);
  }

  cutsAt(region: number[], round: number): Cut[] {
    const all = this.cutsIn.get(region) ?? [];
    return round >= this.proof.rounds ? all : all.filter((cut) => cut.round <= round);
  }
}

class Count {
  private readonly layout: Layout;
  private readonly earlier: Count | undefined;

  constructor(layout: Layout, earlier?: Count) {
    this.layout = layout;
    this.earlier = earlier;
  }

  worstCase(): WorstCase {
    const { flow, whole, proof } = this.layout;
    const visits = flow.nodes.map(() => 0);
    const time = new Float64Array(whole.groups.length);
    let [longest, total, isLinear] = [0, 0, true];
    whole.groups.forEach(({ places, exits }, index) => {
      const region = flow.regionOf.get(places[0]!)!;
      const runs = region.filter(isRun);
      const rounds = runs.map((at) => this.passes(proof.rounds)(at));
      const span = Math.min(sum(rounds), this.length(region));
      const end = time[index]! + span;
      runs.forEach((at, run) => (visits[indexOf(at)] = rounds[run]!));
      for (const to of exits.flat()) time[to] = Math.max(time[to]!, end);
      [longest, total] = [Math.max(longest, end), total + sum(rounds)];
      // Joins that wait for each other wait for every other branch too.
      if (region.filter((at) => flow.isJoin(at)).length > 1) isLinear = false;
    });
    const steps = isLinear ? Math.min(total, longest + sum(awaitedForElse(flow).map((node) => visits[node]!))) : total;
    const senders = groupBy(
      flow.liveMoves().flatMap((move) => move.to.map((arrival) => ({ move, arrival }))),
      ({ arrival }) => arrival.place,
    );
    const tasksOf = tasksIn(flow);
    const tasks = (node: number): number =>
      sum(
        (senders.get(place(node, ENTER)) ?? []).map(({ move, arrival }) =>
          times(Math.min(this.passes(proof.rounds)(move.from), steps + 1), tasksOf(move, arrival)),
        ),
      );
    return {
      steps,
      visits: visits.map((count, node) => (flow.nodes[node]!.kind === "each" ? tasks(node) : Math.min(count, steps))),
    };
  }

  /** The most steps that one branch can spend in a region, where a longest path can tell. */
  private length(region: number[]): number {
    const { flow, forks, proof } = this.layout;
    if (region.length === 1) return Number(isRun(region[0]!));
    const paths = this.layout.paths(region)(proof.rounds);
    const [join, ...others] = forks ? region.filter((at) => flow.isJoin(at)) : [];
    if (join !== undefined && (others.length > 0 || waitsAcrossLaps(flow, join, paths))) return Infinity;
    const longest = paths.longest();
    const laps = this.layout
      .cutsAt(region, proof.rounds)
      .map((cut) => times(this.allowance(cut), most(placesOf(cut.move).map(longest))));
    return most(this.doors(region).map(longest)) + sum(laps);
  }

  /** Where a branch can come into a region. */
  private readonly doors = memo((region: number[]): number[] => {
    const { flow, resumable } = this.layout;
    return region.filter(
      (at) =>
        at === flow.start || resumable.has(at) || flow.previous(at).some((from) => flow.regionOf.get(from) !== region),
    );
  });

  /** How many branches can come into a region, with the cuts of some round. */
  private readonly entries = memo((round: number) =>
    memo((region: number[]): number => {
      const { flow, whole, forks, resumable, isSource } = this.layout;
      if (!forks || isBarrier(flow, region[0]!)) return 1;
      // The places of a node on no cycle are passed no more often than the one before them.
      const [only, ...others] = region.length === 1 ? flow.previous(region[0]!) : [];
      if (only !== undefined && others.length === 0 && !flow.isOnCycle(only) && !resumable.has(only))
        return this.entries(round)(flow.regionOf.get(only)!);
      const arrivals = whole.arrivals(region[0]!, isSource);
      const sources = whole.groups.slice(arrivals.first, whole.indexAt(region[0]!)).filter(isSource);
      const sent = sources
        .flatMap(({ moves }) => moves)
        .map((move) => {
          const each = sum(placesOf(move).map(arrivals));
          return each === 0 ? 0 : times(each, this.passes(round)(move.from));
        });
      return arrivals(flow.start) + sum(sent) + sum([...resumable].filter(isRun).map(arrivals));
    }),
  );

  /** How often a place can be passed, by the cuts of the earliest round that says. */
  readonly passes: (round: number) => (at: number) => number = memo((round: number) =>
    memo((at: number): number => {
      const { flow } = this.layout;
      const region = flow.regionOf.get(at);
      if (!region) return 0;
      if (!flow.isOnCycle(at)) return this.entries(round)(region);
      const paths = this.layout.paths(region)(round);
      if (paths.groups[paths.indexAt(at)!]!.loops) return Infinity;
      const before = round > 0 ? this.passes(round - 1)(at) : Infinity;
      return Math.min(before, this.reaching(at, paths, round, this.layout.cutsAt(region, round)));
    }),
  );

  /** How often branches that come in, or through `cuts`, get to a place. A join lets one through for each pass of a source. */
  private reaching(goal: number, paths: Paths, round: number, cuts: readonly Cut[]): number {
    const { flow, forks } = this.layout;
    const region = flow.regionOf.get(goal)!;
    const index = paths.indexAt(goal)!;
    const arrivals = paths.arrivals(goal, forks ? (group) => group.isJoin : undefined);
    const joins = forks ? paths.groups.slice(arrivals.first, index).filter(({ isJoin }) => isJoin) : [];
    const cap = paths.groups[index]!.isJoin && index < paths.firstCyclicJoin ? 1 : Infinity;
    const feeds = ({ moves }: Group): boolean =>
      moves.some(({ to }) => to.some((arrival) => arrivals(arrival.place) > 0));
    const through = (move: Move, count: () => number): number => {
      const each = Math.min(cap, sum(placesOf(move).map(arrivals)));
      return each === 0 ? 0 : times(each, count());
    };
    return (
      times(this.entries(round)(region), Math.min(cap, most(this.doors(region).map(arrivals)))) +
      sum(cuts.map((cut) => through(cut.move, () => this.allowance(cut)))) +
      sum(
        joins
          .filter(feeds)
          .flatMap(({ moves }) => moves.map((move) => through(move, () => this.passes(round)(move.from)))),
      )
    );
  }

  /** How often a cut can be passed. */
  private readonly allowance: (cut: Cut) => number = memo((cut: Cut): number => {
    const reached = this.earlier?.passes(this.layout.proof.rounds)(cut.move.from) ?? Infinity;
    return Math.min(reached, cut.kind === "pause" ? 1 : this.allowedBy(cut));
  });

  private allowedBy(cut: Cut & { kind: "limit" | "counter" }): number {
    const { flow, forks, pauses } = this.layout;
    const round = cut.round - 1;
    const resets = sum([...new Set(cut.resets.map(({ from }) => from))].map(this.passes(round)));
    if (cut.kind === "limit") {
      const [reset] = cut.resets;
      const isFresh = reset && !pauses && followsItsReset(flow, indexOf(cut.move.from), indexOf(reset.from));
      return times(cut.max, resets + (isFresh ? 0 : 1));
    }
    const { move, progress, advances } = cut;
    if (progress.includes(move)) return times(advances + 1, resets + 1);

    // Each pass of the test comes from an advance that left the counter short, from another source, or from a branch
    // that was on its way when the counter was set back.
    const region = flow.regionOf.get(move.from)!;
    const { others, arrivalsAt } = this.layout.betweenAdvances(progress)(round);
    const arrivals = arrivalsAt(move);
    const after = (one: Move): number => sum(placesOf(one).map(arrivals));
    const underWay = resets === 0 ? 0 : forks ? sum(region.map(arrivals)) : most(cut.resets.map(after));
    return (
      times(this.entries(round)(region), most(this.doors(region).map(arrivals))) +
      sum(others.map((other) => (after(other.move) === 0 ? 0 : times(after(other.move), this.allowance(other))))) +
      times(times(advances, resets + 1), most(progress.map(after))) +
      times(resets, underWay)
    );
  }
}
