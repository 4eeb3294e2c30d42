// All that the tool loop knows of a model library. `M` is the library's message, and `T` its tool.
import type { Route } from "../dsl/commands.js";
import type { Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import type { Awaitable } from "../dsl/spec.js";
import type { Attempt } from "../engine/attempt.js";
import type { Values } from "../engine/machine.js";

export interface ToolCall {
  id: string;
  name: string;
  args: unknown;
  /** Why the call must not run. */
  fault?: string;
  /** The library has held it back for an approval, by a setting that a tool node does not see. */
  isHeld?: boolean;
}

/** A model may give a call no id, or the id of another. */
export type RawToolCall = Omit<ToolCall, "id"> & { id?: string | undefined };

/** What a model has been told of all the messages before the one with the id `upTo`. It is kept on a reply. */
export interface Summary {
  text: string;
  upTo: string;
}

/** How to read and copy messages. It stands apart so that a graph with no tools does not bundle their code. */
export interface MessageFormat<M> {
  /** One item of a write as a whole message. Throws a `Refusal`. */
  parse(item: unknown): M;
  idOf(message: M): string | undefined;
  withId(message: M, id: string): M;
  /** What to write to remove a message. Its `type` must be `"remove"`, and no other message's may be. */
  removal(id: string): M;
  roleOf(message: M): "system" | "user" | "assistant" | "tool" | "other";
  /** What it says, a tool's result too; the rest of its text, such as reasoning; and how many images and files it has. */
  contentOf(message: M): { text: string; other: string; files: number };
  summaryOf(message: M): Summary | undefined;
  /** A copy that keeps a summary where no provider is sent it. */
  withSummary(reply: M, summary: Summary): M;
  callsOf(reply: M): readonly RawToolCall[];
  /** The reply with these ids, names and arguments for its calls, as a provider takes it back. Itself, if it is so already. */
  withCalls(reply: M, calls: readonly RawToolCall[]): M;
  /** The ids of the calls that a tool's message answers. */
  answeredBy(result: M): readonly string[];
  readResult(result: M, callId: string): { text: string; isError: boolean };
  editResult(result: M, callId: string, edit: { name: string } | { error: string }): M;
  /** A new message, with an id, that answers a call with an error. */
  failure(call: ToolCall, text: string): M;
  success(call: ToolCall, text: string): M;
  /** The same for a call that a person has refused, where the library tells that from an error. */
  denial?(call: ToolCall, text: string): M;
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

/** A tool that a model is offered, and that nothing runs. */
export interface ToolDescription {
  name: string;
  description: string;
  /** A JSON Schema of an object. */
  parameters: Values;
}

export interface ModelRequest<Tools> {
  system?: string | undefined;
  /** They may be what a `prompt` has returned, unparsed. */
  messages: readonly unknown[];
  tools?: Tools | undefined;
  /** It is offered beside the tools. */
  answer?: ToolDescription | undefined;
  /** The reply is not for the user, and gives no tokens. */
  isQuiet?: boolean;
}

/** `Tools` is the collection in which the library's users give their tools. It must be no function. */
export interface ModelLibrary<M, T extends ToolMarks, Tools, Model> {
  format: MessageFormat<M>;
  byName(tools: Tools): ReadonlyMap<string, T>;
  schemaOf(tool: T): unknown;
  /** A value as a tool or an answer with this schema gets it. It throws in words that a model can act on. */
  parse(schema: unknown, value: unknown): Promise<unknown>;
  jsonSchemaOf(schema: object): Awaitable<Values>;
  /** What the tool itself says of its need for an approval. A function gets the parsed arguments. */
  approvalOf?(tool: T, call: ToolCall, scope: ToolScope): boolean | ((args: never) => Awaitable<boolean>) | undefined;
  /** Whether the provider runs it, so that no call of it comes to a tool node. */
  isRemote?(tool: T): boolean;
  /** Runs one call, and lets whatever the tool throws through. A stateTool hands `scope` to `runStateTool`. */
  runTool(tool: T, call: ToolCall, scope: ToolScope): Promise<M>;
  /** Surrounds the task of one call. */
  aroundTool?(attempt: Attempt, work: () => unknown): unknown;
  /** What a model needs to be told beside the message of a tool's error. */
  detailsOf?(error: unknown, tool: T, call: ToolCall): string;
  /** One call of a model, which runs no tool. */
  ask(model: Model, request: ModelRequest<Tools>, run: Run): Promise<M[]>;
}
