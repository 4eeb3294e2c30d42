// The loop of a model and its tools, as a spec.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { SystemMessage, type BaseMessage, type BaseMessageLike } from "@langchain/core/messages";
import { END, type End } from "../dsl/commands.js";
import type { Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import { state, type Retry, type Spec, type State, type StateDefinition } from "../dsl/spec.js";
import { messages, type MessagesField } from "./messages.js";
import { hasToolCalls } from "./tool-calls.js";
import { toolNode, type Tool, type Tools } from "./tool-node.js";

type Awaitable<T> = T | PromiseLike<T>;
type WithMessages = Fields & { messages: MessagesField };

export interface AgentOptions<F extends Fields, C, In = never, Out = keyof F> {
  /** The most calls of the model in one run. With `else: END` the run ends there, and otherwise it fails with `limit`. */
  limit: number | { max: number; else?: End };
  tools: Tools<Tool, C>;
  /** `context.model` by default. */
  model?: BaseChatModel | ((run: Run<C>) => Awaitable<BaseChatModel>);
  /** A system message, which is sent and not stored. A function may also return all the messages to send. */
  prompt?: string | ((s: State<F>, run: Run<C>) => Awaitable<string | readonly BaseMessageLike[]>);
  /** These two are for the model's node. */
  retry?: Retry;
  timeout?: number;
  input?: readonly In[];
  output?: readonly Out[];
}

type History = { messages: MessagesField };
type HasModel = { model: BaseChatModel };
type Given<F extends Fields, C> = Required<Pick<AgentOptions<F, C>, "model">>;

/** A graph of two nodes, `model` and `tools`, that ends when the model asks for no tool. */
export function toolAgent<F extends WithMessages, C, In extends keyof F = never, Out extends keyof F = keyof F>(
  S: StateDefinition<F, C>,
  options: AgentOptions<NoInfer<F>, NoInfer<C>, In, Out> & NoInfer<C extends HasModel ? unknown : Given<F, C>>,
): Spec<F, C, NoInfer<In>, NoInfer<Out>>;
/** The same, on a state that has only `messages`. */
export function toolAgent(
  options: AgentOptions<History, unknown, "messages"> & { model: BaseChatModel },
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
    const told = typeof prompt === "function" ? await prompt(s, run) : prompt;
    const sent = typeof told === "string" ? [new SystemMessage(told), ...s.messages] : [...(told ?? s.messages)];
    const bound = offered.length > 0 ? chosen.bindTools!([...offered]) : chosen;
    return { messages: [await bound.invoke(sent)] };
  };
  // compiler/read/evaluate/langchain.ts gives the compiler this same shape.
  return S.graph({
    ...rest,
    start: "model",
    nodes: { model: { run: ask, limit, retry, timeout }, tools: toolNode(tools) },
    edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
  });
}
