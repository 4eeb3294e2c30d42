// The process that runs the user's code: one spec, as it was at one save.
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { JitiOptions } from "jiti";
import type { Machine } from "../../../runtime/engine/machine.js";
import { messageOf } from "../../../runtime/dsl/errors.js";
import {
  overwrite,
  resumeEach,
  type Checkpointer,
  type Graph,
  type GraphError,
  type Snapshot,
  type UsageEvent,
} from "../../../runtime/index.js";
import type { Parts } from "../../../runtime/hosts/process/define.js";
import { followRun } from "../../../runtime/runs/follow.js";
import { RunRecords } from "../../../runtime/runs/records.js";
import { startRun } from "../../../runtime/runs/start.js";
import { memoryRuns } from "../../../runtime/storage/memory/runs.js";
import { sqliteCheckpointer, sqliteStore } from "../../../runtime/storage/sqlite/index.js";
import { jitiFor, readContext } from "../load.js";
import { describeFailure } from "../terminal/show.js";
import { usageRows, type UsageByNode } from "../terminal/usage.js";
import { serve } from "./child.js";
import { classesIn } from "./classes.js";
import { THREADS_FILE, type Branches } from "./notes.js";
import { pageObserver } from "./observe.js";
import type { Checkpoint, RunEvent, Standing, Start } from "./page/protocol.js";
import { changesOf, show } from "./shown.js";
import { Values } from "./values.js";

export interface Program {
  /** The spec as the page names it. */
  file: string;
  spec: string;
  /** Its module: where it would lie, and its text. */
  output: string;
  text: string;
  options: JitiOptions;
  context: string | undefined;
}

export type Progress =
  RunEvent | { type: "branched"; checkpoint: string; from: string } | { type: "called"; call: UsageEvent };

/** Short, since a process that is killed leaves its thread claimed for this long. */
const LEASE_MS = 1500;

let loaded: { program: Program; graph: Graph; machine: Machine; checkpointer: Checkpointer; values: Values };
let abort: AbortController | undefined;

function open(thread: string): Graph {
  return loaded.graph.with({ thread: `${loaded.program.file}#${thread}` });
}

/** Messages go through their reducer, which checks them and gives each an id. */
function replacing(field: string, value: unknown): unknown {
  const isChat = loaded.machine.fields[field] === "messages";
  return isChat ? [{ type: "remove", id: "__remove_all__" }, value].flat() : overwrite(value);
}

async function inputOf(graph: Graph, start: Start, emit: (event: Progress) => void): Promise<object | null> {
  if (start.kind === "continue") return null;
  const values = loaded.values.read(start.values);
  if (start.kind === "input") return Object.fromEntries(values);
  if (start.kind === "answers") return resumeEach(Object.fromEntries(values));
  const edits = Object.fromEntries(values.map(([field, value]) => [field, replacing(field, value)]));
  const { checkpoint } = await graph.updateState(edits, { checkpoint: start.checkpoint });
  emit({ type: "branched", checkpoint, from: start.checkpoint });
  return null;
}

function partsOf(graph: Graph): Parts {
  return (graph as Graph & { "~parts": Parts })["~parts"];
}

/** The call is the graph's own, since the project may have another copy of graphc than this. */
async function run(graph: Graph, start: Start, signal: AbortSignal, emit: (event: Progress) => void): Promise<void> {
  const [load, , preset, call] = partsOf(graph);
  const onUsage = loaded.machine.meter && ((event: UsageEvent) => emit({ type: "called", call: event }));
  const attempt = async (): Promise<unknown> =>
    call(load, await inputOf(graph, start, emit), { ...preset, signal, onUsage }, pageObserver(emit));
  try {
    await attempt().catch((error: GraphError) => {
      if (error.code !== "thread-busy") throw error;
      return setTimeout(LEASE_MS).then(attempt);
    });
  } catch (error) {
    emit(failureOf(error));
    throw error;
  }
}

