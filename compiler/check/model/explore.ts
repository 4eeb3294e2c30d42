// Explores every configuration that a graph can be in at the start of a step: the tasks, the waiting joins, the counts of
// limited nodes, and the tracked variables. Whatever else a node or router decides is taken to go every way. A later run on
// the same thread is explored too, from whatever any step can leave. The result covers every real run.
import { reachable } from "../../graph/digraph.js";
import type { Condition, Transfer } from "../../graph/graph.js";
import { after, keyOf, mayHold, type Known } from "./abstract.js";
import { admissions, type Counting, type Pending } from "./admit.js";
import { casesAfter, nextSplit } from "./cases.js";
import type { TasksOf } from "./fan-out-sizes.js";
import type { Flow } from "./flow.js";
import { ENTER, indexOf, place, RUN, stageOf, type Move } from "./places.js";
import type { Tracked } from "./tracking.js";
import type { Configuration, Ending, MoveList, Space } from "./space.js";
import { writesOf } from "./masks.js";

export interface Settings extends Counting {
  tracked: readonly Tracked[];
  /** Whether a test splits a value into the cases that it tells apart. */
  splits?: boolean;
  /** And whether a test of two variables does. */
  splitsPairs?: boolean;
  /** Other conditions than those of its moves, by which values are split at a place. */
  conditionsAt?: (place: number) => Condition[];
  /** How many tasks a list of sends is taken to make. By default, any number. */
  tasksOf?: TasksOf;
  /** Bits that say something of a move, for the caller to find on the ways between configurations. */
  marksOf?: (move: Move) => number;
  /** Keeps the moves that have a label on the ways that take them. Of two with one label, either stands for both. */
  labelOf?: (move: Move) => number | undefined;
  keepsExamples?: boolean;
  /** The work after which to give up. */
  budget?: number;
}

/** Enough for graphs of ordinary size, and small enough to give up within a tenth of a second or so. */
const BUDGET = 400_000;

const NEXT: Transfer = { kind: "move", scale: 1, min: 1, max: 1 };

const NOTHING_PENDING: Pending = { tasks: new Map(), waiting: new Map(), counts: new Map(), sent: new Map() };

class OverBudget extends Error {}

/** How many tasks each triggered node gets, and the edges that are still to be followed. */
interface Routing {
  triggers: Map<number, number>;
  exits: number[];
  followed: number[];
  marks: number;
  moves: readonly Move[];
  labels: string;
  example: MoveList | undefined;
}

/** A spread would do, but this is the busiest code of a check, and V8 copies objects of one shape much faster. */
function copyOf({ triggers, exits, followed, marks, moves, labels, example }: Routing): Routing {
  return { triggers, exits, followed, marks, moves, labels, example };
}

/** Nothing if there are too many configurations. */
export function explore(flow: Flow, settings: Settings): Space | undefined {
  try {
    return new Explorer(flow, settings).run();
  } catch (error) {
    if (error instanceof OverBudget) return undefined;
    throw error;
  }
}

class Explorer {
  private readonly known = new Map<string, Configuration>();
  private readonly spent = new Set<number>();
  private readonly slots: Map<string, number>;
  private readonly lastWins: Set<string>;
  private readonly masks = new Map<Move, { sure: bigint; may: bigint }>();
  private readonly flow: Flow;
  private readonly settings: Settings;
  private work = 0;

  constructor(flow: Flow, settings: Settings) {
    this.flow = flow;
    this.settings = settings;
    this.slots = new Map(settings.tracked.map(({ variable }, slot) => [variable.name, slot]));
    this.lastWins = new Set(
      settings.tracked.flatMap(({ variable }) => (flow.isLastWins(variable) ? variable.name : [])),
    );
  }

  run(): Space {
    const first = this.starts(this.settings.tracked.map(({ initial }) => initial));
    for (const configuration of this.known.values()) this.expand(configuration);
    return { configurations: [...this.known.values()], first, spent: this.spent, valueIn: this.valueIn };
  }

