// Looks for the shortest run that breaks a rule, through the configurations with the rule's history beside each. A subgraph is
// searched in turn, from the values that it is entered with.
import { memo } from "../../graph/collections.js";
import { nameOf, names, type Predicate } from "../../graph/rules.js";
import { mayHold, type ValueOf } from "../model/abstract.js";
import type { Configuration, Ending } from "../model/space.js";
import { FAIL, indexOf, place, RUN } from "../model/places.js";
import { spoilerComingOut, spoilerGoingIn, spoilingWrite, writesIn } from "./copies.js";
import { inTurn, keyOfHistory, sideBySide, type History } from "./history.js";
import type { Level } from "./level.js";
import { TooLarge, type CarriedTest, type Explored, type Spaces } from "./spaces.js";
import { byLength, type InnerRun, type Trail } from "./trail.js";

export interface Breach {
  key: "after" | "notAfter" | "when" | "followedBy";
  history: History;
  trail: Trail;
}

/** One way in which a node can finish. */
interface Result {
  node: number;
  history: History;
  run?: InnerRun;
}

/** A run up to the start of a step, or to its end. */
interface Stretch {
  trail: Trail;
  history: History;
}

/** Every step that can be taken in a graph and every way for it to end, each by its shortest run and in that order. */
interface Reach {
  steps: Stretch[];
  ends: Stretch[];
}

const NO_RUNS: Trail["inner"] = new Map();
const MOST_WORK = 400_000;

export class Search {
  private readonly spaces: Spaces;
  /** What cannot be followed in a `when` or an `unless` is taken to come out in the rule's favour. */
  private readonly isTrusting: boolean;
  private readonly reachOf = memo((explored: Explored) => this.reach(explored));
  private readonly breaches = memo((_explored: Explored) => new Map<string, Breach | undefined>());
  private readonly spoilersOf = memo((level: Level) => ({
    goingIn: spoilerGoingIn(level),
    comingOut: spoilerComingOut(level),
  }));
  /** Whether the runs of a subgraph are searched, or what its parent knows of it is enough. */
  private readonly matters = memo(
    (level: Level): boolean =>
      level.isNamed || this.spaces.carriedTests(level).length > 0 || !!spoilingWrite(level, writesIn(level)),
  );
  private work = 0;

  constructor(spaces: Spaces, isTrusting: boolean) {
    this.spaces = spaces;
    this.isTrusting = isTrusting;
  }

  breachOf(level: Level): Breach | undefined {
    const explored = this.spaces.root(level);
    const owing = this.reachOf(explored).ends.find(({ history }) => history.owed);
    return shorter(this.breachIn(explored, {}), owing && { key: "followedBy", ...owing });
  }

  private breachIn(explored: Explored, before: History): Breach | undefined {
    const own = explored.flow.index(explored.level.node[0]![0]!)!;
    const [known, key] = [this.breaches(explored), keyOfHistory(before)];
    if (known.has(key)) return known.get(key);
    let best: Breach | undefined;
    for (const { trail, history } of this.reachOf(explored).steps) {
      if (best && byLength(best.trail, trail) <= 0) break;
      if (trail.configuration.tasks.has(own)) best = shorter(best, this.breachAt(trail, own, inTurn(before, history)));
    }
    known.set(key, best);
    return best;
  }

  /** In a step that has the rule's node, or the subgraph around it. */
  private breachAt(trail: Trail, own: number, before: History): Breach | undefined {
    const { explored, configuration } = trail;
    const { level, flow, space } = explored;
    const { name } = flow.nodes[own]!;
    const history = inTurn(before, { barred: rivalIn(explored, configuration) });
    const length = trail.length + configuration.tasks.size;
    if (names(level.node, name)) {
      const key = this.brokenKey(explored, configuration, history);
      return key && { key, history, trail: { ...trail, length } };
    }
    const inner = level.inner.get(name)!;
    const child = this.spaces.inner(inner, space.valueIn(configuration.values));
    const entering = inTurn(history, { spoiler: this.spoilersOf(inner).goingIn });
    const breaches = earlierAttempts(explored, inner, own).map((earlier, attempt): Breach | undefined => {
      const breach = this.breachIn(child, inTurn(entering, earlier));
      if (!breach) return undefined;
      const runs = new Map([[own, { trail: breach.trail, isRetried: attempt > 0 }]]);
      return { ...breach, trail: { ...trail, inner: runs, length: length - 1 + breach.trail.length } };
    });
    return breaches.reduce(shorter);
  }

