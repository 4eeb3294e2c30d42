// All that the tool loop knows of a model library. `M` is the library's message, and `T` its tool.
import type { Route } from "../dsl/commands.js";
import type { Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import type { Attempt } from "../engine/attempt.js";
import type { Values } from "../engine/machine.js";

export interface ToolCall {
  id: string;
  name: string;
  args: unknown;
  /** Why the call must not run. */
  fault?: string;
}

/** A model may give a call no id, or the id of another. */
export type RawToolCall = Omit<ToolCall, "id"> & { id?: string | undefined };

/** How to read and copy messages. It stands apart so that a graph with no tools does not bundle their code. */
export interface MessageFormat<M> {
  /** One item of a write as a whole message. Throws a `Refusal`. */
  parse(item: unknown): M;
  idOf(message: M): string | undefined;
  withId(message: M, id: string): M;
  /** What to write to remove a message. Its `type` must be `"remove"`, and no other message's may be. */
  removal(id: string): M;
  roleOf(message: M): "assistant" | "tool" | "other";
  callsOf(reply: M): readonly RawToolCall[];
  /** The reply with these ids and names for its calls, as a provider takes it back. Itself, if it is so already. */
  withCalls(reply: M, calls: readonly RawToolCall[]): M;
  /** The ids of the calls that a tool's message answers. */
  answeredBy(result: M): readonly string[];
  readResult(result: M, callId: string): { text: string; isError: boolean };
  editResult(result: M, callId: string, edit: { name: string } | { error: string }): M;
  /** A new message, with an id, that answers a call with an error. */
  failure(call: ToolCall, text: string): M;
  /** What has stopped a reply before the model was done. */
  cutOffBy?(reply: M): string | undefined;
  /** Whether the provider wants a reply sent back, to go on with tools of its own. */
  isPaused?(reply: M): boolean;
  /** These two mend what the reply's provider would refuse to be sent. */
  fitReply?(history: readonly M[], place: number): M;
  fitResult?(result: M, reply: M): M;
}

export interface ToolMarks {
  /** The state of a stateTool. */
  readonly "~fields"?: Fields;
  readonly returnDirect?: boolean | undefined;
}

/** What one call of a stateTool is given, and what it leaves beside its content. */
export interface ToolScope {
  s: unknown;
  run: Run;
  update?: Values | undefined;
  goto?: Route | undefined;
}

/** `Tools` is the collection in which the library's users give their tools. It must be no function. */
export interface ModelLibrary<M, T extends ToolMarks, Tools, Model> {
  format: MessageFormat<M>;
  byName(tools: Tools): ReadonlyMap<string, T>;
  /** Runs one call, and lets whatever the tool throws through. A stateTool hands `scope` to `runStateTool`. */
  runTool(tool: T, call: ToolCall, scope: ToolScope): Promise<M>;
  /** Surrounds the task of one call. */
  aroundTool?(attempt: Attempt, work: () => unknown): unknown;
  /** What a model needs to be told beside the message of a tool's error. */
  detailsOf?(error: unknown, tool: T, call: ToolCall): string;
  /** One call of a model, which runs no tool. `messages` may be what a `prompt` has returned, unparsed. */
  ask(model: Model, request: { system?: string; messages: readonly unknown[]; tools: Tools }, run: Run): Promise<M[]>;
}
