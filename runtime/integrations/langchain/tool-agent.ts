// The loop of a model and its tools, as a spec.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { SystemMessage, ToolMessage, type BaseMessage, type BaseMessageLike } from "@langchain/core/messages";
import { END, type End } from "../../dsl/commands.js";
import type { Fields } from "../../dsl/fields.js";
import type { Run } from "../../dsl/run.js";
import {
  state,
  type Awaitable,
  type Definition,
  type Retry,
  type Spec,
  type State,
  type StateDefinition,
} from "../../dsl/spec.js";
import { fitResult } from "./blocks.js";
import { messages, type MessagesField } from "./messages.js";
import type { Tool } from "./tool-answer.js";
import { closeToolCalls, hasToolCalls } from "./tool-calls.js";
import { runTools, type Tools } from "./tool-node.js";

type WithMessages = Fields & { messages: MessagesField };

/** A plain tool, or a stateTool that needs no more than this state and context. */
interface AgentTool<F extends Fields, C> extends Tool {
  readonly "~run"?: (args: never, s: State<F>, run: Run<C>) => unknown;
}

export interface AgentOptions<F extends Fields, C, In = never, Out = keyof F> extends Pick<
  Definition<F, C, "model" | "tools", In, Out>,
  "input" | "output" | "inputSchema" | "migrate"
> {
  /** The most calls of the model in one run. With `else: END` the run ends there, and otherwise it fails with `limit`. */
  limit: number | { max: number; else?: End };
  tools: Tools<AgentTool<F, C>, C>;
  /** `context.model` by default. */
  model?: BaseChatModel | ((run: Run<C>) => Awaitable<BaseChatModel>) | undefined;
  /** A system message, which is sent and not stored. A function may also return all the messages to send. */
  prompt?: string | ((s: State<F>, run: Run<C>) => Awaitable<string | readonly BaseMessageLike[]>) | undefined;
  /** These two are for the model's node. */
  retry?: Retry | undefined;
  timeout?: number | undefined;
}

type History = { messages: MessagesField };
type HasModel = { model: BaseChatModel };
/** It adds no signature, which would cost an inline function the types of its parameters. */
type Given = { model: object };

/** A graph of two nodes, `model` and `tools`, that ends when the model asks for no tool. */
export function toolAgent<F extends WithMessages, C, In extends keyof F = never, Out extends keyof F = keyof F>(
  S: StateDefinition<F, C>,
  options: AgentOptions<NoInfer<F>, NoInfer<C>, In, Out> & NoInfer<C extends HasModel ? unknown : Given>,
): Spec<F, C, NoInfer<In>, NoInfer<Out>>;
/** The same, on a state that has only `messages`. */
export function toolAgent(
  options: AgentOptions<History, unknown, "messages"> & Given,
): Spec<History, unknown, never, "messages">;
export function toolAgent(
  options: AgentOptions<History, HasModel, "messages">,
): Spec<History, HasModel, never, "messages">;
export function toolAgent(first: object, second?: object): unknown {
  const S = (second ? first : state({ messages: messages() })) as StateDefinition<History>;
  const { tools, model, prompt, limit, retry, timeout, ...rest } = (second ?? first) as AgentOptions<History, unknown>;

  const ask = async (s: State<History>, run: Run): Promise<{ messages: BaseMessage[] }> => {
    const chosen = typeof model === "function" ? await model(run) : (model ?? (run.context as Partial<HasModel>).model);
    if (!chosen) throw new TypeError("toolAgent has no model; pass one as `model` in the context");
    const offered = typeof tools === "function" ? await tools(run) : tools;
    if (offered.length > 0 && !chosen.bindTools) throw new TypeError("toolAgent needs a model that can call tools");
    // A history can come with an open call, as when a tool gives its own to this agent.
    const history = closeToolCalls(s.messages);
    const told = (typeof prompt === "function" ? await prompt({ ...s, messages: history }, run) : prompt) || history;
    const sent = typeof told === "string" ? [new SystemMessage(told), ...history] : [...told];
    const bound = offered.length > 0 ? chosen.bindTools!([...offered]) : chosen;
    // The results may have been made for another provider's model.
    const provider = (chosen as Partial<BaseChatModel>)._llmType?.();
    const fitted = sent.map((message) => (ToolMessage.isInstance(message) ? fitResult(message, provider) : message));
    return { messages: [await bound.invoke(fitted)] };
  };
  // compiler/read/evaluate/langchain.ts gives the compiler this same shape.
  return S.graph({
    ...rest,
    start: "model",
    nodes: {
      model: { run: ask, limit, ...(retry && { retry }), ...(timeout !== undefined && { timeout }) },
      tools: (s, run) => runTools(tools, "messages", s, run, END) as Promise<never>,
    },
    edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
  });
}