  private readonly valueIn = (values: readonly Known[]) => (name: string) => values[this.slots.get(name) ?? -1];

  private readonly spend = (amount: number): void => {
    if ((this.work += amount + 4) > (this.settings.budget ?? BUDGET)) throw new OverBudget();
  };

  private configuration(pending: Pending, values: Known[], isStart = false): Configuration {
    const { tasks, waiting, counts, sent } = pending;
    const key = `${isStart} ${textOf(tasks)} ${textOf(waiting)} ${textOf(counts)}${textOf(sent)} ${values.map(keyOf).join()}`;
    this.spend(tasks.size + counts.size + values.length);
    let found = this.known.get(key);
    if (!found)
      this.known.set(
        key,
        (found = { tasks, waiting, counts, sent, id: this.known.size, values, isStart, endings: [] }),
      );
    return found;
  }

  private starts(values: readonly Known[]): Configuration[] {
    let all = [[...values]];
    this.settings.tracked.forEach(({ onStart }, slot) => {
      all = all.flatMap((one) => onStart(values[slot]).flatMap((value) => this.withValue(one, slot, value)));
    });
    return all.map((one) => this.configuration(NOTHING_PENDING, one, true));
  }

  private withValue(values: readonly Known[], slot: number, value: Known): Known[][] {
    const { cases, widen } = this.settings.tracked[slot]!;
    this.spend(values.length);
    return (value || !cases ? [widen(value)] : cases).map((one) => values.with(slot, one));
  }

  /** Some values, split so far that the moves at some places can learn no more of them. */
  private split(values: Known[], places: readonly number[]): Known[][] {
    if (!this.settings.splits) return [values];
    const variableOf = (name: string): Tracked["variable"] | undefined =>
      this.settings.tracked[this.slots.get(name) ?? -1]?.variable;
    const decide = (one: Known[], condition: Condition): Known[][] => {
      const split = nextSplit(condition, this.valueIn(one), variableOf, this.settings.splitsPairs);
      if (!split) return [one];
      this.spend(split.cases.length * one.length);
      const slot = this.slots.get(split.variable)!;
      const { admits = () => true } = this.settings.tracked[slot]!;
      return split.cases.filter(admits).flatMap((value) => decide(one.with(slot, value), condition));
    };
    const conditions = places.flatMap((at) => [
      ...this.flow.moves[at]!.map(({ when }) => when),
      ...(this.settings.conditionsAt?.(at) ?? []),
    ]);
    return conditions.reduce((all, condition) => all.flatMap((one) => decide(one, condition)), [values]);
  }

  private possible(at: number, values: readonly Known[]): Move[] {
    return this.flow.moves[at]!.filter(({ when }) => mayHold(when, this.valueIn(values)));
  }

