// The providers' real clients, each aimed at a local server.
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatOllama } from "@langchain/ollama";
import { ChatOpenAI } from "@langchain/openai";
import { memoryCheckpointer } from "graphc";
import { providerServer, type Reply } from "../support/provider-server.js";
import { eventsOf } from "./support.js";

export const CLIENTS = {
  openai: (url: string, more = {}) =>
    new ChatOpenAI({ model: "mock", apiKey: "none", maxRetries: 0, configuration: { baseURL: `${url}/v1` }, ...more }),
  anthropic: (url: string, more = {}) =>
    new ChatAnthropic({ model: "mock", apiKey: "none", maxRetries: 0, anthropicApiUrl: url, ...more }),
  ollama: (url: string, more = {}) => new ChatOllama({ model: "mock", baseUrl: url, ...more }),
};
export type Provider = keyof typeof CLIENTS;

/** A tool loop as `toolAgent` and as a user writes it. Both take their model and tools from the context. */
export const CHAT = `import type { Tool } from "graphc/langchain";
  export const S = state({ messages: messages() }).context<{ model: BaseChatModel; tools: Tool[] }>();`;
export const LOOPS = {
  agent: `${CHAT} export default toolAgent(S, { tools: (run) => run.context.tools, limit: 3 });`,
  byHand: `${CHAT} export default S.graph({ start: "model",
    edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
    nodes: { tools: toolNode(({ context }) => context.tools), model: { limit: 3, run: async (s, { context }) =>
      ({ messages: await context.model.bindTools!(context.tools).invoke(s.messages) }) } } });`,
};

/** Each loop, under each way to call it. */
export const WAYS = [
  ["agent", "invoke"],
  ["agent", "stream"],
  ["byHand", "invoke"],
  ["byHand", "stream"],
] as const;

interface Setting {
  provider: Provider;
  how?: "invoke" | "stream";
  tools?: unknown[];
  /** For the client's constructor. */
  client?: object;
}

/** A thread with a server that follows the script. `say` takes one turn, and gives the history after it. */
export async function chat(bare: any, { provider, how, tools = [], client }: Setting, ...script: Reply[]) {
  const { url, requests } = await providerServer(...script);
  const model = CLIENTS[provider](url, client);
  const graph = bare.with({ context: { model, tools }, thread: "t", checkpointer: memoryCheckpointer() });
  const history = async (): Promise<any[]> => (await graph.getState()).values.messages;
  const say = async (messages: unknown) => {
    await (how === "stream" ? eventsOf(graph.stream({ messages })) : graph.invoke({ messages }));
    return history();
  };
  return { graph, model, requests, history, say };
}
