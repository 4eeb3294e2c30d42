// The types of an agent over the AI SDK's models and tools.
import type { LanguageModel, ModelMessage } from "ai";
import type { HistoryOptions } from "../../agents/history.js";
import { agentSpec, type Agent, type WithResponse } from "../../agents/tool-agent.js";
import type { End } from "../../dsl/commands.js";
import type { Fields } from "../../dsl/fields.js";
import type { Run } from "../../dsl/run.js";
import type { Schema } from "../../dsl/schema.js";
import { state } from "../../dsl/spec.js";
import type { Awaitable, Definition, Retry, State, StateDefinition } from "../../dsl/spec.js";
import { libraryFor } from "./library.js";
import { messages, type MessagesField } from "./messages.js";
import type { Approve, Tools } from "./tool-node.js";
import type { ToolRecord } from "./tool-result.js";

type WithMessages = Fields & { messages: MessagesField };

/** Plain tools, and stateTools that need no more than this state and context. */
type Fitting<T, F extends Fields, C> = {
  [Name in keyof T]: T[Name] extends { readonly "~fields": Fields }
    ? { readonly "~run"?: (args: never, s: State<F>, run: Run<C>) => unknown }
    : unknown;
};

export interface AgentOptions<F extends Fields, C, In = never, Out = keyof F, R = never, T = ToolRecord> extends Pick<
  Definition<WithResponse<F, NoInfer<R>>, C, "model" | "tools", In, Out>,
  "input" | "output" | "inputSchema" | "migrate" | "budget" | "rules"
> {
  /** The most calls of the model in one run. With `else: END` the run ends there, and otherwise it fails with `limit`. */
  limit: number | { max: number; else?: End };
  tools: Tools<T & NoInfer<Fitting<T, F, C>>, C>;
  /** `context.model` by default. */
  model?: LanguageModel | ((run: Run<C>) => Awaitable<LanguageModel>) | undefined;
  /** A system message, which is sent and not stored. A function may also return all the messages to send. */
  prompt?: string | ((s: State<F>, run: Run<C>) => Awaitable<string | readonly (ModelMessage | string)[]>) | undefined;
  /** Pauses before these tools, with the question `{ tool, args, toolCallId }`. */
  approve?: Approve<NoInfer<T>, State<F>> | undefined;
  /** Cuts what the model is sent down to size. */
  history?: HistoryOptions | undefined;
  /** The model must end with an answer that fits this schema, which goes into the field `response`. */
  response?: Schema<R> | undefined;
  /** These two are for the model's node. */
  retry?: Retry | undefined;
  timeout?: number | undefined;
}

type History = { messages: MessagesField };
type HasModel = { model: LanguageModel };
/** It adds no signature, which would cost an inline function the types of its parameters. */
type Given = { model: object | string };

/** A graph of two nodes, `model` and `tools`, that ends when the model asks for no tool. */
export function toolAgent<
  F extends WithMessages,
  C,
  In extends keyof F = never,
  Out extends keyof F | "response" = keyof F | "response",
  R = never,
  T extends ToolRecord = ToolRecord,
>(
  S: StateDefinition<F, C>,
  options: AgentOptions<NoInfer<F>, NoInfer<C>, In, Out, R, T> & NoInfer<C extends HasModel ? unknown : Given>,
): Agent<F, C, NoInfer<In>, NoInfer<Out>, NoInfer<R>>;
/** The same, on a state that has only `messages`. */
export function toolAgent<
  Out extends "messages" | "response" = "messages" | "response",
  R = never,
  T extends ToolRecord = ToolRecord,
>(
  options: AgentOptions<History, unknown, "messages", Out, R, T> & Given,
): Agent<History, unknown, never, NoInfer<Out>, NoInfer<R>>;
export function toolAgent<
  Out extends "messages" | "response" = "messages" | "response",
  R = never,
  T extends ToolRecord = ToolRecord,
>(
  options: AgentOptions<History, HasModel, "messages", Out, R, T>,
): Agent<History, HasModel, never, NoInfer<Out>, NoInfer<R>>;
export function toolAgent(first: object, second?: object): unknown {
  const S = (second ? first : state({ messages: messages() })) as StateDefinition<History>;
  return agentSpec(libraryFor("messages"), S, (second ?? first) as AgentOptions<History, unknown>);
}
