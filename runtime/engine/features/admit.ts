import type { Execution } from "../execution.js";
import type { Task } from "../frame.js";
import { byCodePoint } from "../order.js";
import { schedule } from "../step.js";

/** The triggers of each node: one for a plain node, and one for each send to an `each` node. */
type Groups = Map<string, Task[]>;

/** Settles which triggers run in the next step: limits put their `else` in a node's place, and joins wait. */
export function admit(execution: Execution): void {
  const { joins = [], limiter } = execution.machine;
  const ready: Groups = new Map();
  const waiting: Groups = new Map();

  const trigger = (triggers: readonly Task[]): void => {
    const groups: Groups = new Map();
    for (const task of triggers) add(groups, task);
    for (const [node, group] of groups) {
      if (joins.includes(node)) for (const task of group) add(waiting, task);
      else release(group);
    }
  };
  const release = (group: Task[]): void => {
    const next = limiter ? limiter.pass(execution, group[0]!, group.length) : group[0];
    if (next === group[0]) for (const task of group) add(ready, task);
    else if (next) trigger([next]);
  };

  trigger(execution.frame.triggers);
  while (waiting.size > 0) {
    const candidates = joins.filter((join) => waiting.has(join));
    const isFree = (join: string): boolean =>
      !execution.machine.step(join, "join")!.some((node) => ready.has(node) || waiting.has(node));
    const join = candidates.find(isFree) ?? (ready.size === 0 ? candidates[0] : undefined);
    if (join === undefined) break;
    const group = waiting.get(join)!;
    waiting.delete(join);
    release(group);
  }

  const tasks = [...ready.values()].flat();
  const plain = tasks.filter((task) => !task.sent).sort((a, b) => byCodePoint(a.node, b.node));
  const held = execution.frame.triggers;
  const sends = plain.length < tasks.length ? held.filter((task) => task.sent && ready.has(task.node)) : [];
  const heldSends = held.filter((task) => task.sent && waiting.has(task.node));
  const heldPlain = [...waiting.values()].flat().filter((task) => !task.sent);
  schedule(execution, plain.concat(sends), heldPlain.concat(heldSends));
}

function add(groups: Groups, task: Task): void {
  const group = groups.get(task.node);
  if (!group) groups.set(task.node, [task]);
  else if (task.sent) group.push(task);
  else if (task.cause && !group[0]!.cause) group[0] = { ...group[0]!, cause: task.cause };
}
