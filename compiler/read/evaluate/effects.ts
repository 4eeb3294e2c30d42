// The effects that a function has been seen to have, and how many of them one path can have together.
import type { ValueType } from "../../graph/changes.js";
import type { EffectCount, Uncounted, Unmetered } from "../../graph/effects.js";
import type { TypeText } from "../../graph/graph.js";
import { spanOf, type ts, type Type } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER, TooComplex, type Guard } from "./guards.js";
import type { Single, Value } from "./values.js";

interface PauseDetails {
  kind: "pause";
  caught?: boolean;
  /** For a pause that a library makes, whose site does not show them. */
  types?: { question: TypeText; answer: TypeText };
  approval?: { tool: string | undefined; args: Type | undefined };
  /** What `run.interrupt` was given, and the functions that were under way. */
  asked?: { question: () => ValueType; within: readonly { fn: ts.Node; site: ts.Node }[] };
  /** A handler may run without it, though its guard says otherwise. */
  isInTry?: boolean;
  isRepeated?: boolean;
}

type Details =
  | PauseDetails
  | { kind: "call"; spec: Single; input: Value }
  | { kind: "model"; uncounted?: Uncounted | undefined; unmetered?: Unmetered[] | undefined }
  | { kind: "foreign" };

/** An effect at one place, on the paths of `guard`. */
export type SeenEffect = Details & { node: ts.Node; guard: Guard };

/** What is counted together: the calls of one graph, or all effects of another kind. */
interface Subject extends Pick<EffectCount, "kind" | "callee"> {
  afterPause: boolean;
  afterCalls: number[];
}

/** Something happens up to `times` times on the paths of `guard`. */
interface Term {
  subject: Subject;
  guard: Guard;
  times: number;
}

interface Branch {
  guard: Guard;
  counts: Map<Subject, number>;
}

/** How many effects and terms there were at some moment. */
export type Mark = readonly [seen: number, terms: number];

/** The most laps of a loop that get past its test. */
export interface Laps {
  most: number;
  /** For a test in its body, the paths whose last lap has got past it. */
  begun?: readonly Guard[];
}

/** Past this many, one branch with the most of everything stands for them all. */
const MOST_BRANCHES = 128;

/** Once counting has been given up so often in a function, it is not tried anew for each outcome. */
const MOST_FAILURES = 4;

const MOST_PLACES = 64;

export class Effects {
  seen: SeenEffect[] = [];
  /** The paths on which a pause has been thrown that nothing catches. */
  private stopped: Guard = NEVER;
  /** By callee, the paths that have waited for a call of it whose pause nothing would catch. */
  private readonly returned = new Map<number, Guard>();
  private terms: Term[] = [];
  /** The branches of all paths, for as long as the terms stay as they are. */
  private whole: { terms: readonly Term[]; count: number; branches: Branch[]; isExact: boolean } | undefined;
  /** How often counting has been given up. */
  private failures = 0;
  private readonly subjects: Subject[] = [];
  private readonly specs: Single[] = [];
  private readonly ev: Evaluator;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  get mark(): Mark {
    return [this.seen.length, this.terms.length];
  }

  add(details: Details, node: ts.Node, times = 1, guard = this.ev.now.guard): void {
    if (guard === NEVER || times === 0) return;
    this.seen.push({ ...details, node, guard });
    const { kind } = details;
    if (kind === "foreign") return;
    const callee = kind === "call" ? this.idOf(details.spec) : undefined;
    const afterPause = kind !== "pause" && this.isWithin(guard, this.stopped);
    const subject: Subject = { kind, callee, afterPause, afterCalls: this.calledOn(guard) };
    const isIt = (one: Subject): boolean => JSON.stringify(one) === JSON.stringify(subject);
    if (!this.subjects.some(isIt)) this.subjects.push(subject);
    this.terms.push({ subject: this.subjects.find(isIt)!, guard, times });
  }

  /** The current paths end here, unless the node is being resumed. */
  stop(): void {
    const { guards, now } = this.ev;
    this.stopped = this.roughly(() => guards.or(this.stopped, now.guard), this.stopped);
  }

  /** The paths of `guard` get no further until a graph has finished. */
  waitFor(spec: Single, guard: Guard): void {
    const earlier = this.returned.get(this.idOf(spec)) ?? NEVER;
    this.returned.set(
      this.idOf(spec),
      this.roughly(() => this.ev.guards.or(earlier, guard), earlier),
    );
  }

