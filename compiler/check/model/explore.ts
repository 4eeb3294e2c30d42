// Explores every situation that a graph can be in at the start of a step: the tasks, the waiting joins, the counts of
// limited nodes, and the tracked fields. Whatever else a node or router decides is taken to go every way. A later run on
// the same thread is explored too, from whatever any step can leave. The result covers every real run.
import { after, keyOf, mayHold, type Known } from "./abstract.js";
import { admissions, type Pending } from "./admit.js";
import { ENTER, indexOf, place, RUN, stageOf, type Flow, type Move } from "./flow.js";
import type { Tracked } from "./tracking.js";

export interface Situation extends Pending {
  id: number;
  values: Known[];
  /** The start of a run, which has no tasks. */
  isStart: boolean;
  endings: Ending[];
}

/** One way in which a step can end. Sets of fields are bit masks, in the order of the graph's fields. */
export interface Ending {
  values: Known[];
  pauses: boolean;
  sureWrites: bigint;
  mayWrites: bigint;
  /** The places whose edges are followed. */
  routed: Set<number>;
  next: Set<Situation>;
  /** The run can be over. */
  finishes: boolean;
  /** Where a later run starts, if this one gets no further. */
  restarts: Situation[];
}

export interface Space {
  situations: Situation[];
  /** Where the first run starts. */
  first: Situation[];
  /** The nodes whose limit was found spent. */
  spent: Set<number>;
  valueIn: (values: readonly Known[]) => (field: string) => Known;
}

export interface Settings {
  tracked: readonly Tracked[];
  /** The limited nodes that may be spent at any count from `after` on. */
  loose: ReadonlyMap<number, { after: number }>;
  /** The work after which to give up. */
  budget?: number;
}

/** Enough for graphs of ordinary size, and small enough to give up within a tenth of a second or so. */
const BUDGET = 400_000;

class OverBudget extends Error {}

/** How many tasks each triggered node gets, and the edges that are still to be followed. */
interface Routing {
  triggers: Map<number, number>;
  exits: number[];
  followed: number[];
}

/** Nothing if there are too many situations. */
export function explore(flow: Flow, settings: Settings): Space | undefined {
  try {
    return new Explorer(flow, settings).run();
  } catch (error) {
    if (error instanceof OverBudget) return undefined;
    throw error;
  }
}

export function maskOf(flow: Flow, fields: readonly string[]): bigint {
  return flow.graph.fields.reduce(
    (mask, { name }, bit) => (fields.includes(name) ? mask | (1n << BigInt(bit)) : mask),
    0n,
  );
}

/** A node that always throws never gets to leave a field unset. */
export function writesOf(flow: Flow, move: Move): { sure: bigint; may: bigint } {
  const mask = (writes: Move["writes"]): bigint =>
    writes.length > 0
      ? maskOf(
          flow,
          writes.map(({ field }) => field),
        )
      : 0n;
  return { sure: move.never ? -1n : mask(move.writes.filter(({ sure }) => sure)), may: mask(move.writes) };
}

class Explorer {
  private readonly known = new Map<string, Situation>();
  private readonly spent = new Set<number>();
  private readonly slots: Map<string, number>;
  private readonly masks = new Map<Move, { sure: bigint; may: bigint }>();
  private readonly flow: Flow;
  private readonly settings: Settings;
  private work = 0;

  constructor(flow: Flow, settings: Settings) {
    this.flow = flow;
    this.settings = settings;
    this.slots = new Map(settings.tracked.map(({ field }, slot) => [field.name, slot]));
  }

  run(): Space {
    const first = this.starts(this.settings.tracked.map(({ initial }) => initial));
    for (const situation of this.known.values()) this.expand(situation);
    return { situations: [...this.known.values()], first, spent: this.spent, valueIn: this.valueIn };
  }

  private readonly valueIn = (values: readonly Known[]) => (field: string) => values[this.slots.get(field) ?? -1];

  private readonly spend = (amount: number): void => {
    if ((this.work += amount + 4) > (this.settings.budget ?? BUDGET)) throw new OverBudget();
  };

  private situation(pending: Pending, values: Known[], isStart = false): Situation {
    const { tasks, waiting, counts } = pending;
    const key = `${isStart} ${[...tasks].join(";")} ${[...waiting].join(";")} ${[...counts].join(";")} ${values.map(keyOf).join()}`;
    this.spend(tasks.size + counts.size + values.length);
    if (!this.known.has(key)) this.known.set(key, { ...pending, id: this.known.size, values, isStart, endings: [] });
    return this.known.get(key)!;
  }

  private starts(values: readonly Known[]): Situation[] {
    let all = [this.settings.tracked.map(({ onInput }, slot) => onInput(values[slot]))];
    for (const slot of this.slots.values()) all = all.flatMap((one) => this.withValue(one, slot, one[slot]));
    return all.map((one) => this.situation({ tasks: new Map(), waiting: new Map(), counts: new Map() }, one, true));
  }

