// An approval does not outlive a change of the `unchanged` fields, by an edit or by a migration.
import { overwrite } from "../dsl/commands.js";
import { apply } from "../engine/commit.js";
import type { Execution } from "../engine/execution.js";
import type { Frame, Task } from "../engine/frame.js";
import { pick } from "../engine/input.js";
import type { Machine, Values } from "../engine/machine.js";
import type { RuleRecord } from "../engine/rule-memory.js";
import { fingerprintOf, writes } from "./fields.js";
import { present } from "./history.js";
import { keep, recordsOf } from "./memory.js";
import { hasAnswer, keptQuestionOf } from "./questions.js";
import { revoke, voiding, type AskersOf } from "./revoke.js";
import { names, watchesOf, type Watch } from "./watches.js";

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
 * about what will be used. Gives the frames of those subgraphs. `update` is the part of the `edit` that has reached this frame.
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
  const askersOf: AskersOf = (_, at) => (isHit[at] ? isApprover(watches[at]!) : undefined);
  keep(frame, revoke(frame, recordsOf(machine, frame), "edit", askersOf));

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
