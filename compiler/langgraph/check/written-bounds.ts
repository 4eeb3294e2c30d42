// Sorts the loops that have no proof. Under LangGraph, which stops any run at its `recursionLimit`, only a bound that the
// author wrote and that cannot work is a fault.
import type { Comparison, Transfer, Field, Write } from "../../graph/graph.js";
import type { Analysis } from "../../check/analysis.js";
import { without } from "../../check/bounds/cuts.js";
import { closedRegions } from "../../check/exits.js";
import { comparisonsAt, loopIn, loopOf, type Loop } from "../../check/loops.js";
import { isAbsolute, isRelative, mayHold, testsOf } from "../../check/model/abstract.js";
import { shortestCycle } from "../../graph/digraph.js";
import type { Flow } from "../../check/model/flow.js";
import { indexOf, isRun, place, RUN, type Move } from "../../check/model/places.js";
import { isKept, type LangGraphField, type LangGraphNode } from "../read/model.js";
import { writtenAt } from "./held.js";
import { finding, type BrokenBound, type Doubt, type LangGraphFinding } from "./messages.js";

/** Where nothing moves a number, mostly only its name tells a counter from a score or a setting. */
const COUNTER = /iter|attempt|retr(y|ie)|tries|loop|round|revision|turn|step|lap|index$|idx$|^count(er)?$|^n$/i;
const SETTING = /max|limit|total|budget|threshold/i;
const ONE_LAP = /[<>]=? ?1$/;

const KEPT: Transfer = { kind: "move", scale: 1, min: 0, max: 0 };

/** `isMoved` says whether code that cannot be followed may count in a channel. */
export function checkLoops(
  { flow, termination: { unbounded, proof } }: Analysis,
  isMoved: (field: Field) => boolean,
): LangGraphFinding[] {
  const closed = closedRegions(flow);
  const cut = proof.cuts.map(({ move }) => move);
  return unbounded.flatMap((group): LangGraphFinding[] => {
    const region = flow.regionOf.get(group[0]!)!;
    if (closed.includes(region)) return [];
    const tests = region.flatMap((at) => comparisonsAt(flow, at).map((test) => ({ at, test })));
    const fields = flow.graph.fields.filter(({ name }) => tests.some(({ test }) => test.variable === name));
    const counters = fields.map((field) => new Counter(flow, region, field));
    const stops = (all: Counter[]): Move[] => all.filter((one) => one.mayCount()).flatMap((one) => one.stops());
    for (const counter of counters) {
      const others = stops(counters.filter((other) => other !== counter));
      const found = counter.fault(group, [...cut, ...others]);
      if (found) return [found];
    }
    for (const counter of counters) {
      const idle = counter.idle(group, cut, isMoved);
      if (idle) return [idle];
    }
    const loop = loopIn(flow, group, new Set([...cut, ...stops(counters)]));
    return loop ? [finding("unbounded-loop", loop.span, { cycle: loop.nodes })] : [];
  });
}

function loopThrough(
  flow: Flow,
  group: readonly number[],
  places: readonly number[],
  blocked: readonly Move[],
): Loop | undefined {
  const all = new Set(blocked);
  const next = without(flow, all);
  const cycle = places
    .filter((one) => group.includes(one))
    .map((one) => shortestCycle(one, next))
    .find(Boolean);
  return cycle && loopOf(flow, cycle, all);
}

/** A field that is tested within one region. */
class Counter {
  private readonly flow: Flow;
  private readonly field: LangGraphField;
  private readonly moves: Move[];
  private readonly places: number[];
  private readonly movers: Move[];
  private readonly rises: boolean;

  constructor(flow: Flow, region: readonly number[], field: Field) {
    this.flow = flow;
    this.field = field;
    this.moves = region.flatMap((at) => flow.moves[at]!);
    this.movers = this.moves.filter((move) => this.transfersOf(move).some(isRelative));
    this.rises = !this.movers.some((move) =>
      this.transfersOf(move).some((transfer) => isRelative(transfer) && transfer.min < 0),
    );
    this.places = region.filter((at) => this.testsAt(at).length > 0);
  }

