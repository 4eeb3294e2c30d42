// Looks for a run that breaks a rule: a breadth-first search through the configurations, with the rule's history beside each.
// A subgraph is searched in turn, from the values that it is entered with.
import { memo } from "../../graph/collections.js";
import { nameOf, names, type Predicate } from "../../graph/rules.js";
import { answer, mayHold, type ValueOf } from "../model/abstract.js";
import type { Configuration, Ending } from "../model/explore.js";
import { FAIL, indexOf, place, RUN } from "../model/flow.js";
import { inTurn, keyOfHistory, sideBySide, type History } from "./history.js";
import type { Level } from "./level.js";
import { spoilingWrite, TooLarge, writesThrough, type Explored, type Spaces } from "./spaces.js";

/** A run so far, from its last step backwards. */
export interface Trail {
  explored: Explored;
  configuration: Configuration;
  /** Absent on the step that breaks the rule. */
  ending?: Ending;
  /** The runs of the subgraphs in this step. */
  inner: Trail[];
  /** Its subgraph is started again after a failure. */
  isRetried?: boolean;
  previous: Trail | undefined;
}

export interface Breach {
  key: "after" | "notAfter" | "when" | "followedBy";
  history: History;
  trail: Trail;
}

/** One way in which a node can finish. For a subgraph, `left` gives its variables at the end. */
interface Result {
  history: History;
  trail?: Trail;
  left?: ValueOf;
}

/** Every step that can be taken in a graph, in the order of a breadth-first search, and every way for it to end. */
interface Reach {
  steps: { trail: Trail; history: History }[];
  ends: Required<Result>[];
}

const MOST_WORK = 400_000;

export class Search {
  private readonly spaces: Spaces;
  /** What cannot be followed in a `when` or an `unless` is taken to come out in the rule's favour. */
  private readonly isTrusting: boolean;
  private readonly reachOf = memo((explored: Explored) => this.reach(explored));
  private readonly searched = memo((_explored: Explored) => new Set<string>());
  private work = 0;

  constructor(spaces: Spaces, isTrusting: boolean) {
    this.spaces = spaces;
    this.isTrusting = isTrusting;
  }

  breachOf(level: Level): Breach | undefined {
    const explored = this.spaces.root(level);
    const owing = this.reachOf(explored).ends.find(({ history }) => history.owed);
    return this.breachIn(explored, {}) ?? (owing && { key: "followedBy", ...owing });
  }

  private breachIn(explored: Explored, before: History): Breach | undefined {
    const { level, flow, space } = explored;
    const [holder] = level.node[0]!;
    const own = flow.index(holder!)!;
    const searched = this.searched(explored);
    if (searched.size === searched.add(keyOfHistory(before)).size) return undefined;
    for (const { trail, history: since } of this.reachOf(explored).steps) {
      const { tasks, values } = trail.configuration;
      if (!tasks.has(own)) continue;
      const history = inTurn(inTurn(before, since), { barred: rivalIn(explored, trail.configuration) });
      const inner = level.inner.get(holder!);
      if (!inner || names(level.node, holder!)) {
        const key = this.brokenKey(explored, trail.configuration, history);
        if (key) return { key, history, trail };
        continue;
      }
      const child = this.spaces.inner(level, inner, space.valueIn(values));
      for (const [attempt, earlier] of earlierAttempts(explored, inner, own).entries()) {
        const breach = this.breachIn(child, inTurn(history, earlier));
        if (breach) return { ...breach, trail: { ...trail, inner: [breach.trail], isRetried: attempt > 0 } };
      }
    }
    return undefined;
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

  /** The first runs of a thread come before the later ones. */
  private reach(explored: Explored): Reach {
    const { space, level } = explored;
    const { steps, ends }: Reach = { steps: [], ends: [] };
    const seen = new Set<string>();
    const add = (configuration: Configuration, history: History, previous: Trail | undefined): void => {
      if (seen.size < seen.add(`${configuration.id} ${keyOfHistory(history)}`).size)
        steps.push({ history, trail: { explored, configuration, inner: [], previous } });
    };
    let next = 0;
    for (const starts of [space.first, space.configurations.filter(({ isStart }) => isStart)]) {
      for (const start of starts) add(start, {}, undefined);
      for (; next < steps.length; next++) {
        const step = steps[next]!;
        for (const ending of step.trail.configuration.endings) {
          for (const results of this.resultsOf(explored, step.trail.configuration, ending)) {
            const whole = inTurn(step.history, sideBySide(results.map(({ history }) => history)));
            // Only a parent asks what a run would do to an earlier history.
            const history = level.path.length > 0 ? whole : { ...whole, spoiler: undefined, settled: false };
            const trail = { ...step.trail, ending, inner: results.flatMap((one) => one.trail ?? []) };
            for (const configuration of ending.next.keys()) add(configuration, history, trail);
            if (ending.finishes) ends.push({ history, trail, left: space.valueIn(ending.values) });
          }
        }
      }
    }
    return { steps, ends };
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
    const { name } = flow.nodes[index]!;
    const node = nameOf([...level.path, name]);
    const isOwn = names(level.node, name);
    const hasFailed = ending.routed.has(place(index, FAIL));
    const inner = level.inner.get(name);
    const isEntered = inner && (inner.isNamed || this.spaces.carriedTests(level)(inner).length > 0);
    const move = inner?.isNamed && !hasFailed ? undefined : ending.moves.find(({ from }) => indexOf(from) === index);
    const write = move && spoilingWrite(level, move);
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
    const insides: Result[] = !isEntered
      ? [{ history: {} }]
      : hasFailed
        ? [{ history: cutShort(inner) }]
        : this.runsOf(explored, inner, configuration, ending, index);
    return insides.map((one) => ({ ...one, history: inTurn(inTurn(own, one.history), finish) }));
  }

  /** The runs of a subgraph that can leave its parent with the values of an ending. */
  private runsOf(explored: Explored, inner: Level, from: Configuration, ending: Ending, index: number): Result[] {
    const { level, flow, space } = explored;
    const others = [...from.tasks.keys()].flatMap((node) => (node === index ? [] : flow.moves[place(node, RUN)]!));
    const tests = this.spaces
      .carriedTests(level)(inner)
      .filter(({ owner }) => !others.some(({ writes }) => writes.some(({ field }) => field === owner)))
      .map(({ test }) => ({ test, outside: answer(test, space.valueIn(ending.values)) }));
    const results = new Map<string, Result>();
    for (const end of this.reachOf(this.spaces.inner(level, inner, space.valueIn(from.values))).ends) {
      if (++this.work > MOST_WORK) throw new TooLarge();
      if (tests.some(({ test, outside }) => outside !== undefined && answer(test, end.left) === !outside)) continue;
      for (const earlier of earlierAttempts(explored, inner, index)) {
        const history = handedBack(level, inner, inTurn(earlier, end.history));
        if (!results.has(keyOfHistory(history))) results.set(keyOfHistory(history), { ...end, history });
      }
    }
    return [...results.values()];
  }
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

/** An approval of a subgraph's own copy of a field is none of what its parent holds. */
function handedBack(outer: Level, inner: Level, history: History): History {
  const writes = history.approved ? inner.flow.liveMoves().flatMap((move) => move.writes) : [];
  const write = spoilingWrite(inner, { writes: writes.filter(({ field }) => !writesThrough(outer, inner, field)) });
  if (!write) return history;
  const spoiler = { kind: "copy", node: nameOf(inner.path), field: write.field, span: write.span } as const;
  return inTurn(history, { spoiler });
}
