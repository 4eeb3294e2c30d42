// The stream modes of the run protocol. Each turns a run's facts into frames, whatever other modes are asked for.
import { show } from "../../dsl/errors.js";
import type { Values } from "../../engine/machine.js";
import { unsupported } from "../../hosts/http/errors.js";
import type { RunView } from "../../hosts/http/views.js";
import { WireChunks } from "../messages/index.js";
import { Blocks } from "./blocks.js";
import { segmentOf, type Fact, type Namespace, type Origin } from "./facts.js";
import type { Fields } from "./fields.js";
import { interruptsJson } from "./interrupts.js";
import { errorOf, messagesIn, NewMessages, ToolEvents } from "./new-messages.js";
import { checkpointMetadata, errorJson, taskId } from "./shapes.js";

/** `data` is not called for a frame that the client has had. */
export type Frame = [event: string, data: () => unknown];

export interface Stream {
  run: RunView;
  assistant: string;
  /** Whether the client wants what happens inside subgraphs. */
  subgraphs: boolean;
}

export type Mode = (stream: Stream) => (fact: Fact) => Frame[];

function frameIn({ subgraphs }: Stream, namespace: Namespace, event: string, data: () => unknown): Frame[] {
  return subgraphs || namespace.length === 0 ? [[[event, ...namespace].join("|"), data]] : [];
}

/** As LangGraph does, this gives what happens in a subgraph under the plain name, to a client that has not asked for those. */
function frameFrom(stream: Stream, namespace: Namespace, event: string, data: () => unknown): Frame[] {
  return frameIn(stream, stream.subgraphs ? namespace : [], event, data);
}

/** An empty list is a breakpoint. */
function pause(fact: Fact, event: string): Frame[] {
  if (fact.type !== "ended" || fact.run.status !== "paused") return [];
  return [[event, () => ({ __interrupt__: interruptsJson(fact.run.interrupts) })]];
}

function metadataOf({ run, assistant }: Stream, { namespace, node, step }: Origin): Values {
  const place = [...namespace, segmentOf(node, `${run.number}-${step}`)].join("|");
  return {
    tags: [],
    graph_id: assistant,
    assistant_id: assistant,
    thread_id: run.thread,
    run_id: run.id,
    langgraph_node: node,
    langgraph_step: step,
    langgraph_checkpoint_ns: place,
    checkpoint_ns: place,
  };
}

const values: Mode = (stream) => (fact) =>
  fact.type === "state" && fact.isNews ? frameIn(stream, fact.namespace, "values", fact.values) : pause(fact, "values");

const updates: Mode = (stream) => (fact) =>
  fact.type === "update"
    ? frameIn(stream, fact.namespace, "updates", () => ({ [fact.node]: fact.update() }))
    : pause(fact, "updates");

const custom: Mode = (stream) => (fact) =>
  fact.type === "custom" ? frameFrom(stream, fact.namespace, "custom", () => fact.data) : [];

/** Tokens, and each message whole that has had none. */
const messagesTuple: Mode = (stream) => {
  const messages = new NewMessages();
  const streamed = new Map<string, WireChunks>();
  const frame = (origin: Origin, message: Values | undefined): Frame[] =>
    message ? frameIn(stream, origin.namespace, "messages", () => [message, metadataOf(stream, origin)]) : [];
  return (fact) => {
    if (fact.type === "started") streamed.clear();
    if ((fact.type !== "token" && fact.type !== "state") || (fact.namespace.length > 0 && !stream.subgraphs)) return [];
    if (fact.type === "state") return messages.read(fact).flatMap((one) => frame(one, one.message));
    messages.seen.add(fact.id);
    if (!streamed.has(fact.id)) streamed.set(fact.id, new WireChunks(fact.id));
    return frame(fact, streamed.get(fact.id)!.read(fact.chunk));
  };
};

