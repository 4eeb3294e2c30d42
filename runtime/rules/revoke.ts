// An approval does not outlive a change of what it was for, nor its use on another branch.
import { overwrite } from "../dsl/commands.js";
import { apply } from "../engine/commit.js";
import type { Execution } from "../engine/execution.js";
import type { Frame, Task } from "../engine/frame.js";
import { pick } from "../engine/input.js";
import type { Machine, Values } from "../engine/machine.js";
import type { History, Revocation, RuleRecord, RunProgress } from "../engine/rule-memory.js";
import { fingerprintOf, writes } from "./fields.js";
import { present } from "./history.js";
import { keep, recordsOf, savedFor, UNSEEN } from "./memory.js";
import { askingAgain, hasAnswer, hasKeptAnswer, hasOpenQuestion, keptQuestionOf } from "./questions.js";
import { currentName, names, watchesOf, type Watch } from "./watches.js";

/** The first cause that is given for a node stays. */
function voiding(record: RuleRecord, tasks: readonly Task[], cause: Revocation): RuleRecord {
  const voided = new Map([...tasks.map(({ node }) => [node, cause] as const), ...(record.voided ?? [])]);
  return voided.size > 0 ? { ...record, voided: [...voided] } : record;
}

/** For each record that loses its approvals, the nodes of the step that must ask again. */
type Losers = (record: RuleRecord, at: number) => ((task: Task) => boolean) | undefined;

/** Takes from some records the approval that stands, and any that a finished task brings. Questions are withdrawn. */
function revoke(frame: Frame, records: readonly RuleRecord[], cause: Revocation, losers: Losers): RuleRecord[] {
  const done = frame.tasks.filter(({ status }) => status === "done");
  const asking = new Set<Task>();
  const revoked = records.map((record, at) => {
    const mustAsk = losers(record, at);
    if (!mustAsk) return record;
    const askers = frame.tasks.filter((task) => task.status !== "done" && mustAsk(task));
    for (const task of askers) asking.add(task);
    // An `each` node sees only its payload, which was made before the change.
    const sent = askers.filter((task) => task.sent && cause !== "branch");
    const { past } = record;
    return present<RuleRecord>({
      ...voiding(voiding(record, [...done, ...askers.filter(hasKeptAnswer)], cause), sent, "outdated"),
      past: past.approved === undefined ? past : present<History>({ ...past, approved: undefined, spoilt: cause }),
      answered: undefined,
    });
  });
  if (asking.size === 0) return revoked;
  frame.tasks = frame.tasks.map((task) => (asking.has(task) ? askingAgain(task) : task));
  const questions = [...asking].flatMap((task) => keptQuestionOf(task) ?? []);
  return revoked.map((record) => {
    const added = questions.map((question) => [question, record.seen ?? UNSEEN] as const);
    return added.length > 0 ? { ...record, withdrawn: [...new Map([...added, ...(record.withdrawn ?? [])])] } : record;
  });
}

function isApprover({ after }: Watch): (task: Task) => boolean {
  return ({ node }) => names(after, node);
}

/**
 * Notes what the `after` nodes of a step see, each time that it starts. If that has changed with no edit, as by a migration,
 * they ask again. An answer does not count if its question is the very one that was withdrawn for other values.
 */
export function watchApprovers(execution: Execution): void {
  const { machine, frame } = execution;
  const watches = watchesOf(machine);
  const seenNow = watches.map((watch) =>
    frame.tasks.some(isApprover(watch)) ? fingerprintOf(execution, watch) : undefined,
  );
  if (seenNow.every((seen) => seen === undefined)) return;
  const records = revoke(frame, recordsOf(machine, frame), "change", ({ seen }, at) =>
    seen === undefined || seen === seenNow[at] ? undefined : isApprover(watches[at]!),
  ).map((record, at) => {
    const [watch, seen] = [watches[at]!, seenNow[at]];
    const answered = frame.tasks.filter(isApprover(watch)).filter(hasAnswer);
    const withdrawn = new Map(watch.rule.unchanged?.length ? record.withdrawn : []);
    const outdated = answered.filter((task) => (withdrawn.get(keptQuestionOf(task) ?? NaN) ?? seen) !== seen);
    return present<RuleRecord>({
      ...voiding(record, outdated, "outdated"),
      seen,
      answered: record.answered ?? answered.length > 0,
    });
  });
  keep(frame, records);
}

