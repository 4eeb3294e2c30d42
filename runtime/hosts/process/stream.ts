import { updatesOf } from "../../engine/commit.js";
import type { Execution, Observer } from "../../engine/execution.js";
import { pick } from "../../engine/input.js";
import type { Values } from "../../engine/machine.js";

/** Starts a call. `stop` is where it leaves a way to abort it. */
export type Starter = (observer: Observer, control: Control) => Promise<Values>;

export interface Control {
  stop?: () => void;
  /** Set when the reader has left before the call could start. */
  left?: boolean;
  /** The events that close the stream, once the call has ended or paused. */
  last?: object[];
}

/** Turns what happens in a run into events. */
export function telling(push: NonNullable<Observer["told"]>): Observer {
  return {
    finished(execution, task) {
      if (task.status !== "done" || task.failure || execution.frame.inline) return;
      const updates = task.folded ?? updatesOf(task);
      for (const update of updates.length > 0 ? updates : [{}]) {
        push(execution, "update", { node: task.node, update: pick(update, execution.visible) });
      }
    },
    committed: (execution) => push(execution, "state", { state: pick(execution.frame.state, execution.visible) }),
    told: push,
  };
}

/** The events of one call. No step starts until the reader has taken the events of the step before. */
export function stream(start: Starter): AsyncGenerator<object, void> {
  const control: Control = {};
  const leave = (): void => {
    control.left = true;
    control.stop?.();
  };
  const events = read(start, control, leave);
  // A generator takes `return` only once the pending `next` has settled, which a running node could hold up for ever.
  const close = events.return.bind(events);
  events.return = (value) => (leave(), close(value));
  return events;
}

async function* read(start: Starter, control: Control, leave: () => void): AsyncGenerator<object, void> {
  let queue: object[] = [];
  let wake: (() => void) | undefined;
  let held: (() => void)[] = [];
  let ended = false;

  const push = ({ frame, path }: Execution, type: string, rest: object): void => {
    queue.push({ type, step: frame.step, path: [...path], ...rest });
    wake?.();
  };
  const call = start(
    {
      ...telling(push),
      scheduled: () =>
        new Promise((resolve) => {
          held.push(resolve);
          wake?.();
        }),
    },
    control,
  );
  const settled = call
    .catch(() => {})
    .then(() => {
      ended = true;
      wake?.();
    });

  try {
    while (queue.length > 0 || !ended) {
      if (queue.length > 0) {
        const batch = queue;
        queue = [];
        for (const event of batch) yield event;
      } else {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        for (const release of held) release();
        held = [];
        await woken;
      }
    }
    if (control.left) return;
    await call;
    yield* control.last!;
  } finally {
    leave();
    await settled;
  }
}
