// An approval does not outlive an edit of what it was for, nor its use on another branch.
import { overwrite } from "../dsl/commands.js";
import { apply } from "../engine/commit.js";
import { questionsOf, type Frame, type Task } from "../engine/frame.js";
import { pick } from "../engine/input.js";
import type { Machine, Values } from "../engine/machine.js";
import type { History, RuleRecord } from "../engine/rule-memory.js";
import { present } from "./history.js";
import { keep, recordsOf, writes } from "./memory.js";
import { names, nodeOf, watchesOf } from "./watches.js";

/** `askers` are the unfinished tasks of `after` nodes that must ask again. */
function revoked(record: RuleRecord, frame: Frame, askers: readonly Task[], cause: "edit" | "branch"): RuleRecord {
  const { past } = record;
  const done = frame.tasks.filter(({ status }) => status === "done");
  const late = [...done, ...askers.filter((task) => !forgetAnswers(task))];
  const voided = new Map([...(record.voided ?? []), ...late.map(({ node }) => [node, cause] as const)]);
  return {
    ...record,
    past: past.approved === undefined ? past : present<History>({ ...past, approved: undefined, spoilt: cause }),
    ...(voided.size > 0 && { voided: [...voided] }),
  };
}

/**
 * Makes a task ask all its questions again, under new ids. Its subgraph starts afresh, and so does each `run.call` that has
 * asked. Gives false if an answer has gone into work that is kept: a finished `run.once` or tool call.
 */
function forgetAnswers(task: Task): boolean {
  const { status, answers = [], children = [] } = task;
  const hasAsked = (child: Frame): boolean => child.call?.hasAsked ?? questionsOf(child).length > 0;
  if (status === "done") return answers.length === 0 && !children.some(hasAsked);
  if (status === "pending" && answers.length + children.length === 0) return true;
  const parts = children.filter(({ inline }) => inline).flatMap(({ tasks }) => tasks.map(forgetAnswers));
  Object.assign(task, { status: "pending", question: undefined, asked: undefined, answers: [] });
  task.children = children.filter((child) => child.inline || (child.call && (child.call.retired || !hasAsked(child))));
  const isKept = task.children.some((child) => !child.inline && hasAsked(child)) || answers.some((one) => one.retired);
  return !isKept && !parts.includes(false);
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
  const unfinished = frame.tasks.filter(({ status }) => status !== "done");
  const records = recordsOf(machine, frame).map((record, at) => {
    const askers = unfinished.filter(({ node }) => names(watches[at]!.after, node));
    return isHit[at] ? revoked(record, frame, askers, "edit") : record;
  });
  keep(frame, records);

  return unfinished.flatMap(({ node, children }) => {
    const inner = watches.flatMap((watch, at) => (isHit[at] && watch.inner.get(node)) || []);
    const child = children?.find(({ call }) => !call);
    if (!child || inner.length === 0) return [];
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

/**
 * Takes from an earlier checkpoint the approvals that a `fresh` rule's node has used since. `started` has the keys of the
 * rules whose node has started there or later, if that is known. It is not for a rule of a subgraph or of a `run.call`.
 */
export function branched(root: Machine, top: Frame, started: readonly string[] | undefined): void {
  const nodes = started && new Set(started.map((key) => nodeOf(root, key)));
  const visit = (frame: Frame, depth: number): void => {
    if (frame.rules) {
      const records = frame.rules.records.map((record) => {
        const isUnused = nodes && record.depth === depth && !nodes.has(nodeOf(root, record.rule));
        if (!record.fresh || isUnused) return record;
        // One that waits on a question has yet to get its approval.
        const askers = frame.tasks.filter(({ node, status }) => status === "pending" && record.fresh!.includes(node));
        return revoked(record, frame, askers, "branch");
      });
      frame.rules = { ...frame.rules, records };
    }
    for (const child of frame.tasks.flatMap(({ children }) => children ?? []))
      visit(child, child.call ? NaN : depth + 1);
  };
  visit(top, 0);
}
