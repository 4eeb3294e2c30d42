// Adds to a run's events what only the page needs: when a step starts, which nodes are active, and what a step has changed.
import { setImmediate } from "node:timers/promises";
import type { Execution, Observer, StreamEvent } from "../../../runtime/engine/execution.js";
import type { Frame } from "../../../runtime/engine/frame.js";
import type { RunEvent } from "./page/protocol.js";
import { changesOf } from "./shown.js";

export interface PageEvent extends StreamEvent {
  type: "page";
  event: RunEvent;
}

export function pageObserver(log: (event: PageEvent) => void, save: () => Promise<unknown>): Observer {
  const emit = (event: RunEvent): void => log({ type: "page", step: 0, path: [], event });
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
  const announce = async (): Promise<void> => {
    report();
    await save();
    await setImmediate();
  };

  return {
    started: (execution) => ((root = execution), announce()),
    scheduled: announce,
    finished: report,
    committed({ frame, path }) {
      const changes = changesOf(begun.get(frame)?.state ?? {}, frame.state);
      emit({ type: "changed", path: [...path], step: frame.step, changes });
    },
  };
}