  /** Whether its test may end a loop, for all that is known. */
  mayCount(): boolean {
    const isWritten = this.moves.some((move) => this.transfersOf(move).some(({ kind }) => kind === "unknown"));
    return this.movers.length > 0 || (isWritten && (!this.field.numeric || COUNTER.test(this.field.name)));
  }

  /** The moves that it may stop once it has run out. */
  stops(): Move[] {
    const far = this.rises ? 2 ** 40 : -(2 ** 40);
    const isStopped = ({ when }: Move): boolean =>
      !mayHold(when, (name) => (name === this.field.name ? { low: far, high: far } : undefined));
    return this.places.flatMap((at) => {
      const moves = this.flow.moves[at]!;
      // A node may hand its verdict on in any way, and a setting may be anything.
      const isExact = !isRun(at) && this.testsAt(at).every(({ kind }) => kind === "bound") && this.movers.length > 0;
      return isExact ? moves.filter(isStopped) : moves;
    });
  }

  fault(group: readonly number[], blocked: readonly Move[]): LangGraphFinding | undefined {
    const { flow, field, movers } = this;
    const at = this.places.find((one) => this.decidesExit(one));
    if (at === undefined || !field.numeric || this.isChanged()) return undefined;
    const test = this.testsAt(at)[0]!.text;
    const through = (places: readonly number[], more: readonly Move[] = []): Loop | undefined =>
      loopThrough(flow, group, places, [...blocked, ...more]);
    const report = (loop: Loop | undefined, broken: BrokenBound): LangGraphFinding | undefined =>
      loop && finding("unbounded-loop", loop.span, { cycle: loop.nodes, bound: { test, ...broken } });
    const transfers = this.moves.filter((move) => this.mayWrite(move)).flatMap((move) => this.transfersOf(move));
    if (movers.length === 0) {
      if (transfers.some(({ kind }) => kind === "unknown")) return undefined;
      const constants = new Set(transfers.filter(isAbsolute).map((transfer) => JSON.stringify(transfer)));
      const isVaried =
        constants.size > 1 || transfers.some((transfer) => transfer.kind === "move" && transfer.min !== transfer.max);
      // A score or a setting that starts at 0, and that no node writes, would be of no use.
      const isIdle =
        field.initial?.value === 0 &&
        !flow.moves.flat().some((move) => this.mayWrite(move) && !this.transfersOf(move).every(isKept));
      if (!(isIdle || COUNTER.test(field.name)) || SETTING.test(field.name) || isVaried) return undefined;
      const kind = constants.size > 0 ? "constant" : "unchanged";
      return report(through([place(indexOf(at), RUN)]), { kind, field: field.name });
    }

    const resets = this.moves.filter(
      ({ from }) => isRun(from) && flow.moves[from]!.every((move) => this.isReset(move)),
    );
    const places = movers.map(({ from }) => from);
    if (resets.length > 0 && !through(places, resets))
      return report(through(places), { kind: "reset", field: field.name, node: flow.nameAt(resets[0]!.from) });
    const sets = this.moves.filter((move) => !movers.includes(move) && places.includes(move.from));
    const loop = through(places, [...this.stops(), ...resets, ...sets]);
    if (loop?.places.includes(at)) return report(loop, { kind: "ignored", field: field.name });
    return report(loop, { kind: "bypassed", field: field.name, node: flow.nameAt(at), isRouter: !isRun(at) });
  }

