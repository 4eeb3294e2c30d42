// The evaluator follows code on every path at once. It keeps one guard for "the paths that are here now", and each
// assignment, return and effect is recorded under it. Nothing is run: what it cannot follow is an `Unknown`.
import type { Finding, Params } from "../../diagnostics/messages.js";
import { lazy } from "../../graph/collections.js";
import type { Comparison, Field } from "../../graph/graph.js";
import type { Checker, Sources, ts, Type } from "../../typescript/index.js";
import type { Family } from "./copies.js";
import { noteLateChange, type Deferral } from "./deferred.js";
import type { Dialect } from "./dialect.js";
import { Effects } from "./effects.js";
import { Effort } from "./effort.js";
import { Gaps } from "./gaps.js";
import { ALWAYS, Guards, NEVER, type Guard } from "./guards.js";
import { LibraryChoice } from "./library-choice.js";
import type { ModelLibrary } from "./library.js";
import type { LocalTest } from "./local-tests.js";
import { ModelCalls } from "./model-calls.js";
import type { OnceCall } from "./once.js";
import { VariablePaths } from "./paths.js";
import { taggedLike } from "./origins.js";
import type { Replays } from "./replays.js";
import { constant, identity, UNDEFINED } from "./values.js";
import type { Birth, Item, ListValue, ObjectValue, Option, Single, Slot, SpecValue, Unknown, Value } from "./values.js";

const MOST_UNKNOWNS_TESTED = 5;

/** A stretch of code that may run any number of times. */
export interface Repetition {
  since: number;
  entry: Guard;
  /** The older slots that this pass has assigned. */
  assigned: Set<Slot>;
  grew: boolean;
  /** What its passes have put into older containers. These go by their birth, which the lists that they adopt share. */
  added: Map<Birth, Set<unknown>>;
  /** Past the first pass, arithmetic on changing values gives up, which is what makes the passes end. */
  widening: boolean;
  /** It has had so many passes that the numbers and texts in its containers are forgotten. */
  forgets?: boolean;
  /** It runs once or not at all. */
  once?: boolean;
}

/** What is being followed: one node, router or reducer, or the code that runs when a module loads. */
export class Activation {
  guard: Guard = ALWAYS;
  /** The paths that have thrown, where something would catch them. */
  thrown: Guard | undefined;
  /** The paths that have called `interrupt`. */
  paused: Guard = NEVER;
  /** Counts the `throw`s and rejections that have been followed. */
  throws = 0;
  mayPause = false;
  /** A recursive function was cut short, so anything seen here may happen more often. */
  recursed = false;
  /** Such a function may use `run.call`. */
  repeatsCalls = false;
  /** The place from which the runtime calls the function, and awaits it. */
  root: ts.Node | undefined;
  /** The type of `run.context`. */
  context: Type | undefined;
  /** Absent where nothing can pause. */
  replays: Replays | undefined;
  /** The node whose counts `run` shows, and whether its visit has finished, as it has in a router. */
  visit: { node: string; isOver: boolean } | undefined;
  readonly stack: ts.Node[] = [];
  /** Where each function of the `stack` was called. */
  readonly sites: ts.Node[] = [];
  /** The functions of which some call was not followed, each with the place of one such call. */
  readonly skipped = new Map<ts.Node, ts.Node>();
  readonly repetitions: Repetition[] = [];
  /** The slots that have been assigned, in order. */
  readonly assigned: Slot[] = [];
  readonly reads: { field: string; node: ts.Node; guard: Guard }[] = [];
  readonly mutations: { field: string; node: ts.Node; guard: Guard }[] = [];
  readonly comparisons: (Omit<Comparison, "span" | "text"> & { node: ts.Node })[] = [];
  /** By the number that they test. */
  readonly localTests = new Map<unknown, LocalTest[]>();
  readonly effects: Effects;
  readonly onces: OnceCall[] = [];
  /** Where the state or `run` is handed to code that cannot be followed, with the graphs that go along. */
  readonly handOvers: { kind: "run" | "state"; node: ts.Node; specs: SpecValue[] }[] = [];
  /** What the generator that is being followed has yielded. */
  readonly yields: Single[] = [];
  /** Wrong uses of graphc's functions that their types let through. */
  readonly typeErrors: { node: ts.Node; error: Params<"type-error"> }[] = [];
  /** Wrong uses of a model library. */
  readonly findings: Finding[] = [];
  /** By a `run.call`: what is wrong with it if its graph, which is read later, can pause. */
  readonly ifCalleePauses = new Map<ts.Node, Finding>();
  /** What has been stored where it cannot be followed, and may come back under another name. */
  readonly escaped = new Set<ObjectValue | ListValue>();
  /** By the place that makes their members. */
  readonly families = new Map<ts.Node, Family>();
  readonly deferrals: Deferral[] = [];
  /** What has been read by code that may not have run yet. */
  readonly readLater: Deferral["reads"] = new Map();
  readonly phase: number;
  readonly fields: ReadonlyMap<string, Field>;
  readonly effort: Effort;

