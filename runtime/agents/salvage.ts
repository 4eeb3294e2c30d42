// New input drops what a run has pending. A tool call that has finished has had its effect, so its result and its writes stay.
import { apply, updatesOf } from "../engine/commit.js";
import type { Frame, Task } from "../engine/frame.js";
import { pick } from "../engine/input.js";
import type { Machine, Values } from "../engine/machine.js";
import { asRun, isEditOf } from "./edited-calls.js";
import type { MessageFormat } from "./library.js";
import { historiesOf } from "./messages.js";
import { lastReplyIn, openTurnAt } from "./open-calls.js";

/** `frame` has its state fitted to the machine, and its tasks as they were saved. */
export function salvageCalls<M>(format: MessageFormat<M>, machine: Machine, frame: Frame): Values {
  let { state } = frame;
  for (const update of finishedIn(format, machine, frame)) {
    for (const [field, write] of Object.entries(update)) {
      const next = { ...state };
      try {
        apply(machine, next, { [field]: write });
        state = next;
      } catch {
        // A write that its reducer refuses would have failed its step, and must not shut the thread to new input.
      }
    }
  }
  return state;
}

/** The updates of a frame's finished tool calls, to the fields that are still as they were. */
function finishedIn<M>(format: MessageFormat<M>, machine: Machine, { tasks, state, layout }: Frame): Values[] {
  const fitting = layout!.fields.flatMap(([name, kind]) => (kind === machine.fields[name] ? name : []));
  return tasks
    .flatMap((task) => [...ofParts(format, machine, state, task), ...ofSubgraph(format, machine, task)])
    .map((update) => pick(update, fitting));
}

function ofParts<M>(format: MessageFormat<M>, machine: Machine, state: Values, task: Task): Values[] {
  const parts = (task.children ?? []).filter(({ inline }) => inline).flatMap(({ tasks }) => tasks);
  const open = new Set(historiesOf(machine).flatMap((field) => openIds(format, (state[field] ?? []) as M[])));
  // An edit may have taken the call out of the history, and providers refuse a result that has no call.
  const finished = parts.filter(({ status, sent }) => status === "done" && open.has(sent!.payload as string));
  const isWhole = task.status === "done" && !task.failure && finished.length > 0 && finished.length === parts.length;
  if (isWhole) return updatesOf(task);
  const updates = new Map(finished.map((part) => [part.sent!.payload as string, { ...updatesOf(part)[0] }]));
  const edits = historiesOf(machine).flatMap((field) => takeEdits(format, field, (state[field] ?? []) as M[], updates));
  return [...edits, ...updates.values()];
}

/** Takes the edits of a reply out of the updates of its calls, and gives them as one, since each would undo the others. */
function takeEdits<M>(
  format: MessageFormat<M>,
  field: string,
  history: readonly M[],
  updates: ReadonlyMap<string, Values>,
): Values[] {
  const place = lastReplyIn(format, history);
  const reply = history[place]!;
  const { calls = [] } = openTurnAt(format, history, place) ?? {};
  const ran = calls.map((call) => {
    const update = updates.get(call.id);
    const written = update?.[field] as M[] | undefined;
    if (!Array.isArray(written)) return call;
    update![field] = written.filter((message) => !isEditOf(format, reply, message));
    return asRun(format, reply, call, written);
  });
  return ran.some((call, n) => call !== calls[n]) ? [{ [field]: [format.withCalls(reply, ran)] }] : [];
}

/** An agent inside a node has handed nothing back yet. If any of its tools has run, all that it has finished comes out. */
function ofSubgraph<M>(format: MessageFormat<M>, { subgraphs = {} }: Machine, task: Task): Values[] {
  if (!Object.hasOwn(subgraphs, task.node)) return [];
  const child = subgraphs[task.node]!;
  const frame = task.children?.find(({ call }) => !call);
  const updates = frame ? [...frame.updates!, ...finishedIn(format, child, frame)] : updatesOf(task);
  const hasResult = (update: Values): boolean =>
    historiesOf(child).some((field) => [update[field]].flat().some((one) => one && format.roleOf(one as M) === "tool"));
  return updates.some(hasResult) ? updates.map((update) => pick(update, child.output)) : [];
}

function openIds<M>(format: MessageFormat<M>, history: readonly M[]): string[] {
  return openTurnAt(format, history, lastReplyIn(format, history))?.open.map(({ id }) => id) ?? [];
}