  private expand(configuration: Configuration): void {
    const { flow } = this;
    type Partial = Pick<Ending, "values" | "pauses" | "sureWrites" | "mayWrites"> & { routing: Routing };
    const routing: Routing = {
      triggers: new Map(),
      exits: configuration.isStart ? [flow.start] : [],
      followed: [],
      marks: 0,
      moves: [],
      labels: "",
      example: undefined,
    };
    let partials: Partial[] = [
      { values: this.stepped(configuration), pauses: false, sureWrites: 0n, mayWrites: 0n, routing },
    ];

    for (const task of this.inOrder(configuration)) {
      const merged = new Map<string, Partial>();
      for (const move of this.possible(place(task, RUN), configuration.values)) {
        if (!this.masks.has(move)) this.masks.set(move, writesOf(flow, move));
        const { sure, may } = this.masks.get(move)!;
        for (const partial of partials) {
          for (const values of this.written(partial.values, move, configuration.values)) {
            for (const next of this.taken(partial.routing, move)) {
              const pauses = partial.pauses || move.pauses;
              const key = `${pauses} ${routingKey(next)} ${values.map(keyOf).join()}`;
              const same = merged.get(key);
              const sureWrites = (partial.sureWrites | sure) & (same?.sureWrites ?? -1n);
              const mayWrites = partial.mayWrites | may | (same?.mayWrites ?? 0n);
              merged.set(key, { values, pauses, sureWrites, mayWrites, routing: next });
            }
          }
        }
      }
      partials = [...merged.values()];
    }

    const endings = partials.flatMap((partial) => {
      const cases = this.settings.splits
        ? this.split(partial.values, this.withSkipped(partial.routing.exits))
        : [partial.values];
      return cases.map((state) => ({ partial, state }));
    });
    for (const { partial, state } of endings) {
      const { routing: begun, pauses, sureWrites, mayWrites } = partial;
      const ending: Ending = {
        values: state,
        pauses,
        sureWrites,
        mayWrites,
        routed: new Set(),
        next: new Map(),
        moves: begun.moves,
        ways: [],
        finishes: false,
        restarts: this.starts(state),
      };
      if (this.settings.keepsExamples) ending.examples = new Map();
      for (const { triggers, marks, moves, example } of this.routed(begun, ending)) {
        const way: Ending["ways"][number] = { moves, next: [] };
        ending.ways.push(way);
        const admitted = admissions(flow, this.settings, configuration, triggers, this.spent, this.spend);
        for (const { pending, replaced } of admitted) {
          const keep = (next: Configuration | "end"): void => {
            const { examples } = ending;
            if (examples && replaced.length < (examples.get(next)?.replaced.length ?? Infinity))
              examples.set(next, { moves: example, replaced });
          };
          ending.finishes ||= pending.tasks.size === 0;
          if (pending.tasks.size === 0) keep("end");
          const places = [...pending.tasks.keys()].map((task) => place(task, RUN));
          for (const values of places.length > 0 ? this.split(this.stillLive(ending.values, pending), places) : []) {
            const next = this.configuration(pending, values);
            way.next.push(next);
            keep(next);
            if (!ending.next.get(next)?.push(marks)) ending.next.set(next, [marks]);
          }
        }
      }
      configuration.endings.push(ending);
    }
  }

  private stillLive(values: Known[], { tasks, waiting }: Pending): Known[] {
    const { tracked } = this.settings;
    if (!tracked.some(({ liveAt }) => liveAt)) return values;
    const nodes = [...tasks.keys(), ...waiting.keys()];
    return tracked.map(({ liveAt, widen }, slot) =>
      !liveAt || nodes.some((node) => liveAt.has(node)) ? values[slot] : widen(undefined),
    );
  }

  /** Some edges, and those that empty fan-outs can lead to from there. */
  private withSkipped(exits: readonly number[]): number[] {
    return [...reachable(exits, this.flow.skippedFrom)];
  }

  /** The values once the counts of steps have moved. */
  private stepped({ values, isStart }: Configuration): Known[] {
    return this.settings.tracked.map(({ variable, widen }, slot) =>
      variable.kind === "steps" && !isStart ? widen(after(NEXT, values[slot])) : values[slot],
    );
  }

  /** As the machine applies their writes: nodes by name, and then sends. */
  private inOrder({ tasks }: Configuration): number[] {
    const { nodes } = this.flow;
    const keyOf = (node: number): number[] => [
      Number(nodes[node]!.kind === "each"),
      ...Array.from(nodes[node]!.name, (letter) => letter.codePointAt(0)!),
      -1,
    ];
    const differ = (a: number[], b: number[]): number => a.map((part, at) => part - (b[at] ?? 0)).find(Boolean) ?? 0;
    const all = [...tasks.keys()];
    return this.lastWins.size > 0 ? all.sort((a, b) => differ(keyOf(a), keyOf(b))) : all;
  }