  private withValue(values: readonly Known[], slot: number, value: Known): Known[][] {
    const { cases, widen } = this.settings.tracked[slot]!;
    this.spend(values.length);
    return (value || !cases ? [widen(value)] : cases).map((one) => values.with(slot, one));
  }

  private possible(at: number, values: readonly Known[]): Move[] {
    return this.flow.moves[at]!.filter(({ when }) => mayHold(when, this.valueIn(values)));
  }

  private expand(situation: Situation): void {
    const { flow } = this;
    type Partial = Pick<Ending, "values" | "pauses" | "sureWrites" | "mayWrites"> & { routing: Routing };
    const routing: Routing = { triggers: new Map(), exits: situation.isStart ? [flow.start] : [], followed: [] };
    let partials: Partial[] = [{ values: situation.values, pauses: false, sureWrites: 0n, mayWrites: 0n, routing }];

    for (const task of situation.tasks.keys()) {
      const merged = new Map<string, Partial>();
      for (const move of this.possible(place(task, RUN), situation.values)) {
        if (!this.masks.has(move)) this.masks.set(move, writesOf(flow, move));
        const { sure, may } = this.masks.get(move)!;
        for (const partial of partials) {
          for (const values of this.written(partial.values, move)) {
            for (const next of this.taken(partial.routing, move)) {
              const pauses = partial.pauses || move.pauses;
              const key = `${pauses} ${routingKey(next)} ${values.map(keyOf).join()}`;
              const same = merged.get(key);
              const [sureWrites, mayWrites] = [
                (partial.sureWrites | sure) & (same?.sureWrites ?? -1n),
                partial.mayWrites | may | (same?.mayWrites ?? 0n),
              ];
              merged.set(key, { values, pauses, sureWrites, mayWrites, routing: next });
            }
          }
        }
      }
      partials = [...merged.values()];
    }

    for (const { routing: begun, ...rest } of partials) {
      const ending: Ending = {
        ...rest,
        routed: new Set(),
        next: new Set(),
        finishes: false,
        restarts: this.starts(rest.values),
      };
      for (const triggers of this.routed(begun, ending)) {
        for (const pending of admissions(flow, this.settings.loose, situation, triggers, this.spent, this.spend)) {
          if (pending.tasks.size === 0) ending.finishes = true;
          else ending.next.add(this.situation(pending, ending.values));
        }
      }
      situation.endings.push(ending);
    }
  }

  private written(values: Known[], move: Move): Known[][] {
    let all = [values];
    for (const { field, sure, effects } of move.writes) {
      const slot = this.slots.get(field);
      if (slot === undefined) continue;
      all = all.flatMap((one) => [
        ...(sure ? [] : [one]),
        ...effects.flatMap((effect) => this.withValue(one, slot, after(effect, one[slot]))),
      ]);
    }
    return all;
  }

  /** Each way in which a move can add to a routing. */
  private taken(routing: Routing, move: Move): Routing[] {
    let all = [routing];
    for (const { place: at, count } of move.to) {
      const add = ({ triggers, exits, followed }: Routing): Routing => {
        this.spend(triggers.size + exits.length);
        if (stageOf(at) !== ENTER)
          return { triggers, followed, exits: exits.includes(at) || followed.includes(at) ? exits : [...exits, at] };
        const index = indexOf(at);
        const tasks =
          this.flow.nodes[index]!.kind === "each" ? (triggers.get(index) ?? 0) + (count === "many" ? Infinity : 1) : 1;
        return { exits, followed, triggers: new Map(triggers).set(index, tasks) };
      };
      all = all.flatMap((one) => (count === "one" ? add(one) : [one, add(one)]));
    }
    // The first has taken none of the arrivals. Where that is an empty list, another move stands for it.
    return !move.ends && move.to.length > 0 && move.to.every(({ count }) => count !== "one") ? all.slice(1) : all;
  }

  /** Follows the edges of a step's nodes, and gives each set of triggers that can come of it. */
  private routed(begun: Routing, ending: Ending): Map<number, number>[] {
    const done = new Map<string, Map<number, number>>();
    const open = new Map([[routingKey(begun), begun]]);
    for (const routing of open.values()) {
      const [at, ...exits] = routing.exits;
      if (at === undefined) {
        done.set(routingKey({ ...routing, followed: [] }), routing.triggers);
        continue;
      }
      ending.routed.add(at);
      const isSkippable = this.flow.nodeAt(at)?.kind === "each";
      const rest = { ...routing, exits, followed: isSkippable ? [...routing.followed, at] : routing.followed };
      const moves = this.possible(at, ending.values);
      // An `each` node that always returns `goto` has no edge to follow when it is skipped.
      const ways = this.flow.edgeAt(at) ? moves.flatMap((move) => this.taken(rest, move)) : [rest];
      for (const next of ways) open.set(routingKey(next), next);
    }
    return [...done.values()];
  }
}

function routingKey({ triggers, exits, followed }: Routing): string {
  return `${[...triggers].sort(([a], [b]) => a - b).join(";")} ${exits.join()} ${followed.join()}`;
}