  idOf(spec: Single): number {
    return this.specs.includes(spec) ? this.specs.indexOf(spec) : this.specs.push(spec) - 1;
  }

  modelCallsSince([seen]: Mark): (SeenEffect & { kind: "model" })[] {
    return this.seen.slice(seen).filter((effect) => effect.kind === "model");
  }

  /** The most model calls that one path has made since a mark. */
  mostModelCallsSince([, first]: Mark): number {
    const terms = this.terms.slice(first).filter(({ subject }) => subject.kind === "model");
    const totals = this.branchesOf(terms, ALWAYS).map(({ counts }) => [...counts.values()].reduce((a, b) => a + b, 0));
    return Math.max(0, ...totals);
  }

  /** The paths of `within` that have had none of some effects, or more. */
  without(within: Guard, effects: readonly SeenEffect[]): Guard {
    return this.roughly(() => effects.reduce((rest, { guard }) => this.ev.guards.without(rest, guard), within), within);
  }

  /** Takes back the model calls since a mark, and the assumptions, where something else answers for that code. */
  dropModelCalls([seen, terms]: Mark, what: "calls" | "assumptions"): void {
    const isKept = ({ kind }: SeenEffect): boolean => kind !== "foreign" && (kind !== "model" || what !== "calls");
    this.seen = this.seen.filter((effect, at) => at < seen || isKept(effect));
    if (what === "calls") this.terms = this.terms.filter(({ subject }, at) => at < terms || subject.kind !== "model");
  }

  /**
   * What has happened since a mark was one lap of a loop, of which there are up to `laps()`. A path of the loop stands for
   * its last lap, so the earlier ones are added to it. The paths of `goesOn` go round again, and those of `left` have left
   * before their lap began.
   */
  repeat(
    [seen, first]: Mark,
    paths: { entry: Guard; goesOn: readonly Guard[]; left: Guard },
    laps: () => Laps,
    { cause, site }: { cause: Uncounted["cause"]; site: ts.Node },
  ): void {
    for (const effect of this.seen.slice(seen)) if (effect.kind === "pause") effect.isRepeated = true;
    const terms = this.terms.slice(first).filter(({ subject }) => subject.kind !== "pause");
    if (terms.length === 0) return;
    const { guards } = this.ev;
    const goesOn = this.roughly(() => paths.goesOn.reduce((all, one) => guards.or(all, one), NEVER), paths.entry);
    const branches = this.branchesOf(terms, goesOn).filter(({ counts }) => counts.size > 0);
    if (branches.length === 0) return;
    const { most, begun } = laps();
    const unbegun = (all: readonly Guard[]): Guard => all.reduce((rest, one) => guards.without(rest, one), paths.entry);
    const left = begun ? this.roughly(() => unbegun(begun), paths.entry) : paths.left;
    this.addAny(branches, paths.entry, Math.max(0, most - 1));
    this.addAny(branches, left, Math.min(1, most));
    for (const effect of most === Infinity ? this.seen.slice(seen) : []) {
      const isRepeated = this.roughly(() => guards.and(effect.guard, goesOn), ALWAYS) !== NEVER;
      if (effect.kind === "model" && isRepeated) effect.uncounted ??= { cause, span: spanOf(site) };
    }
  }

  /** A `try` block can throw where nothing shows it, so its handler may come after all that the block can do. */
  beforeHandler([, first]: Mark, thrown: Guard): void {
    const terms = this.terms.slice(first).filter(({ subject }) => subject.kind !== "pause");
    if (terms.length === 0) return;
    const branches = this.branchesOf(terms, ALWAYS);
    for (const term of terms) term.guard = this.roughly(() => this.ev.guards.without(term.guard, thrown), term.guard);
    this.whole = undefined;
    this.addAny(branches, thrown, 1);
  }

  /** How often things happen on the paths of `within`: all of them, or only the calls of one graph. */
  countsOf(within: Guard, callee?: number): EffectCount[] {
    const { guards, now } = this.ev;
    const terms = callee === undefined ? this.terms : this.terms.filter(({ subject }) => subject.callee === callee);
    if (terms.length === 0) return [];
    const sure = this.calledOn(within);
    const branches = callee === undefined ? this.allBranchesOn(within) : this.branchesOf(terms, within);
    return branches.flatMap(({ guard, counts }, branch) => {
      const when = this.roughly(() => guards.condition(guard), true);
      const branchCalls = this.calledOn(guard);
      return [...counts].map(([subject, times]) => {
        const most = now.repeatsCalls && subject.kind === "call" ? Infinity : times;
        return { ...subject, most, sure: sure.includes(subject.callee!), when, branch, branchCalls };
      });
    });
  }

