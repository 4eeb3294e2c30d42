// A frame as the JSON that a thread stores, and back. These types are the stored format: see docs/storage.md.
import { commandOf, isOverwrite, overwrite, send, type Send } from "../dsl/commands.js";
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
import { pathStep, type Codec, type Json } from "../saving/codec.js";
import { loadFailure, saveFailure } from "./failures.js";

export type Status = "pending" | "paused" | "failed" | "done";

export type Document = { status: Status; frame: SavedFrame };

/** Names are kept as pairs, since a node or a field may be called `__proto__`. */
type Pairs<T> = [string, T][];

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
  call?: NonNullable<Frame["call"]>;
};

/** A write is `[field, value]`, or `[field, value, true]` for an `overwrite`. */
type SavedUpdate = ([string, Json] | [string, Json, true])[];
type SavedQuestion = { id: string; value: Json };

type SavedTask = {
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
};

interface Encoded {
  value: unknown;
  json: Json;
}

/** Encodes frames, and does again only what it is told has changed. */
export class Encoder {
  private readonly codec: Codec;
  private readonly tasks = new WeakMap<Task, SavedTask>();
  private readonly fields = new WeakMap<Frame, Map<string, Encoded & { written?: boolean }>>();
  private readonly results = new WeakMap<Task, Map<string, Encoded>>();
  private readonly returned = new WeakMap<Frame, SavedUpdate[]>();

  constructor(codec: Codec) {
    this.codec = codec;
  }

  taskChanged(task: Task): void {
    this.tasks.delete(task);
  }

  /** A field that is written may hold the very object that it held, with new contents. */
  fieldWritten(frame: Frame, field: string): void {
    const known = this.fields.get(frame)?.get(field);
    if (known) known.written = true;
  }

  frame(frame: Frame): SavedFrame {
    const { layout, state, step, counts, exits, triggers, tasks, updates, held, inline, call } = frame;
    return {
      layout: layout!,
      state: Object.keys(state).map((field) => [field, this.field(frame, field)]),
      step,
      counts: [...counts].map(([node, { visits, used }]) => [node, [visits, used]]),
      // All that an exit has left to do is to be routed.
      exits: exits.map((task) =>
        this.encodeTask({
          ...newTask(task.node),
          visit: task.visit,
          status: "done",
          goto: task.goto,
          failure: task.failure,
        }),
      ),
      triggers: triggers.map((task) => this.encodeTask(task)),
      tasks: tasks.map((task) => this.task(task)),
      ...(updates && { updates: this.toReturn(frame, updates) }),
      ...(inline && { inline }),
      ...(held && { held }),
      ...(call && { call: { ...call } }),
    };
  }

  private field(frame: Frame, field: string): Json {
    const fields = this.fields.get(frame) ?? new Map<string, Encoded & { written?: boolean }>();
    this.fields.set(frame, fields);
    const value = frame.state[field];
    const known = fields.get(field);
    if (known && !known.written && Object.is(known.value, value)) return known.json;
    const where = `state${pathStep(field)}`;
    const kind = frame.layout!.fields.find(([name]) => name === field)?.[1];
    // graphc's own reducers copy a list and never change an item, so an item that is still there is still the same.
    const isList = (kind === "append" || kind === "messages") && Array.isArray(value);
    const json =
      isList && known?.value !== value && Array.isArray(known?.json)
        ? this.items(value, known.value as unknown[], known.json, where)
        : this.codec.encode(value, where);
    fields.set(field, { value, json });
    return json;
  }

  /** Encodes a list whose earlier version is known. */
  private items(list: unknown[], earlier: unknown[], jsons: Json[], where: string): Json[] {
    let shared = 0;
    const most = Math.min(list.length, earlier.length);
    while (shared < most && Object.is(list[shared], earlier[shared])) shared++;
    const encoded = jsons.slice(0, shared);
    for (let at = shared; at < list.length; at++) {
      const isSame = at < earlier.length && Object.is(list[at], earlier[at]);
      encoded.push(isSame ? jsons[at]! : this.codec.encode(list[at], `${where}[${at}]`));
    }
    return encoded;
  }

  task(task: Task): SavedTask {
    // A task with graphs inside it changes with each of their steps.
    const known = task.children && task.status !== "done" ? undefined : this.tasks.get(task);
    if (known && (known.status ?? "pending") === task.status && (task.status === "done" || !known.children))
      return known;
    const saved = this.encodeTask(task);
    this.tasks.set(task, saved);
    return saved;
  }

