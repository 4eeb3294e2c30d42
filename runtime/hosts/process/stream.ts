import { updatesOf } from "../../engine/commit.js";
import type { Observer } from "../../engine/execution.js";
import { pick } from "../../engine/input.js";
import type { Values } from "../../engine/machine.js";

export interface StreamControl {
  /** Where the call leaves a way to abort it. */
  stop?: () => void;
  /** Set when the reader has left before the call could start. */
  left?: boolean;
}

/** Emits the events of each step. */
export const stepEvents: Observer = {
  finished(execution, task) {
    if (task.status !== "done" || task.failure || execution.frame.inline) return;
    const updates = task.folded ?? updatesOf(task);
    for (const update of updates.length > 0 ? updates : [{}])
      execution.emit("update", { node: task.node, update: pick(update, execution.visible) });
  },
  committed: (execution) => execution.emit("state", { state: pick(execution.frame.state, execution.visible) }),
};

/** The events of one call. No step starts until the reader has taken the events of the step before. */
export function stream(
  start: (observer: Observer, control: StreamControl) => Promise<Values>,
): AsyncGenerator<object, void> {
  const control: StreamControl = {};
  const queue: object[] = [];
  const held: (() => void)[] = [];
  let wake: (() => void) | undefined;
  let ended = false;
  const end = (): void => ((ended = true), wake?.());
  const leave = (): void => ((control.left = true), control.stop?.());
  const observer: Observer = {
    ...stepEvents,
    emitted: (event) => (queue.push(event), wake?.()),
    scheduled: () => new Promise((resolve) => (held.push(resolve), wake?.())),
  };

  async function* read(): AsyncGenerator<object, void> {
    const call = start(observer, control);
    const settled = call.then(end, end);
    try {
      while (queue.length > 0 || !ended) {
        if (queue.length > 0) for (const event of queue.splice(0)) yield event;
        else {
          for (const release of held.splice(0)) release();
          await new Promise<void>((resolve) => (wake = resolve));
        }
      }
      if (!control.left) await call;
    } finally {
      leave();
      await settled;
    }
  }

  const events = read();
  // A generator takes `return` only once the pending `next` has settled, which a running node could hold up for ever.
  const close = events.return.bind(events);
  events.return = (value) => (leave(), close(value));
  return events;
}