  /** `values` hold the earlier writes of this step, and the move's node has seen those `before`. */
  private written(values: Known[], move: Move, before: readonly Known[]): Known[][] {
    let all = [values];
    for (const { variable, sure, transfers } of this.flow.changesOf(move)) {
      const slot = this.slots.get(variable);
      if (slot === undefined || this.settings.tracked[slot]!.variable.kind === "steps") continue;
      const results = (transfer: Transfer, old: Known): Known[] => {
        const value = after(transfer, this.lastWins.has(variable) ? before[slot] : old, this.valueIn(before));
        return value || !this.settings.splits ? [value] : casesAfter(transfer);
      };
      all = all.flatMap((one) => [
        ...(sure ? [] : [one]),
        ...transfers
          .flatMap((transfer) => results(transfer, one[slot]))
          .flatMap((value) => this.withValue(one, slot, value)),
      ]);
    }
    return all;
  }

  /** Each way in which a move can add to a routing. */
  private taken(routing: Routing, move: Move): Routing[] {
    const { marksOf, tasksOf, labelOf, keepsExamples } = this.settings;
    const first = copyOf(routing);
    if (marksOf) first.marks |= marksOf(move);
    if (keepsExamples) first.example = { move, previous: routing.example };
    const label = labelOf?.(move);
    if (label !== undefined) {
      first.moves = [...routing.moves, move];
      first.labels += `,${label}`;
    }
    let all = [first];
    for (const arrival of move.to) {
      const { place: at, count } = arrival;
      const add = (before: Routing): Routing => {
        const { triggers, exits, followed } = before;
        this.spend(triggers.size + exits.length);
        const next = copyOf(before);
        if (stageOf(at) !== ENTER) {
          if (!exits.includes(at) && !followed.includes(at)) next.exits = [...exits, at];
          return next;
        }
        const index = indexOf(at);
        const tasks =
          this.flow.nodes[index]!.kind === "each"
            ? (triggers.get(index) ?? 0) + (count === "many" ? (tasksOf?.(move, arrival) ?? Infinity) : 1)
            : 1;
        next.triggers = new Map(triggers).set(index, tasks);
        return next;
      };
      all = count === "one" ? all.map(add) : all.flatMap((one) => [one, add(one)]);
    }
    // The first has taken none of the arrivals. Where that is an empty list, another move stands for it.
    return !move.ends && move.to.length > 0 && move.to.every(({ count }) => count !== "one") ? all.slice(1) : all;
  }

  /** Follows the edges of a step's nodes, and gives each set of triggers that can come of it. */
  private routed(begun: Routing, ending: Ending): Routing[] {
    const done = new Map<string, Routing>();
    const open = new Map([[routingKey(begun), begun]]);
    for (const routing of open.values()) {
      const at = routing.exits[0];
      if (at === undefined) {
        done.set(routingKey(routing, []), routing);
        continue;
      }
      ending.routed.add(at);
      const rest = copyOf(routing);
      rest.exits = routing.exits.slice(1);
      if (this.flow.nodeAt(at)?.kind === "each") rest.followed = [...routing.followed, at];
      const moves = this.possible(at, ending.values);
      // An `each` node that always returns `goto` has no edge to follow when it is skipped.
      const ways = this.flow.edgeAt(at) ? moves.flatMap((move) => this.taken(rest, move)) : [rest];
      for (const next of ways) open.set(routingKey(next), next);
    }
    return [...done.values()];
  }
}

function routingKey(routing: Routing, followed = routing.followed): string {
  const { triggers, exits, marks, labels } = routing;
  const sorted = triggers.size > 1 ? [...triggers].sort(([a], [b]) => a - b) : triggers;
  return `${textOf(sorted)} ${exits.join()} ${followed.join()} ${marks}${labels}`;
}

function textOf(counts: Iterable<readonly [number, number]>): string {
  let text = "";
  for (const entry of counts) text += `${entry[0]},${entry[1]};`;
  return text;
}
