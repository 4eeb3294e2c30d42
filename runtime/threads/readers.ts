// A stream starts no step until its reader has taken the events so far, and a reader may never come back. So a run that waits
// for nothing else lets its lease lapse, and makes sure of it before it goes on.
import type { GraphError } from "../dsl/errors.js";
import type { Execution, Observer } from "../engine/execution.js";
import type { Frame } from "../engine/frame.js";
import type { Journal } from "./journal.js";
import type { Lease } from "./lease.js";

export function lapseWhileUnread(root: Execution, journal: Journal, lease: Lease): void {
  const waiting = new Set<Frame>();
  const isActive = ({ tasks, exits, call }: Frame): boolean =>
    !call?.displaced && (exits.length > 0 || tasks.some(({ status }) => status === "pending"));
  const isWaiting = (frame: Frame): boolean => {
    const pending = frame.tasks.filter(({ status }) => status === "pending");
    const inner = pending.map(({ children = [] }) => children.filter((child) => waiting.has(child) || isActive(child)));
    return waiting.has(frame) || (inner.length > 0 && inner.every((all) => all.length > 0 && all.every(isWaiting)));
  };
  // A graph that waits keeps its slot, so with as many waiting as may run, no task is running.
  const concurrency = root.call.slots + 1;
  lease.isIdle = () =>
    waiting.size > 0 &&
    !root.stopped &&
    !journal.hasOnceUnderWay &&
    (waiting.size >= concurrency || isWaiting(root.frame));

  const tracked = (reader: Observer): Observer => ({
    ...reader,
    async scheduled(execution) {
      waiting.add(execution.frame);
      await reader.scheduled?.(execution);
      waiting.delete(execution.frame);
      await lease.regain()?.catch((error: GraphError) => journal.stop(error));
    },
  });
  root.call.observers = root.call.observers.map((one) => (one.emitted ? tracked(one) : one));
}