/**
 * Follows an `updateState`. A subgraph whose nodes a rule names gets the edit of an `unchanged` field too, so that it asks
 * about what will be used. Gives the frames of those subgraphs.
 */
export function edited(machine: Machine, frame: Frame, update: Values, edit = update, depth = 0): Frame[] {
  const watches = watchesOf(machine);
  const isHit = watches.map((watch) =>
    watch.rule.unchanged?.some((field) =>
      watch.depth === depth
        ? writes(watch.home, edit, field)
        : watch.shared.includes(field) && writes(machine, update, field),
    ),
  );
  if (!isHit.includes(true)) return [];
  const losers: Losers = (_, at) => (isHit[at] ? isApprover(watches[at]!) : undefined);
  keep(frame, revoke(frame, recordsOf(machine, frame), "edit", losers));

  return frame.tasks.flatMap(({ node, status, children }) => {
    const inner = watches.flatMap((watch, at) => (isHit[at] && watch.inner.get(node)) || []);
    const child = children?.find(({ call }) => !call);
    if (status === "done" || !child || inner.length === 0) return [];
    const subgraph = machine.subgraphs![node]!;
    const fields = inner.flatMap(({ rule, shared }) => rule.unchanged!.filter((field) => shared.includes(field)));
    const copy = pick(pick(update, fields), subgraph.input);
    apply(subgraph, child.state, copy);
    // What the subgraph wrote earlier must not undo the edit when it is handed back.
    for (const field of Object.keys(copy))
      if (child.updates!.some((one) => writes(subgraph, one, field)))
        child.updates!.push({ [field]: overwrite(child.state[field]) });
    return [child, ...edited(subgraph, child, copy, edit, depth + 1)];
  });
}

/** A build without the rule has left only its counts of visits to go by. */
export function unused(root: Machine, { rules, steps, visited }: RunProgress): string[] {
  const isUnused = (watch: Watch): boolean => {
    const record = rules?.steps === steps ? savedFor(watch, rules.records) : undefined;
    return record ? !record.started : !visited.some((node) => currentName(root, node) === watch.node[0]![0]);
  };
  return watchesOf(root).flatMap((watch) => (watch.rule.fresh && isUnused(watch) ? watch.key : []));
}

/**
 * Takes from an earlier checkpoint the approvals that a `fresh` rule's node may have used since. Only those of the
 * outermost graph can be known to be unused. The graph of a `run.call` is not known here, so its records speak for it.
 */
export function branched(machine: Machine | undefined, frame: Frame, unusedKeys: readonly string[], depth = 0): void {
  const saved = machine && watchesOf(machine).length > 0 ? recordsOf(machine, frame) : frame.rules?.records;
  const losers: Losers = ({ fresh, rule, answered, depth: own }) => {
    if (!fresh || (own === depth && unusedKeys.includes(rule))) return undefined;
    // One that waits on its first question has yet to get any of its approval.
    return (task) => fresh.includes(task.node) && (answered ?? (hasAnswer(task) || !hasOpenQuestion(task)));
  };
  if (saved) frame.rules = { ...frame.rules!, records: revoke(frame, saved, "branch", losers) };
  for (const { node, children = [] } of frame.tasks)
    for (const child of children) {
      if (child.call) branched(undefined, child, []);
      else branched(machine?.subgraphs?.[node], child, unusedKeys, depth + 1);
    }
}
