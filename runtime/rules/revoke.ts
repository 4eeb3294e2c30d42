// Takes approvals away, and withdraws the questions that would give them.
import type { Frame, Task } from "../engine/frame.js";
import type { History, Revocation, RuleRecord } from "../engine/rule-memory.js";
import { present } from "./history.js";
import { UNSEEN } from "./memory.js";
import { askingAgain, hasKeptAnswer, keptQuestionOf } from "./questions.js";

/** The first cause that is given for a node stays. */
export function voiding(record: RuleRecord, tasks: readonly Task[], cause: Revocation): RuleRecord {
  const voided = new Map([...tasks.map(({ node }) => [node, cause] as const), ...(record.voided ?? [])]);
  return voided.size > 0 ? { ...record, voided: [...voided] } : record;
}

/** Tells the tasks of the step that must ask again. It gives nothing for a record that keeps its approvals. */
export type AskersOf = (record: RuleRecord, at: number) => ((task: Task) => boolean) | undefined;

/** Takes from some records the approval that stands, and any that a finished task brings. Questions are withdrawn. */
export function revoke(
  frame: Frame,
  records: readonly RuleRecord[],
  cause: Revocation,
  askersOf: AskersOf,
): RuleRecord[] {
  const done = frame.tasks.filter(({ status }) => status === "done");
  const asking = new Set<Task>();
  const revoked = records.map((record, at) => {
    const mustAsk = askersOf(record, at);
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