  private encodeTask(task: Task): SavedTask {
    const { node, visit, status, sent, cause, failure, spent, goto, question, asked, answers, kept, children } = task;
    const name = JSON.stringify(node);
    const encode = (value: unknown, what: string): Json => this.codec.encode(value, `In ${name}, ${what}`);
    const saveQuestion = ({ id, value }: Question): SavedQuestion => ({ id, value: encode(value, "the question") });
    const saved: SavedTask = { node, visit };
    if (status !== "pending") saved.status = status;
    if (failure) saved.failure = saveFailure(failure, this.codec);
    if (sent) saved.payload = encode(sent.payload, "the payload");
    if (cause) saved.cause = saveFailure(cause, this.codec);
    if (status === "done") {
      const updates = task.updates ?? (task.update && [task.update]);
      if (updates) saved.updates = updates.map((update) => this.update(update, `In ${name}, the update`));
      if (goto) {
        const target = (item: unknown): NonNullable<SavedTask["goto"]>["to"][number] =>
          commandOf(item) === "send"
            ? { send: (item as Send).node, payload: encode((item as Send).payload, "the payload") }
            : { target: encode(item, "the target") };
        saved.goto = { list: Array.isArray(goto.to), to: [goto.to].flat().map(target) };
      }
    }
    if (spent) saved.spent = spent;
    if (question) saved.question = saveQuestion(question);
    if (asked) saved.asked = saveQuestion(asked);
    if (answers)
      saved.answers = answers.map((one) => ({ ...saveQuestion(one), answer: one.answer, retired: one.retired }));
    if (kept)
      saved.kept = [...kept].map(([key, result]) => [
        key,
        this.kept(task, key, result, () => encode(result, `the result of once(${JSON.stringify(key)})`)),
      ]);
    // A finished node runs again if its update is refused, and its calls must not.
    const needed = children?.filter(({ call }) => call || status !== "done");
    if (needed?.length) saved.children = needed.map((child) => this.frame(child));
    return saved;
  }

  /** A node may go on to change what `once` gave it, and a replay must get it as it was. */
  private kept(task: Task, key: string, value: unknown, encode: () => Json): Json {
    const results = this.results.get(task) ?? new Map<string, Encoded>();
    this.results.set(task, results);
    const known = results.get(key);
    if (!known || !Object.is(known.value, value)) results.set(key, { value, json: encode() });
    return results.get(key)!.json;
  }

  private update(update: Values, where: string): SavedUpdate {
    return Object.entries(update).map(([field, write]) => {
      const json = this.codec.encode(isOverwrite(write) ? write.value : write, where + pathStep(field));
      return isOverwrite(write) ? [field, json, true] : [field, json];
    });
  }

  /** The updates that a subgraph will hand back. The list only grows. */
  private toReturn(frame: Frame, updates: readonly Values[]): SavedUpdate[] {
    const known = this.returned.get(frame) ?? [];
    const all = known.concat(updates.slice(known.length).map((update) => this.update(update, "The update")));
    this.returned.set(frame, all);
    return all;
  }
}

export function decodeFrame(saved: SavedFrame, codec: Codec): Frame {
  const { layout, state, step, counts, exits, triggers, tasks, updates, held, inline, call } = saved;
  const decodeTasks = (all: readonly SavedTask[]): Task[] => all.map((task) => decodeTask(task, codec));
  return {
    layout,
    state: Object.fromEntries(state.map(([field, json]) => [field, codec.decode(json)])),
    step,
    counts: new Map(counts.map(([node, [visits, used]]) => [node, { visits, used }])),
    exits: decodeTasks(exits),
    triggers: decodeTasks(triggers),
    tasks: decodeTasks(tasks),
    ...(updates && { updates: updates.map((update) => decodeUpdate(update, codec)) }),
    ...(inline && { inline }),
    ...(held && { held }),
    ...(call && { call: { ...call } }),
  };
}

function decodeUpdate(saved: SavedUpdate, { decode }: Codec): Values {
  return Object.fromEntries(
    saved.map(([field, json, overwrites]) => [field, overwrites ? overwrite(decode(json)) : decode(json)]),
  );
}

function decodeTask(saved: SavedTask, codec: Codec): Task {
  const { decode } = codec;
  const {
    node,
    visit,
    status = "pending",
    payload,
    cause,
    failure,
    spent,
    updates,
    goto,
    question,
    asked,
    answers,
    kept,
    children,
  } = saved;
  const loadQuestion = ({ id, value }: SavedQuestion): Question => ({ id, value: decode(value) });
  const task: Task = { ...newTask(node, cause === undefined ? undefined : loadFailure(cause, codec)), visit, status };
  if (payload !== undefined) task.sent = { payload: decode(payload) };
  if (failure !== undefined) task.failure = loadFailure(failure, codec);
  if (spent) task.spent = spent;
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