  constructor(phase: number, fields: ReadonlyMap<string, Field>, ev: Evaluator) {
    this.effects = new Effects(ev);
    this.effort = new Effort(ev.guards, phase === 0);
    this.phase = phase;
    this.fields = fields;
  }
}

export class Evaluator {
  readonly guards = new Guards();
  /** The constants of modules, each evaluated once. */
  readonly constants = new Map<ts.Node, Value | undefined>();
  /** The changes in place that have been met at load time, by whether it was known each time what they changed. */
  readonly changes = new Map<ts.Node, "followed" | "lost">();
  readonly paths = new VariablePaths();
  readonly gaps = new Gaps();
  /** Only the proof of a rule has a use for the tests of a local number. */
  readonly mayHaveRules = lazy((): boolean => this.sources.files.some(({ text }) => /\brules\b/.test(text)));
  now = new Activation(0, new Map(), this);
  /** The variables and containers that change after deferred code has read them, with the keys that are known to. */
  readonly changedLater = new Map<ts.Node, Set<string | undefined>>();
  /** Counts the times that a function was found to change one of those, or something made at load time. */
  lateChanges = 0;
  readonly libraryChoice = new LibraryChoice();
  /** Some function calls a model or asks for the usage, or may. */
  isMetered = false;
  readonly modelCalls = new ModelCalls(this);
  /** Absent for a spec. */
  dialect: Dialect | undefined;
  readonly sources: Sources;
  readonly libraries: readonly ModelLibrary[];
  readonly checker: Checker;
  private time = 0;
  private phases = 0;

  constructor(sources: Sources, libraries: readonly ModelLibrary[]) {
    this.libraries = libraries;
    this.sources = sources;
    this.checker = sources.checker;
    this.guards.roughSince = () => this.now.effort.roughSince;
    this.guards.hardSince = (hasFailed) => this.now.effort.hardSince(hasFailed);
  }

  /** The model library that the spec runs under, as far as it has been read. */
  get modelLibrary(): ModelLibrary | undefined {
    return this.libraryChoice.chosen;
  }

  /** Follows `work` apart from whatever is being followed now. With no fields, it is load-time code. */
  activate<T>(fields: ReadonlyMap<string, Field> | undefined, work: (activation: Activation) => T): T {
    return this.resume(new Activation(fields ? ++this.phases : 0, fields ?? new Map(), this), work);
  }

  /** Goes back to a function that has been followed, to ask more of its values. */
  resume<T>(activation: Activation, work: (activation: Activation) => T): T {
    const [outer, fuel] = [this.now, this.guards.fuel];
    this.now = activation;
    this.guards.fuel = activation.effort.fuel;
    try {
      return work(this.now);
    } finally {
      [this.now, this.guards.fuel] = [outer, fuel];
    }
  }

  tick(): void {
    this.now.effort.tick();
  }

  birth(): Birth {
    return { phase: this.now.phase, time: ++this.time };
  }

  repetition(): Repetition {
    return {
      since: ++this.time,
      entry: this.now.guard,
      assigned: new Set(),
      grew: false,
      added: new Map(),
      widening: false,
    };
  }

  /** Whether something outlives the function that is being followed. */
  isOld({ born }: { born: Birth }): boolean {
    return born.phase !== this.now.phase;
  }

  unknown(node: ts.Node, traits?: Partial<Unknown>): Unknown {
    return this.ofType(node, () => this.checker.getTypeAtLocation(node), traits);
  }

  ofType(node: ts.Node, type: () => Type | undefined, traits?: Partial<Unknown>): Unknown {
    const isOfLoad = this.now.phase === 0;
    return { kind: "unknown", node, views: { type, earlier: undefined }, facts: new Map(), isOfLoad, ...traits };
  }

  object(node: ts.Node): ObjectValue {
    return { kind: "object", node, born: this.birth(), soft: false, properties: new Map(), open: NEVER };
  }

  list(node: ts.Node, items: Item[]): ListValue {
    return { kind: "list", node, born: this.birth(), soft: false, items };
  }

  boolean(holds: Guard): Value {
    return this.select(holds, constant(true), constant(false));
  }

  /** What a value can be on the paths of `within`. */
  options(value: Value, within = this.now.guard): Option[] {
    if (value.kind !== "choice") return within === NEVER ? [] : [[within, value]];
    return value.options
      .map(([guard, single]): Option => [this.guards.and(within, guard), single])
      .filter(([guard]) => guard !== NEVER);
  }