  private brokenKey(explored: Explored, configuration: Configuration, history: History): Breach["key"] | undefined {
    const { rule, when, unless } = explored.level;
    if (unless && !this.mayFail(explored, configuration, unless)) return undefined;
    if (rule.after.length > 0 && !history.approved) return "after";
    if (history.barred !== undefined) return "notAfter";
    return when && this.mayFail(explored, configuration, when) ? "when" : undefined;
  }

  private mayFail({ level, space }: Explored, { values }: Configuration, predicate: Predicate): boolean {
    const valueOf: ValueOf = (name) => (level.hidden.has(name) ? undefined : space.valueIn(values)(name));
    const isTrusted = this.isTrusting && !predicate.isFollowed && mayHold(predicate.holds, valueOf);
    return !isTrusted && mayHold(predicate.fails, valueOf);
  }

  /** Dijkstra's search from the first starts, and again from each start that a run has been found to leave. */
  private reach(explored: Explored): Reach {
    const steps = new Map<string, Stretch>();
    const ends: Stretch[] = [];
    const starts = new Map<Configuration, Trail | undefined>(explored.space.first.map((start) => [start, undefined]));
    for (let done = 0; done < starts.size;) {
      const isLater = done > 0;
      const queues: [string, Stretch][][] = [];
      const add = (configuration: Configuration, history: History, previous?: Trail): void => {
        const [length, earlier] = [previous?.length ?? 0, starts.get(configuration)];
        const trail = { explored, configuration, inner: NO_RUNS, previous, length, isLater, earlier };
        const key = `${configuration.id} ${keyOfHistory(history)}`;
        if (steps.has(key) && byLength(steps.get(key)!.trail, trail) <= 0) return;
        steps.set(key, { trail, history });
        (queues[trail.length] ??= []).push([key, steps.get(key)!]);
      };
      for (const start of [...starts.keys()].slice(done)) add(start, {});
      done = starts.size;
      for (const queue of queues) {
        for (const [key, step] of queue ?? []) {
          for (const { trail, history } of steps.get(key) === step ? this.finished(step) : []) {
            const { next, finishes, restarts } = trail.ending!;
            for (const configuration of next.keys()) add(configuration, history, trail);
            for (const start of restarts) if (!starts.has(start)) starts.set(start, trail);
            if (finishes) ends.push({ trail, history });
          }
        }
      }
    }
    const inOrder = (all: Stretch[]): Stretch[] => all.sort((a, b) => byLength(a.trail, b.trail));
    return { steps: inOrder([...steps.values()]), ends: inOrder(ends) };
  }

  /** Each way in which a step can end. */
  private finished({ trail, history: before }: Stretch): Stretch[] {
    const { explored, configuration } = trail;
    return configuration.endings.flatMap((ending) =>
      this.resultsOf(explored, configuration, ending).map((results) => {
        const whole = inTurn(before, sideBySide(results.map(({ history }) => history)));
        // Only a parent asks what a run would do to an earlier history.
        const history = explored.level.outer ? whole : { ...whole, spoiler: undefined, settled: false };
        const runs = results.flatMap(({ node, run }): [number, InnerRun][] => (run ? [[node, run]] : []));
        const length = results.reduce(
          (sum, { run }) => sum + (run?.trail.explored.level.isNamed ? run.trail.length : 1),
          trail.length,
        );
        return { history, trail: { ...trail, ending, inner: runs.length > 0 ? new Map(runs) : NO_RUNS, length } };
      }),
    );
  }

  /** Each way in which the nodes of a step can have finished, for it to end in this way. */
  private resultsOf(explored: Explored, configuration: Configuration, ending: Ending): Result[][] {
    let all: Result[][] = [[]];
    for (const node of configuration.tasks.keys()) {
      const results = this.resultsOfNode(explored, configuration, ending, node);
      all = all.flatMap((others) => results.map((result) => [...others, result]));
      if ((this.work += all.length) > MOST_WORK) throw new TooLarge();
    }
    return all;
  }

  private resultsOfNode(explored: Explored, configuration: Configuration, ending: Ending, index: number): Result[] {
    const { level, flow } = explored;
    const { rule, unless } = level;
    const { name, keepWrites } = flow.nodes[index]!;
    const node = nameOf([...level.path, name]);
    const isOwn = names(level.node, name);
    const hasFailed = ending.routed.has(place(index, FAIL));
    const inner = level.inner.get(name);
    const isSearched = inner && !hasFailed && this.matters(inner);
    const move = isSearched ? undefined : ending.moves.find(({ from }) => indexOf(from) === index);
    const write = move && spoilingWrite(level, move.writes);
    const own: History = {
      spoiler: write
        ? { kind: "write", node, field: write.field, span: write.span }
        : isOwn && rule.fresh
          ? { kind: "run", node }
          : undefined,
      barred: names(level.notAfter, name) ? node : undefined,
      owed: isOwn && rule.followedBy.length > 0 && (!unless || this.mayFail(explored, configuration, unless)),
      settled: names(level.followedBy, name),
    };
    const finish: History = { approved: !hasFailed && names(level.after, name) };
    if (inner && hasFailed && keepWrites && !this.mayKeep(explored, inner, configuration, ending)) return [];
    const insides: Result[] = isSearched
      ? this.runsOf(explored, inner, configuration, ending, index)
      : [{ node: index, history: inner && hasFailed ? cutShort(inner) : {} }];
    return insides.map((one) => ({ ...one, history: inTurn(inTurn(own, one.history), finish) }));
  }

