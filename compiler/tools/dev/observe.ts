// Follows a run from within. The public stream does not say when a node starts, and hides what `output` leaves out.
import type { Execution, Observer } from "../../../runtime/engine/execution.js";
import type { Frame } from "../../../runtime/engine/frame.js";
import type { Machine } from "../../../runtime/engine/machine.js";
import type { Checkpointer, Graph } from "../../../runtime/index.js";
import type { RunEvent } from "./page/protocol.js";
import { changesOf } from "./shown.js";

/** A graph shows its machine only to its checkpointer. */
export async function machineOf(graph: Graph, checkpointer: Checkpointer): Promise<Machine> {
  let seen: Machine | undefined;
  const open: Checkpointer["~open"] = (machine, thread) => checkpointer["~open"]((seen = machine), thread);
  await graph.getState({ thread: "none", checkpointer: { ...checkpointer, "~open": open } });
  return seen!;
}

/** The same checkpointer, whose calls report their steps. */
export function observed(checkpointer: Checkpointer, emit: (event: RunEvent) => void): Checkpointer {
  return {
    ...checkpointer,
    "~open"(machine, id) {
      const calls = checkpointer["~open"](machine, id);
      const call = calls.call.bind(calls);
      calls.call = (input, options, run) =>
        call(input, options, (frame, thread) => {
          const started = thread.started.bind(thread);
          thread.started = (root) => {
            root.call.observers.push(observerOf(root, emit));
            started(root);
          };
          return run(frame, thread);
        });
      return calls;
    },
  };
}

function observerOf(root: Execution, emit: (event: RunEvent) => void): Observer {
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

  report();
  return {
    scheduled: report,
    finished: report,
    committed({ frame, path }) {
      const changes = changesOf(begun.get(frame)?.state ?? {}, frame.state);
      emit({ type: "changed", path: [...path], step: frame.step, changes });
    },
  };
}