function failureOf(error: unknown): RunEvent {
  const { code, node, name, message } = Object(error) as Partial<GraphError>;
  if (code === "aborted") return { type: "failed", text: "The run was stopped.", stopped: true };
  if (code === "invalid-resume" || code === "invalid-input") return { type: "failed", text: message!, refused: true };
  if (name !== "GraphError") return { type: "failed", text: messageOf(error) };
  const { file, context } = loaded.program;
  const help =
    code === "unsaveable" && message?.includes("`classes`")
      ? "\n  = help: export the class; if it has private state, export `classes` as a checkpointer takes them"
      : "";
  return { type: "failed", node, text: describeFailure(file, error, { context, input: "", out: "" }) + help };
}

const methods = {
  /** Gives the files of the project that were loaded. */
  async load(program: Program): Promise<string[]> {
    const jiti = jitiFor(program.spec, program.options);
    let module: { default: Graph };
    try {
      module = (await jiti.evalModule(program.text, { filename: program.output, async: true })) as typeof module;
    } catch (error) {
      console.error(error);
      throw new Error(`${program.file} cannot be loaded: ${messageOf(error)}`);
    }
    const context = await readContext((file) => jiti.import(path.resolve(file)), program.context);
    const files = Object.keys(jiti.cache).filter((file) => !/[\\/]node_modules[\\/]/.test(file));
    const classes = classesIn(files.map((file) => jiti.cache[file]?.exports as unknown));
    const checkpointer = await sqliteCheckpointer(THREADS_FILE, { classes, leaseMs: LEASE_MS });
    const graph = module.default.with({ context, checkpointer, store: await sqliteStore(THREADS_FILE) });
    const machine = partsOf(graph)[0]();
    const values = new Values([...(machine.adapter?.classes ?? []), ...classes]);
    loaded = { program, graph, machine, checkpointer, values };
    return files.filter((file) => file !== program.output);
  },

  async run({ thread, start }: { thread: string; start: Start }, emit: (event: Progress) => void): Promise<void> {
    const { signal } = (abort = new AbortController());
    const storage = memoryRuns();
    const records = new RunRecords(storage, loaded.checkpointer);
    const { id, saved } = await startRun(records, thread, (record) => run(open(thread), start, signal, record));
    await Promise.all([saved, followRun(records, id, { onEvent: emit, wait: (last) => storage.changed(last) })]);
  },

  stop: (): void => abort?.abort(),

  async standing({
    thread,
    checkpoint,
    used,
  }: {
    thread: string;
    checkpoint?: string;
    used: UsageByNode;
  }): Promise<Standing | null> {
    const snapshot = await open(thread).getState({ checkpoint });
    if (!snapshot) return null;
    return {
      status: snapshot.status,
      next: snapshot.next,
      questions: snapshot.interrupts.map(({ id, node, value }) => ({ id, node, value: show(value) })),
      fields: Object.entries(snapshot.values).map(([name, value]) => ({
        shown: show(value),
        control: loaded.values.controlFor(name, value),
      })),
      usage: usageRows(used, snapshot.usage),
    };
  },

  /** The newest `most` checkpoints, newest first. */
  async history({
    thread,
    most,
    branches,
  }: {
    thread: string;
    most: number;
    branches: Branches;
  }): Promise<Checkpoint[]> {
    const graph = open(thread);
    const snapshots: Snapshot[] = [];
    for await (const snapshot of graph.getStateHistory()) if (snapshots.push(snapshot) > most) break;
    return Promise.all(
      snapshots.slice(0, most).map(async ({ checkpoint: id, step, status, next, values }, at) => {
        const branchedFrom = branches[id];
        const parent = branchedFrom ? await graph.getState({ checkpoint: branchedFrom }) : snapshots[at + 1];
        const ran = !branchedFrom && parent && step > parent.step ? parent.next : [];
        return { id, step, status, next, ran, branchedFrom, changes: changesOf(parent?.values ?? {}, values) };
      }),
    );
  },
};

export type Runner = typeof methods;

serve(methods);