  /** A limit on a counter that nothing ever moves, on a loop with another test or with a node that cannot be followed. */
  idle(
    group: readonly number[],
    cut: readonly Move[],
    isMoved: (field: Field) => boolean,
  ): LangGraphFinding | undefined {
    const { flow, field } = this;
    const at = this.places.find((one) => this.decidesExit(one));
    if (at === undefined || !field.numeric || this.isChanged()) return undefined;
    const changes = flow.moves.flat().filter((move) => this.mayWrite(move) && !this.transfersOf(move).every(isKept));
    const seen = changes.flatMap((move) =>
      this.transfersOf({ ...move, writes: move.writes.filter(({ guessed }) => !guessed) }),
    );
    if (seen.some((one) => !isKept(one) && !isAbsolute(one))) return undefined;
    const startsAtZero = field.initial?.value === 0 || seen.some(isAbsolute);
    const isCounter = field.name.startsWith("total")
      ? startsAtZero && COUNTER.test(field.name)
      : (startsAtZero || COUNTER.test(field.name)) && !SETTING.test(field.name);
    const loop = isCounter ? loopThrough(flow, group, [place(indexOf(at), RUN)], cut) : undefined;
    if (!loop || isMoved(field)) return undefined;
    const isHidden = (move: Move): boolean => this.transfersOf(move).some(({ kind }) => kind === "unknown");
    const doubt: Doubt = this.moves.some(isHidden) ? "unfollowed" : "other-test";
    const bound = { kind: "unchanged", field: field.name, test: this.testsAt(at)[0]!.text, doubt } as const;
    return finding("unbounded-loop", loop.span, { cycle: loop.nodes, bound });
  }

  private isChanged(): boolean {
    return this.flow.nodes.some(({ body, edge }) =>
      [body, edge?.body].some((one) => one?.mutations.some(({ field }) => field === this.field.name)),
    );
  }

  /** Whether the test at a place is a router's, and can take a run off the loop. */
  private decidesExit(at: number): boolean {
    const { flow } = this;
    const leaves = ({ ends, to }: Move): boolean =>
      ends || to.some((one) => flow.regionOf.get(one.place) !== flow.regionOf.get(at));
    const isKnown = this.testsAt(at).every(({ kind }) => kind === "bound");
    const hangs = ({ when }: Move): boolean => testsOf(when).some(({ variable }) => variable === this.field.name);
    const moves = flow.moves[at]!;
    return moves.some(leaves) && (isKnown ? moves.some((move) => !leaves(move) && hangs(move)) : !isRun(at));
  }

  /** `count > 0` asks whether this is the first lap, and bounds nothing. `retries >= 1` allows one more lap. */
  private testsAt(at: number): Comparison[] {
    const isStuck = (): boolean =>
      COUNTER.test(this.field.name) && this.flow.moves.flat().every((move) => this.transfersOf(move).every(isKept));
    const isFirstLap = ({ text }: Comparison): boolean =>
      this.rises && /[<>=] ?[01]$/.test(text) && !(ONE_LAP.test(text) && isStuck());
    return comparisonsAt(this.flow, at).filter((test) => test.variable === this.field.name && !isFirstLap(test));
  }

  /** A tool writes a channel only by a `Command` that names it. */
  private mayWrite({ from }: Move): boolean {
    const node: LangGraphNode | undefined = this.flow.nodeAt(from);
    return (
      !node?.isToolNode || node.mentions!(new RegExp(String.raw`\b${this.field.name.replace(/\W/g, ".")}["']?\s*[:,}]`))
    );
  }

  private transfersOf({ from, writes }: Move): Transfer[] {
    const own = writes.filter(({ field }) => field === this.field.name);
    return own.flatMap((write) => (this.isWrittenBack(from, write) ? KEPT : write.transfers));
  }

  /** The counter's own value, or 0 in its place, through a reducer such as `next || last` or `Math.max`. */
  private isWrittenBack(from: number, write: Write): boolean {
    const { combine, habits } = this.field;
    const values = combine === "other" && !write.guessed ? writtenAt(this.flow.nodeAt(from)!, write) : [];
    const isIdle = values.every(({ is, constants }) => is === "kept" || constants?.every(({ value }) => value === 0));
    return values.some(({ is }) => is === "kept") && isIdle && habits?.picks() === true;
  }

  private isReset(move: Move): boolean {
    return move.writes.some(
      ({ field, sure, transfers }) => field === this.field.name && sure && transfers.every(isAbsolute),
    );
  }
}
