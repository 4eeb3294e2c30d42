// The types of an agent over LangChain's models and tools.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessageLike } from "@langchain/core/messages";
import type { HistoryOptions } from "../../agents/history.js";
import { agentSpec, type Agent, type WithResponse } from "../../agents/tool-agent.js";
import type { End } from "../../dsl/commands.js";
import type { Fields } from "../../dsl/fields.js";
import type { Run } from "../../dsl/run.js";
import type { Schema } from "../../dsl/schema.js";
import { state } from "../../dsl/spec.js";
import type { Awaitable, Definition, Retry, State, StateDefinition } from "../../dsl/spec.js";
import { library, type AgentModel } from "./library.js";
import { messages, type MessagesField } from "./messages.js";
import type { Approve, Tools } from "./tool-node.js";
import type { Tool } from "./tool-result.js";

type WithMessages = Fields & { messages: MessagesField };

/** A plain tool, or a stateTool that needs no more than this state and context. */
interface AgentTool<F extends Fields, C> extends Tool {
  readonly "~run"?: (args: never, s: State<F>, run: Run<C>) => unknown;
}

export interface AgentOptions<F extends Fields, C, In = never, Out = keyof F, R = never> extends Pick<
  Definition<WithResponse<F, NoInfer<R>>, C, "model" | "tools", In, Out>,
  "input" | "output" | "inputSchema" | "migrate" | "budget" | "rules"
> {
  /** The most calls of the model in one run. With `else: END` the run ends there, and otherwise it fails with `limit`. */
  limit: number | { max: number; else?: End };
  tools: Tools<AgentTool<F, C>, C>;
  /** `context.model` by default. It may have fallbacks, from `withFallbacks`. */
  model?: AgentModel | ((run: Run<C>) => Awaitable<AgentModel>) | undefined;
  /** A system message, which is sent and not stored. A function may also return all the messages to send. */
  prompt?: string | ((s: State<F>, run: Run<C>) => Awaitable<string | readonly BaseMessageLike[]>) | undefined;
  /** Pauses before these tools, with the question `{ tool, args, toolCallId }`. */
  approve?: Approve<State<F>> | undefined;
  /** Cuts what the model is sent down to size. */
  history?: HistoryOptions | undefined;
  /** The model must end with an answer that fits this schema, which goes into the field `response`. */
  response?: Schema<R> | undefined;
  /** These two are for the model's node. */
  retry?: Retry | undefined;
  timeout?: number | undefined;
}

type History = { messages: MessagesField };
type HasModel = { model: BaseChatModel };
/** It adds no signature, which would cost an inline function the types of its parameters. */
type Given = { model: object };

/** A graph of two nodes, `model` and `tools`, that ends when the model asks for no tool. */
export function toolAgent<
  F extends WithMessages,
  C,
  In extends keyof F = never,
  Out extends keyof F | "response" = keyof F | "response",
  R = never,
>(
  S: StateDefinition<F, C>,
  options: AgentOptions<NoInfer<F>, NoInfer<C>, In, Out, R> & NoInfer<C extends HasModel ? unknown : Given>,
): Agent<F, C, NoInfer<In>, NoInfer<Out>, NoInfer<R>>;
/** The same, on a state that has only `messages`. */
export function toolAgent<Out extends "messages" | "response" = "messages" | "response", R = never>(
  options: AgentOptions<History, unknown, "messages", Out, R> & Given,
): Agent<History, unknown, never, NoInfer<Out>, NoInfer<R>>;
export function toolAgent<Out extends "messages" | "response" = "messages" | "response", R = never>(
  options: AgentOptions<History, HasModel, "messages", Out, R>,
): Agent<History, HasModel, never, NoInfer<Out>, NoInfer<R>>;
export function toolAgent(first: object, second?: object): unknown {
  const S = (second ? first : state({ messages: messages() })) as StateDefinition<History>;
  return agentSpec(library, S, (second ?? first) as AgentOptions<History, unknown>);
}
