// Threads, states and runs as LangGraph's clients read them.
import { historiesOf } from "../../agents/messages.js";
import { show } from "../../dsl/errors.js";
import type { Values } from "../../engine/machine.js";
import { refusalOf, SEE_THE_LOG } from "../../hosts/http/errors.js";
import type { Caller } from "../../hosts/http/caller.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import type { ErrorView, RunView, StateView } from "../../hosts/http/views.js";
import { wireValues } from "../messages/index.js";
import { checkpointJson, EMPTY } from "./checkpoints.js";
import { interruptsJson } from "./interrupts.js";

export const START = "__start__";

export const THREAD_STATUSES = ["idle", "busy", "interrupted", "error"] as const;
export type ThreadStatus = (typeof THREAD_STATUSES)[number];

export const RUN_STATUSES = {
  queued: "pending",
  running: "running",
  done: "success",
  paused: "success",
  failed: "error",
  crashed: "error",
  cancelled: "interrupted",
} as const;

/** What these protocols keep with a run. One that another protocol has started has nothing. */
export interface Details {
  metadata?: Values | undefined;
  strategy?: string | undefined;
  modes?: string[] | undefined;
  subgraphs?: boolean | undefined;
  /** The ids of the interrupts that it answers. */
  answered?: string[] | undefined;
}

export function detailsOf(run: RunView): Details {
  return run.details.langgraph ?? {};
}

export interface ErrorJson {
  error: string;
  message: string;
}

export function errorJson({ code, node, message }: ErrorView = { code: "node-failed" }): ErrorJson {
  const place = node === undefined ? "" : ` in ${show(node)}`;
  return { error: code, message: message ?? `The run has failed${place} with the code ${show(code)}. ${SEE_THE_LOG}` };
}

/** For a reply whose status has been sent. */
export function thrownJson(caller: Caller, thrown: unknown): ErrorJson {
  const { refusal, isWhole } = refusalOf(thrown);
  if (!isWhole) caller.report(thrown);
  return { error: refusal.code, message: refusal.message };
}

function hasFailed(state: StateView | undefined): boolean {
  return state?.status === "failed" && state.error?.code !== "aborted";
}

/** Only its state tells a thread that has failed from one whose run was cancelled, so `state` is needed for those. */
export function statusOf({ info }: ServedThread, state: StateView | undefined): ThreadStatus {
  if (info.unfinished > 0 || info.status === "pending") return "busy";
  return info.status === "paused" ? "interrupted" : hasFailed(state) ? "error" : "idle";
}

/** Clients list threads by these two keys. */
export function graphMetadata({ info, graph }: ServedThread): Values {
  return info.graph === undefined ? {} : { graph_id: graph!.name, assistant_id: graph!.name };
}

export function threadJson(thread: ServedThread, state: StateView | undefined): Values {
  const { id, info, graph } = thread;
  const tasks = state ? tasksOf(state) : [];
  return {
    thread_id: id,
    created_at: info.createdAt,
    updated_at: info.updatedAt,
    state_updated_at: state?.updatedAt ?? info.updatedAt,
    metadata: { ...info.metadata, ...graphMetadata(thread) },
    status: statusOf(thread, state),
    config: {},
    ...(state && {
      values: wireValues(graph!.machine, state.values),
      interrupts: Object.fromEntries(tasks.map((task) => [task.id, task.interrupts])),
    }),
  };
}

export function taskId(checkpoint: string, node: string): string {
  return `${checkpoint}-${node}`;
}

/** The hooks look for an error in the last task. */
function tasksOf(state: StateView): (Values & { id: string })[] {
  const { checkpoint, next, interrupts, error } = state;
  const failed = hasFailed(state) ? (error?.node?.split("/")[0] ?? next.at(-1) ?? START) : undefined;
  const { error: name, message } = errorJson(error);
  return [...next.filter((node) => node !== failed), ...(failed === undefined ? [] : [failed])].map((node) => ({
    id: taskId(checkpoint, node),
    name: node,
    path: ["__pregel_pull", node],
    error: node === failed ? JSON.stringify({ name, message }) : null,
    interrupts: interruptsJson(interrupts, node),
    checkpoint: null,
    state: null,
    result: null,
  }));
}

/** A client drops a state whose `step` is below one that it has seen, so this counts through all of a thread's runs. */
export function checkpointMetadata(checkpoint: string): Values {
  return { source: checkpoint === EMPTY ? "input" : "loop", step: Number(checkpoint) - 1, parents: {} };
}

export function stateJson(thread: ServedThread, state: StateView | undefined): Values {
  if (!state)
    return {
      values: {},
      next: [],
      tasks: [],
      metadata: {},
      created_at: null,
      checkpoint: null,
      parent_checkpoint: null,
    };
  return {
    values: wireValues(thread.graph!.machine, state.values),
    next: state.next,
    tasks: tasksOf(state),
    metadata: { ...checkpointMetadata(state.checkpoint), ...graphMetadata(thread), thread_id: thread.id },
    created_at: state.updatedAt ?? null,
    checkpoint: checkpointJson(thread.id, state.checkpoint),
    parent_checkpoint: state.parent === undefined ? null : checkpointJson(thread.id, state.parent),
  };
}

/** The checkpoint before a thread's first input, which is not saved. */
export function emptyState({ graph, info }: ServedThread): StateView {
  const shown = graph ? historiesOf(graph.machine).filter((field) => graph.machine.output.includes(field)) : [];
  return {
    values: Object.fromEntries(shown.map((field) => [field, []])),
    next: [START],
    interrupts: [],
    status: "pending",
    checkpoint: EMPTY,
    step: 0,
    updatedAt: info.createdAt,
    isRunning: false,
    error: undefined,
  };
}

export function runJson(thread: ServedThread, run: RunView): Values {
  const { metadata, strategy = "enqueue", modes = ["values"], subgraphs = false } = detailsOf(run);
  return {
    run_id: run.id,
    thread_id: thread.id,
    assistant_id: thread.graph!.name,
    status: RUN_STATUSES[run.status],
    metadata: { ...metadata, ...graphMetadata(thread) },
    kwargs: { stream_mode: modes, subgraphs, resumable: true },
    multitask_strategy: strategy,
    created_at: run.createdAt,
    updated_at: run.updatedAt,
  };
}
