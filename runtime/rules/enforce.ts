// Fails a call before a node runs against its rule, and before a run ends that still owes a node.
import { messageOf, show } from "../dsl/errors.js";
import type { Execution } from "../engine/execution.js";
import type { Frame } from "../engine/frame.js";
import type { History, RuleRecord } from "../engine/rule-memory.js";
import { isPromise } from "../engine/routes.js";
import { fingerprintOf, stateFor } from "./fields.js";
import { inTurn, present } from "./history.js";
import { keep, recordsOf } from "./memory.js";
import { names, watchesOf, type Watch } from "./watches.js";

/** Ends the whole call, so that no `catch` around a `run.call` can go on as if the rule had been kept. */
function fail(execution: Execution, watch: Watch, problem: string, details?: { cause: unknown }): never {
  let home = execution;
  for (let depth = watch.depth; depth > 0; depth--) home = home.parent!;
  const error = home.error("rule", watch.name, problem, details);
  for (let around: Execution | undefined = execution; around; around = around.parent) around.stop(error);
  throw error;
}

function anyOf(nodes: string | readonly string[] = []): string {
  return [nodes].flat().map(show).join(" or ");
}

/** Checks the step that is about to run, and notes what starts in it. Gives whether that must be saved first. */
export function checkStep(execution: Execution): boolean {
  const { machine, frame } = execution;
  const watches = watchesOf(machine);
  const nodes = new Set(frame.tasks.map(({ node }) => node));
  const starting = new Set(frame.tasks.flatMap(({ node, status }) => (status === "pending" ? node : [])));
  const before = recordsOf(machine, frame);
  const records = before.map((record, at): RuleRecord => {
    const watch = watches[at]!;
    const [holder, inside] = watch.node[0] ?? [];
    if (holder === undefined || !starting.has(holder)) return record;
    const rival = watch.notAfter.find(
      ([head, rest]) => nodes.has(head!) && (head !== holder || (rest === undefined && inside !== undefined)),
    );
    const noted = present<RuleRecord>({ ...record, rival: rival?.join("/") });
    const isWaived = names(watch.node, holder) && !checkRule(execution, watch, noted);
    return { ...noted, started: isWaived && record.started !== "bound" ? "waived" : "bound" };
  });
  keep(frame, records);
  return watches.some(
    ({ rule }, at) => records[at]!.started !== before[at]!.started && (rule.fresh || rule.followedBy !== undefined),
  );
}

/** All that has happened in the run so far, from the graph that has the rule down to this one. */
function historyAt(execution: Execution, { outer }: Watch, { past, rival }: RuleRecord): History {
  const own = rival === undefined ? past : { ...past, barred: past.barred ?? rival };
  if (!outer) return own;
  const { machine, frame } = execution.parent!;
  const around = historyAt(execution.parent!, outer, recordsOf(machine, frame)[watchesOf(machine).indexOf(outer)]!);
  return inTurn(around, own);
}

/** Throws if the rule is broken. Gives whether it applies. */
function checkRule(execution: Execution, watch: Watch, record: RuleRecord): boolean {
  const { rule } = watch;
  const refuse = (problem: string, details?: { cause: unknown }): never =>
    fail(execution, watch, `may not run: ${problem}`, details);
  const holds = (key: "when" | "unless"): boolean => {
    let result: unknown;
    try {
      result = rule[key]!(stateFor(execution, watch));
    } catch (cause) {
      refuse(`the \`${key}\` of its rule threw: ${messageOf(cause)}`, { cause });
    }
    if (!isPromise(result)) return Boolean(result);
    result.then(undefined, () => {});
    return refuse(`the \`${key}\` of its rule returned a promise, and must be synchronous`);
  };
  if (rule.unless && holds("unless")) return false;
  const history = historyAt(execution, watch, record);
  if (rule.after !== undefined) {
    if (history.approved === undefined) refuse(whyUnapproved(history, anyOf(rule.after)));
    if (history.approved !== fingerprintOf(execution, watch))
      refuse(`${anyOf(rule.unchanged)} has changed since ${anyOf(rule.after)} finished`);
  }
  if (history.barred !== undefined) refuse(`${show(history.barred)} has started in this run, or may have`);
  if (rule.when && !holds("when")) refuse("the `when` of its rule is false");
  return true;
}

function whyUnapproved({ finished, spoilt, wrote }: History, after: string): string {
  if (spoilt === "unknown") return `the thread was saved before its rule, so nothing shows that ${after} has finished`;
  if (!finished) return `${after} has not finished in this run`;
  if (spoilt === "run") return `${after} has not finished since it last ran`;
  if (spoilt === "branch") return `it has started on another branch since ${after} finished`;
  if (spoilt === "edit") return `updateState has written an \`unchanged\` field since ${after} finished`;
  if (spoilt === "change") return `an \`unchanged\` field has changed since ${after} saw it`;
  if (spoilt === "outdated")
    return `an \`unchanged\` field has changed, and ${after} still went by its payload or a finished run.once`;
  return `${show(wrote)} has been written since ${after} finished, or beside it`;
}

/** A run that may not end gets back the `work` that has led to its end, so that its thread has failed and is not done. */
export function checkEnd(execution: Execution, work: Partial<Pick<Frame, "exits" | "triggers">>): void {
  const { machine, frame } = execution;
  const records = recordsOf(machine, frame);
  const watch = watchesOf(machine).find(({ depth }, at) => depth === 0 && records[at]!.past.owed);
  if (!watch) return;
  Object.assign(frame, work);
  fail(execution, watch, `must be followed by ${anyOf(watch.rule.followedBy)}, and the run would end without that`);
}
