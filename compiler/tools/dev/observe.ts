// Turns a call into the events of the page. The public stream does not say when a node starts, and hides what `output` leaves out.
import { setImmediate } from "node:timers/promises";
import type { Execution, Observer, StreamEvent } from "../../../runtime/engine/execution.js";
import type { Frame } from "../../../runtime/engine/frame.js";
import type { RunEvent } from "./page/protocol.js";
import { changesOf, show } from "./shown.js";

/** A `custom` event has `data`, and a `token` the rest. */
type NodeEvent = StreamEvent & { node: string; data?: unknown; task?: unknown; messageId?: unknown; text?: string };

export function pageObserver(emit: (event: RunEvent) => void): Observer {
  let root: Execution;
  /** The step of each graph that has been announced, and the state that it began with. */
  const begun = new WeakMap<Frame, { step: number; state: object }>();
  let shown = "";

  const activeIn = (frame: Frame, path: string[]): string[][] => {
    const { step, state, tasks } = frame;
    if (tasks.length > 0 && begun.get(frame)?.step !== step) {
      begun.set(frame, { step, state });
      emit({ type: "step", path, step, nodes: tasks.map(({ node }) => node) });
    }
    return tasks
      .filter(({ status }) => status === "pending")
      .flatMap(({ node, children = [] }) => [
        [...path, node],
        ...children.filter(({ inline }) => !inline).flatMap((child) => activeIn(child, [...path, node])),
      ]);
  };
  const report = (): void => {
    const nodes = [...new Map(activeIn(root.frame, []).map((path) => [JSON.stringify(path), path])).values()];
    if (shown !== (shown = JSON.stringify(nodes))) emit({ type: "active", nodes });
  };

  /** Lets the follower pass the events on before a node starts, since a node may block the process or end it. */
  const announce = (): Promise<void> => (report(), setImmediate());

  return {
    started: (execution) => ((root = execution), announce()),
    scheduled: announce,
    finished: report,
    committed({ frame, path }) {
      const changes = changesOf(begun.get(frame)?.state ?? {}, frame.state);
      emit({ type: "changed", path: [...path], step: frame.step, changes });
    },
    emitted({ type, path, step, node, data, task, messageId, text }: NodeEvent) {
      const at = { path: [...path], step, node };
      if (type === "custom") emit({ ...at, type: "note", value: show(data) });
      if (type === "token" && text) emit({ ...at, type, message: JSON.stringify([node, task, messageId]), text });
    },
  };
}
