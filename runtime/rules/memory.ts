// Keeps a frame's records: one for each rule that names a node of its graph.
import { updatesOf } from "../engine/commit.js";
import type { Execution } from "../engine/execution.js";
import type { Frame, Task } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import type { History, RuleRecord } from "../engine/rule-memory.js";
import { fingerprintOf, writes } from "./fields.js";
import { inTurn, present, sideBySide } from "./history.js";
import { isEdited } from "./questions.js";
import { currentKey, currentName, names, watchesOf, type Path, type Watch } from "./watches.js";

/** The hash of fields whose values are not known. */
export const UNSEEN = -1;

/** The records that are known to be those of their machine's rules, in that order. */
const fitted = new WeakSet<RuleRecord[]>();

export function keep(frame: Frame, records: RuleRecord[], steps = frame.rules!.steps): RuleRecord[] {
  fitted.add(records);
  frame.rules = { steps, records };
  return records;
}

function finishedSteps({ step, tasks }: Frame): number {
  return step - Number(tasks.length > 0);
}

/** A frame's records, in the order of `watchesOf`. `steps` is how many steps they must cover. */
export function recordsOf(machine: Machine, frame: Frame, steps = finishedSteps(frame)): RuleRecord[] {
  // A build without rules leaves them behind as it goes on.
  const saved = frame.rules?.steps === steps ? frame.rules.records : [];
  if (fitted.has(saved)) return saved;
  const records = watchesOf(machine).map((watch): RuleRecord => {
    const found = savedFor(watch, saved) ?? guess(watch, frame);
    const fresh = watch.rule.fresh && watch.after.flatMap((path) => (path.length === 1 ? path : []));
    const voided = found.voided?.map(([node, cause]): [string, typeof cause] => [currentName(machine, node), cause]);
    return present<RuleRecord>({ ...found, rule: watch.key, depth: watch.depth, fresh, voided });
  });
  return keep(frame, records, steps);
}

export function savedFor({ home, key, depth }: Watch, saved: readonly RuleRecord[]): RuleRecord | undefined {
  const near = saved.filter((one) => one.depth === depth);
  return near.find(({ rule }) => rule === key) ?? near.find(({ rule }) => currentKey(home, rule) === key);
}

/** For a run from before the rule, only its counts of visits say what has happened. They prove no approval. */
function guess(watch: Watch, { counts, tasks }: Frame): Pick<RuleRecord, "past" | "seen" | "voided"> {
  const visits = ([head]: Path): number =>
    (counts.get(head!)?.visits ?? 0) - tasks.filter(({ node }) => node === head).length;
  const sum = (paths: readonly Path[]): number => paths.reduce((total, path) => total + visits(path), 0);
  const followers = watch.followedBy.filter(({ length }) => length === 1);
  const past = present<History>({
    spoilt: sum(watch.after) > 0 && "unknown",
    barred: watch.notAfter.find((path) => visits(path) > 0)?.join("/"),
    owed: watch.rule.followedBy !== undefined && sum(watch.node) > sum(followers),
    settled: sum(followers) > 0,
  });
  if (!watch.rule.unchanged?.length) return { past };
  // The state may have been edited since they finished. A question does say whether it has been.
  const done = new Set(tasks.filter(({ status }) => status === "done").map(({ node }) => node));
  const voided = [...done].map((node): [string, "unknown"] => [node, "unknown"]);
  const isOutdated = tasks.some((task) => names(watch.after, task.node) && isEdited(task));
  return { past, ...(voided.length > 0 && { voided }), ...(isOutdated && { seen: UNSEEN }) };
}

/** Of a subgraph that has not got to its end, the worst is assumed: all that a rule names in it has started. */
function cutShort({ rule, node, notAfter }: Watch): History {
  return present<History>({
    ran: node.length > 0 && rule.fresh,
    owed: node.length > 0 && rule.followedBy !== undefined,
    barred: notAfter[0]?.join("/"),
  });
}

/** Starts the records of a run. A subgraph that is started again, as by `retry`, does not undo its earlier attempt. */
export function begin({ machine, frame, caller }: Execution): void {
  const watches = watchesOf(machine);
  const isAgain = caller?.task!.rules !== undefined;
  const records = recordsOf(machine, frame).map((record, at) =>
    isAgain && record.depth > 0 ? { ...record, past: cutShort(watches[at]!) } : record,
  );
  keep(frame, records);
}

/** Leaves word on the task around a subgraph that an attempt is under way. */
export function markAttempt({ machine, caller }: Execution): void {
  if (watchesOf(machine).some(({ outer }) => outer)) caller!.task!.rules = [];
}

/** Hands what a subgraph has done to the task around it. */
export function end({ machine, frame, caller }: Execution): void {
  const records = recordsOf(machine, frame).filter(({ depth }) => depth > 0);
  if (records.length > 0) caller!.task!.rules = records;
}

/** Adds the step that has just been committed, whose tasks are now the frame's exits. */
export function addStep(execution: Execution): void {
  const { machine, frame } = execution;
  const before = recordsOf(machine, frame, frame.step - 1);
  const byNode = new Map<string, Task[]>();
  for (const task of frame.exits) if (!byNode.get(task.node)?.push(task)) byNode.set(task.node, [task]);
  const records = watchesOf(machine).map((watch, at): RuleRecord => {
    const { rule, depth, past, fresh } = before[at]!;
    const step = sideBySide([...byNode.values()].map((tasks) => historyOf(execution, watch, before[at]!, tasks)));
    return present<RuleRecord>({ rule, depth, past: inTurn(past, step), fresh });
  });
  keep(frame, records, frame.step);
}

/** What the tasks of one node have done. A fan-out is one run of its node, which has finished only if no task has failed. */
function historyOf(execution: Execution, watch: Watch, record: RuleRecord, tasks: readonly Task[]): History {
  const { rule, shared } = watch;
  const { node, rules: handedBack = [] } = tasks[0]!;
  const hasFailed = tasks.some(({ failure }) => failure);
  const isOwn = names(watch.node, node);
  const inner = watch.inner.get(node);
  const inside = inner && !hasFailed ? savedFor(inner, handedBack)?.past : undefined;
  const updates = tasks.flatMap(updatesOf);
  const wrote = rule.unchanged?.find(
    (field) => shared.includes(field) && updates.some((update) => writes(execution.machine, update, field)),
  );

  let history = present<History>({
    ran: isOwn && rule.fresh,
    owed: isOwn && rule.followedBy !== undefined && record.started !== "waived",
    barred: names(watch.notAfter, node) && node,
    settled: names(watch.followedBy, node),
    wrote: !inside && wrote,
  });
  if (inner) {
    const within = inside ?? cutShort(inner);
    history = inTurn(history, { ...within, ...(within.barred && { barred: `${node}/${within.barred}` }) });
  }
  if (!hasFailed && names(watch.after, node)) {
    // A node beside it may have changed a field in place.
    const seen = wrote === undefined && tasks.length < execution.frame.exits.length ? record.seen : undefined;
    history = inTurn(history, { finished: true, approved: seen ?? fingerprintOf(execution, watch) });
  }
  const [, cause] = record.voided?.find(([name]) => name === node) ?? [];
  return cause && history.approved !== undefined
    ? present<History>({ ...history, approved: undefined, spoilt: cause })
    : history;
}