  /** The same, without the paths on which it is each. */
  singles(value: Value, within = this.now.guard): Single[] {
    if (value.kind !== "choice") return within === NEVER ? [] : [value];
    return value.options.filter(([guard]) => this.guards.meet(within, guard)).map(([, single]) => single);
  }

  choose(options: readonly [Guard, Value][]): Value {
    const merged = new Map<unknown, Option>();
    for (const [guard, single] of options.flatMap(([within, value]) => this.options(value, within))) {
      const key = identity(single);
      const same = merged.get(key);
      merged.set(key, same ? [this.guards.or(same[0], guard), taggedLike(same[1], single)] : [guard, single]);
    }
    const all = [...merged.values()];
    return all.length > 1 ? { kind: "choice", options: all } : (all[0]?.[1] ?? UNDEFINED);
  }

  select(when: Guard, then: Value, otherwise: Value): Value {
    return this.choose([
      [when, then],
      [this.guards.not(when), otherwise],
    ]);
  }

  /** One of some values, with no word on which. */
  anyOf(values: readonly Value[]): Value {
    return this.choose(this.guards.split(values.length).map((guard, index) => [guard, values[index]!]));
  }

  /** Follows each arm on its own paths, and then goes on with the paths that came through. */
  branch(arms: readonly [Guard, () => Value][]): Value {
    const { now, guards } = this;
    const entry = now.guard;
    let after = NEVER;
    const results: [Guard, Value][] = [];
    for (const [when, arm] of arms) {
      now.guard = guards.and(entry, when);
      if (now.guard === NEVER) continue;
      const value = arm();
      results.push([now.guard, value]);
      after = guards.or(after, now.guard);
    }
    now.guard = after;
    return this.choose(results);
  }

  fork(when: Guard, then: () => Value, otherwise: () => Value): Value {
    return this.branch([
      [when, then],
      [this.guards.not(when), otherwise],
    ]);
  }

  /** Applies `work` to each thing that a value can be. */
  each(value: Value, work: (single: Single) => Value): Value {
    if (value.kind !== "choice") return work(value);
    return this.branch(value.options.map(([guard, single]) => [guard, () => work(single)]));
  }

  /** The paths on which a value passes `test`. */
  where(value: Value, test: (single: Single) => Guard): Guard {
    if (value.kind !== "choice") return test(value);
    const { guards } = this;
    // Each unknown value with an answer of its own doubles the diagram. The options exclude each other, so they can share one.
    const shared = lazy(() => guards.fresh());
    let unknowns = 0;
    return value.options.reduce((all, [guard, single]) => {
      const isSpare = single.kind === "unknown" && single.partOf === undefined && ++unknowns > MOST_UNKNOWNS_TESTED;
      return guards.or(all, guards.and(guard, isSpare ? shared() : test(single)));
    }, NEVER);
  }

  assign(slot: Slot, value: Value): void {
    slot.value = this.select(this.now.guard, value, slot.value);
    noteLateChange(this, slot);
    this.now.assigned.push(slot);
    for (const repetition of this.now.repetitions) if (slot.born.time < repetition.since) repetition.assigned.add(slot);
  }

  /** The paths of `when` throw here. */
  raise(when: Guard): void {
    const { now, guards } = this;
    if (now.thrown !== undefined) now.thrown = guards.or(now.thrown, guards.and(now.guard, when));
    now.guard = guards.without(now.guard, when);
  }

  /** The code itself throws here. */
  fail(): Value {
    this.now.throws++;
    this.raise(ALWAYS);
    return UNDEFINED;
  }

  /** Where nothing catches it, a throw only ends a path, and the paths that go on are all that matter. */
  mayThrow(): void {
    if (this.now.thrown !== undefined) this.raise(this.guards.fresh());
  }

  /** Follows `work`, and returns the paths on which it throws. */
  catching(work: () => void): Guard {
    const { now } = this;
    const outer = now.thrown;
    now.thrown = NEVER;
    work();
    const { thrown } = now;
    now.thrown = outer;
    return thrown;
  }

  mutate(field: string, node: ts.Node): void {
    if (this.now.guard !== NEVER) this.now.mutations.push({ field, node, guard: this.now.guard });
  }

  /** Notes a read, if a value is a field or a copy of one. */
  use(value: Single, node: ts.Node, guard = this.now.guard): void {
    const field = value.kind === "unknown" ? (value.field ?? value.copies) : undefined;
    if (field !== undefined) this.read(field, node, guard);
  }

  read(field: string, node: ts.Node, guard = this.now.guard): void {
    if (guard !== NEVER) this.now.reads.push({ field, node, guard });
  }
}