  /** For each of some pauses in turn, how many of the others a path can have made before it. None from the first loop on. */
  placesOf(pauses: readonly (SeenEffect & { kind: "pause" })[]): number[][] {
    const { guards } = this.ev;
    const places: number[][] = [];
    /** By count, the paths that have made so many. */
    let made = [ALWAYS];
    const follow = (): void => {
      for (const { guard, isInTry, isRepeated } of pauses.slice(0, MOST_PLACES)) {
        if (isRepeated) return;
        const [before, asking] = [made, made.map((paths) => guards.and(paths, guard))];
        places.push(asking.flatMap((paths, count) => (paths === NEVER ? [] : count)));
        made = [...before, NEVER].map((paths, count) =>
          guards.or(isInTry ? paths : guards.without(paths, guard), asking[count - 1] ?? NEVER),
        );
      }
    };
    this.roughly(follow, undefined);
    return places;
  }

  private calledOn(guard: Guard): number[] {
    return [...this.returned].flatMap(([callee, paths]) => (this.isWithin(guard, paths) ? callee : []));
  }

  private isWithin(guard: Guard, paths: Guard): boolean {
    return this.roughly(() => this.ev.guards.without(guard, paths), ALWAYS) === NEVER;
  }

  /** Adds the counts of any one of some branches, as far as the state allows it, to the paths of `within`. */
  private addAny(branches: readonly Branch[], within: Guard, factor: number): void {
    const { guards } = this.ev;
    const apart = this.roughly(() => guards.split(branches.length), []);
    for (const [at, { guard: own, counts }] of factor > 0 ? branches.entries() : []) {
      const guard = this.roughly(
        () => guards.and(guards.and(within, apart[at] ?? ALWAYS), guards.project(own)),
        within,
      );
      for (const [subject, times] of counts) this.terms.push({ subject, guard, times: times * factor });
    }
  }

  /** Each outcome of a node asks this, so the terms are added up once, and the branches are then cut to its paths. */
  private allBranchesOn(within: Guard): Branch[] {
    const { terms } = this;
    if (this.whole?.terms !== terms || this.whole.count !== terms.length) {
      const before = this.failures;
      const branches = this.branchesOf(terms, ALWAYS);
      this.whole = { terms, count: terms.length, branches, isExact: this.failures === before };
    }
    // Fewer paths may be counted exactly where all of them could not.
    if (within !== ALWAYS && !this.whole.isExact && this.failures < MOST_FAILURES)
      return this.branchesOf(terms, within);
    return this.whole.branches
      .map(({ guard, counts }) => ({ guard: this.roughly(() => this.ev.guards.and(guard, within), within), counts }))
      .filter(({ guard }) => guard !== NEVER);
  }

  private branchesOf(terms: readonly Term[], within: Guard): Branch[] {
    const { guards } = this.ev;
    let branches: Branch[] = [{ guard: within, counts: new Map() }];
    for (const { subject, guard, times } of terms) {
      const added = ({ counts }: Branch): Branch["counts"] =>
        new Map(counts).set(subject, (counts.get(subject) ?? 0) + times);
      const split = (): Branch[] => {
        const merged = new Map<string, Branch>();
        const keep = (paths: Guard, counts: Branch["counts"]): void => {
          const key = this.subjects.map((one) => counts.get(one)).join();
          if (paths !== NEVER) merged.set(key, { guard: guards.or(paths, merged.get(key)?.guard ?? NEVER), counts });
        };
        for (const branch of branches) {
          keep(guards.and(branch.guard, guard), added(branch));
          keep(guards.without(branch.guard, guard), branch.counts);
        }
        if (merged.size > MOST_BRANCHES) throw new TooComplex();
        return [...merged.values()];
      };
      branches = this.roughly(split, undefined) ?? [{ guard: within, counts: mostOfEach(branches.map(added)) }];
    }
    return branches;
  }

  /** No verdict rests on a count, so counting costs the function nothing, and gives up where it would be costly. */
  private roughly<T, U>(work: () => T, otherwise: U): T | U {
    try {
      return this.ev.guards.aside(work);
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      this.failures++;
      return otherwise;
    }
  }
}

function mostOfEach(all: readonly Branch["counts"][]): Branch["counts"] {
  return new Map(all.flatMap((counts) => [...counts]).sort(([, a], [, b]) => Number(a > b) - Number(a < b)));
}
