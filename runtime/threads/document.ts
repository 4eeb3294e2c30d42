// A frame as the JSON that a thread stores, and back. These types are the stored format: see docs/reference/storage.md.
import { overwrite, send } from "../dsl/commands.js";
import type { ErrorCode, GraphError } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { Usage } from "../dsl/usage.js";
import {
  newTask,
  type Answer,
  type Frame,
  type Layout,
  type Question,
  type Retired,
  type Task,
} from "../engine/frame.js";
import type { Values } from "../engine/machine.js";
import type { RuleMemory, RuleRecord } from "../engine/rule-memory.js";
import type { Codec } from "../saving/codec.js";
import type { Ledger } from "../usage/ledger.js";
import { loadFailure } from "./failures.js";

export type Status = "pending" | "paused" | "failed" | "done";

/** `error` is what has ended a call that has failed. */
export type Document = {
  status: Status;
  frame: SavedFrame;
  error?: { code: ErrorCode; node?: string; message: string };
  /** Absent until the thread's first model call. */
  usage?: Ledger;
};

/** Names are kept as pairs, since a node or a field may be called `__proto__`. */
export type Pairs<T> = [string, T][];

export type SavedFrame = {
  layout: Layout;
  state: Pairs<Json>;
  step: number;
  counts: Pairs<[visits: number, used: number]>;
  exits: SavedTask[];
  triggers: SavedTask[];
  tasks: SavedTask[];
  updates?: SavedUpdate[];
  held?: true;
  inline?: true;
  call?: SavedProvenance & { graph: string; input: number; retired: Retired; hasAsked?: true; displaced?: true };
  seed?: string;
  usage?: { [K in keyof Usage]: Usage[K] };
  runs?: string[];
  rules?: RuleMemory;
};

/** A write is `[field, value]`, or `[field, value, true]` for an `overwrite`. */
export type SavedUpdate = ([string, Json] | [string, Json, true])[];
type SavedProvenance = { build?: number; edited?: true };
export type SavedQuestion = SavedProvenance & { id: string; value: Json };

export type SavedTask = {
  node: string;
  visit: number;
  status?: "paused" | "done";
  payload?: Json;
  cause?: Json;
  failure?: Json;
  spent?: string[];
  updates?: SavedUpdate[];
  goto?: { list: boolean; to: ({ target: Json } | { send: string; payload: Json })[] };
  question?: SavedQuestion;
  asked?: SavedQuestion;
  answers?: (SavedQuestion & { answer: Json; retired: Retired })[];
  kept?: Pairs<Json>;
  children?: SavedFrame[];
  rules?: RuleRecord[];
};

export function failed(document: Document, { code, node, message }: GraphError): Document {
  return { ...document, status: "failed", error: { code, ...(node !== undefined && { node }), message } };
}

/** Whether a task has got anywhere, so that its step no longer stands at its start. */
export function hasBegun({ status = "pending", answers, kept, children }: Task | SavedTask): boolean {
  return status !== "pending" || !!(answers ?? kept ?? children);
}

/** The nodes that have yet to finish in a frame's next step, and the steps that are in its state. */
export function positionOf({ tasks, triggers, step }: Frame | SavedFrame): { next: string[]; step: number } {
  const ahead = tasks.length > 0 ? tasks.filter(({ status }) => status !== "done") : triggers;
  return { next: [...new Set(ahead.map(({ node }) => node))], step: step - Number(tasks.length > 0) };
}

export function decodeFrame(
  saved: SavedFrame,
  codec: Codec,
  decodeField: (json: Json, field: string) => unknown = codec.decode,
): Frame {
  const { layout, state, step, counts, exits, triggers, tasks, updates, held, inline, call, seed, usage, runs } = saved;
  const decodeTasks = (all: readonly SavedTask[]): Task[] => all.map((task) => decodeTask(task, codec));
  return {
    layout,
    state: Object.fromEntries(state.map(([field, json]) => [field, decodeField(json, field)])),
    step,
    counts: new Map(counts.map(([node, [visits, used]]) => [node, { visits, used }])),
    exits: decodeTasks(exits),
    triggers: decodeTasks(triggers),
    tasks: decodeTasks(tasks),
    ...(updates && { updates: updates.map((update) => decodeUpdate(update, codec)) }),
    ...(inline && { inline }),
    ...(held && { held }),
    ...(call && { call: { ...call } }),
    ...(seed && { seed }),
    ...(usage && { usage }),
    ...(runs && { runs }),
    ...(saved.rules && { rules: saved.rules }),
  };
}

function decodeUpdate(saved: SavedUpdate, { decode }: Codec): Values {
  return Object.fromEntries(
    saved.map(([field, json, overwrites]) => [field, overwrites ? overwrite(decode(json)) : decode(json)]),
  );
}

function decodeTask(saved: SavedTask, codec: Codec): Task {
  const { decode } = codec;
  const { node, visit, status = "pending", payload, cause, failure, spent, updates, goto } = saved;
  const { question, asked, answers, kept, children, rules } = saved;
  const loadQuestion = ({ id, value, build, edited }: SavedQuestion): Question => ({
    id,
    value: decode(value),
    build,
    edited,
  });
  const task: Task = { ...newTask(node, cause === undefined ? undefined : loadFailure(cause, codec)), visit, status };
  if (payload !== undefined) task.sent = { payload: decode(payload) };
  if (failure !== undefined) task.failure = loadFailure(failure, codec);
  if (spent) task.spent = spent;
  if (rules) task.rules = rules;
  if (updates) task.updates = updates.map((update) => decodeUpdate(update, codec));
  if (goto) {
    const targets = goto.to.map((item) =>
      "send" in item ? send(item.send, decode(item.payload)) : decode(item.target),
    );
    task.goto = { to: goto.list ? targets : targets[0] };
  }
  if (question) task.question = loadQuestion(question);
  if (asked) task.asked = loadQuestion(asked);
  if (answers)
    task.answers = answers.map((one): Answer => ({ ...loadQuestion(one), answer: one.answer, retired: one.retired }));
  if (kept) task.kept = new Map(kept.map(([key, json]) => [key, decode(json)]));
  if (children) task.children = children.map((child) => decodeFrame(child, codec));
  return task;
}