  /** The runs of a subgraph that can leave its parent with the values of an ending. */
  private runsOf(explored: Explored, inner: Level, from: Configuration, ending: Ending, index: number): Result[] {
    const { space } = explored;
    const agrees = agreesWith(explored, inner, this.spaces.carriedTests(inner), from, ending);
    const child = this.spaces.inner(inner, space.valueIn(from.values));
    const results = new Map<string, Result>();
    for (const { trail, history: within } of this.reachOf(child).ends) {
      if (++this.work > MOST_WORK) throw new TooLarge();
      if (!agrees(child.space.valueIn(trail.ending!.values))) continue;
      for (const [attempt, earlier] of earlierAttempts(explored, inner, index).entries()) {
        const spoiler = within.approved ? this.spoilersOf(inner).comingOut : undefined;
        const history = inTurn(inTurn(earlier, within), { spoiler });
        const key = keyOfHistory(history);
        if (!results.has(key)) results.set(key, { node: index, history, run: { trail, isRetried: attempt > 0 } });
      }
    }
    return [...results.values()];
  }

  /** Whether a subgraph can fail where `keepWrites` leaves its parent with the values of an ending. */
  private mayKeep(explored: Explored, inner: Level, from: Configuration, ending: Ending): boolean {
    const tests = this.spaces.carriedTests(inner).filter(({ holdsThroughout }) => holdsThroughout);
    if (tests.length === 0) return true;
    const agrees = agreesWith(explored, inner, tests, from, ending);
    const { space } = this.spaces.inner(inner, explored.space.valueIn(from.values));
    if ((this.work += space.configurations.length) > MOST_WORK) throw new TooLarge();
    return space.configurations.some(({ endings }) => endings.some(({ values }) => agrees(space.valueIn(values))));
  }
}

/** Tells whether some values in a subgraph fit those with which its parent's step ends. */
function agreesWith(
  { level, flow, space }: Explored,
  inner: Level,
  tests: readonly CarriedTest[],
  { tasks }: Configuration,
  { values }: Ending,
): (inside: ValueOf) => boolean {
  const others = [...tasks.keys()].filter((node) => flow.nodes[node]!.name !== inner.path.at(-1));
  const writes = others.flatMap((node) => flow.moves[place(node, RUN)]!).flatMap((move) => move.writes);
  const answers = tests
    .filter(({ fields }) => !writes.some(({ field }) => fields.includes(field)))
    .map(({ test }) => ({ test, outside: level.relations.answer(test, space.valueIn(values)) }))
    .filter(({ outside }) => outside !== undefined);
  return (inside) => answers.every(({ test, outside }) => inner.relations.answer(test, inside) !== !outside);
}

function shorter(a: Breach | undefined, b: Breach | undefined): Breach | undefined {
  return a && b ? (byLength(a.trail, b.trail) <= 0 ? a : b) : (a ?? b);
}

/** A `notAfter` node that shares the step of the rule's node, or whose subgraph does. */
function rivalIn({ level, flow }: Explored, { tasks }: Configuration): string | undefined {
  const [holder, inside] = level.node[0]!;
  const rival = level.notAfter.find(
    ([head, rest]) =>
      tasks.has(flow.index(head!)!) && (head !== holder || (rest === undefined && inside !== undefined)),
  );
  return rival && nameOf([...level.path, ...rival]);
}

/** Of a subgraph that fails, the machine assumes that all which the rule names in it has started. */
function cutShort({ rule, path, node, notAfter }: Level): History {
  return {
    spoiler: node.length > 0 && rule.fresh ? { kind: "run", node: nameOf(rule.node) } : undefined,
    owed: node.length > 0 && rule.followedBy.length > 0,
    barred: notAfter[0] && nameOf([...path, ...notAfter[0]]),
  };
}

function earlierAttempts({ flow }: Explored, inner: Level, node: number): History[] {
  return flow.nodes[node]!.attempts === 1 ? [{}] : [{}, cutShort(inner)];
}