/** The oldest mode, in which each token brings its whole message so far. */
const messages: Mode = (stream) => {
  const complete = new Set<unknown>();
  const partial = new Map<string, Blocks>();
  return (fact) => {
    if (fact.type === "started") partial.clear();
    if (fact.type === "state" && fact.namespace.length === 0) {
      const added = messagesIn(fact).filter(({ id }) => !complete.has(id));
      for (const { id } of added) complete.add(id);
      return added.length > 0 ? [["messages/complete", () => added]] : [];
    }
    if (fact.type !== "token") return [];
    const { id } = fact;
    const first: Frame[] = partial.has(id)
      ? []
      : [["messages/metadata", () => ({ [id]: { metadata: metadataOf(stream, fact) } })]];
    const blocks = partial.get(id) ?? new Blocks();
    partial.set(id, blocks);
    blocks.read(fact.chunk);
    return [...first, ["messages/partial", () => [blocks.message(id)]]];
  };
};

const tools: Mode = (stream) => {
  const events = new ToolEvents();
  return (fact) =>
    (fact.type === "state" ? events.read(fact) : []).flatMap(({ namespace, id, name, input, result }) => {
      const error = result && errorOf(result);
      const end = error === undefined ? { event: "on_tool_end", output: result } : { event: "on_tool_error", error };
      const data = { toolCallId: id, name, ...(result ? end : { event: "on_tool_start", input }) };
      return frameFrom(stream, namespace, "tools", () => data);
    });
};

const checkpoints: Mode = () => (fact) => {
  if (fact.type !== "state" || !fact.checkpoint) return [];
  const { checkpoint, next, status } = fact.checkpoint;
  if (status !== "pending" && status !== "done") return [];
  return [["checkpoints", () => ({ values: fact.values(), metadata: checkpointMetadata(checkpoint), next })]];
};

/** One task for each node of a step of the graph itself. The log does not say when those of a subgraph start. */
export function taskEvents(): (fact: Fact) => (() => Values)[] {
  const running = new Set<string>();
  let checkpoint = "";
  const named = (name: string): Values => ({ id: taskId(checkpoint, name), name, interrupts: [] });
  return (fact) => {
    if (fact.type === "update" && fact.namespace.length === 0) {
      const task = named(fact.node);
      running.delete(fact.node);
      return [() => ({ ...task, result: fact.update(), error: null })];
    }
    if (fact.type === "ended") {
      const { status, error, interrupts } = fact.run;
      const failure = status === "failed" || status === "crashed" ? errorJson(error).message : null;
      const ends = [...running].map((node) => ({ ...named(node), interrupts: interruptsJson(interrupts, node) }));
      return ends.map((task) => () => ({ ...task, result: {}, error: failure }));
    }
    if (fact.type !== "state" || fact.checkpoint?.status !== "pending") return [];
    ({ checkpoint } = fact.checkpoint);
    running.clear();
    for (const node of fact.checkpoint.next) running.add(node);
    return [...running].map(named).map((task) => () => ({ ...task, input: fact.values(), triggers: [] }));
  };
}

const tasks: Mode = () => {
  const read = taskEvents();
  return (fact) => read(fact).map((data) => ["tasks", data]);
};

const lifecycle: Mode = () => (fact) => {
  if (fact.type !== "subgraph") return [];
  const { namespace, event } = fact;
  return [[["lifecycle", ...namespace].join("|"), () => ({ event, namespace })]];
};

/** The frames of one event come in this order, and their ids hold a mode's place in it. */
export const MODES: Readonly<Record<string, Mode>> = {
  lifecycle,
  custom,
  tools,
  "messages-tuple": messagesTuple,
  updates,
  values,
  messages,
  checkpoints,
  tasks,
};

export function readModes(fields: Fields): string[] | undefined {
  const modes = fields.someTexts("stream_mode");
  const other = modes?.find((mode) => !Object.hasOwn(MODES, mode));
  if (other !== undefined)
    throw unsupported(`the stream mode ${show(other)}; it has ${Object.keys(MODES).join(", ")}`, "stream_mode");
  return modes?.length ? [...new Set(modes)] : undefined;
}
