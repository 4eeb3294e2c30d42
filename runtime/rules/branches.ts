// The approval of a `fresh` rule is used once, on whichever branch.
import type { Frame } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import type { RunProgress } from "../engine/rule-memory.js";
import { recordsOf, savedFor } from "./memory.js";
import { hasAnswer, hasOpenQuestion } from "./questions.js";
import { revoke, type AskersOf } from "./revoke.js";
import { currentName, watchesOf, type Watch } from "./watches.js";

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
  const askersOf: AskersOf = ({ fresh, rule, answered, depth: own }) => {
    if (!fresh || (own === depth && unusedKeys.includes(rule))) return undefined;
    // One that waits on its first question has yet to get any of its approval.
    return (task) => fresh.includes(task.node) && (answered ?? (hasAnswer(task) || !hasOpenQuestion(task)));
  };
  if (saved) frame.rules = { ...frame.rules!, records: revoke(frame, saved, "branch", askersOf) };
  for (const { node, children = [] } of frame.tasks)
    for (const child of children) {
      if (child.call) branched(undefined, child, []);
      else branched(machine?.subgraphs?.[node], child, unusedKeys, depth + 1);
    }
}
