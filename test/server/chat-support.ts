// Graphs of either library behind the chat routes, with real providers' clients, and the SDK's own clients in front.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import * as ai6 from "ai";
import * as ai7 from "ai-7";
import { expect, onTestFinished } from "vitest";
import { CLIENTS } from "../langchain/clients.js";
import { buildGraphs } from "../support/project.js";
import { providerServer, type Script } from "../support/provider-server.js";
import { eventually, serve } from "./support.js";

Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

const HEADS = {
  langchain: `import type { BaseChatModel as Model } from "@langchain/core/language_models/chat_models";
    import { messages, stateTool, toolAgent, type MessagesWrite } from "graphc/langchain";`,
  ai: `import type { LanguageModel as Model } from "ai";
    import { messages, stateTool, toolAgent, type MessagesWrite } from "graphc/ai";`,
};
export type Library = keyof typeof HEADS;

function specsOf(library: Library) {
  const tool = (name: string) =>
    `const ${name} = stateTool(S, { description: "${name}", ${library === "ai" ? "inputSchema" : `name: "${name}", schema`}: z.object({ n: z.number() }) },
      async ({ n }, _s, run) => ({ content: await run.context.tool("${name}", n, run) }));`;
  const head = `${HEADS[library]} import type { Run } from "graphc"; import { z } from "zod";
    type Work = (run: Run, s: unknown) => Promise<{ messages?: MessagesWrite; secret?: string }>;
    const S = state({ messages: messages(), tone: value("plain"), secret: value("SECRET") })
      .context<{ model: Model; tool: (name: string, n: number, run: Run) => Promise<string>; work: Work }>();`;
  const agent = `${head} ${tool("pay")} ${tool("look")}
    const agent = toolAgent(S, { tools: ${library === "ai" ? "{ pay, look }" : "[pay, look]"}, approve: { pay: true }, limit: 5, retry: { attempts: 2, delay: 1 } });`;
  const ends = 'input: ["messages", "tone"], output: ["messages"]';
  const work = "(s, run) => run.context.work(run, s)";
  return {
    [`${library}-agent`]: `${agent} export default agent;`,
    [`${library}-nested`]: `${agent} export default S.graph({ ${ends}, start: "agent", nodes: { agent: { graph: agent } }, edges: { agent: END } });`,
    [`${library}-work`]: `${head} export default S.graph({ ${ends}, start: "first",
      nodes: { first: ${work}, left: ${work}, right: ${work} }, edges: { first: ["left", "right"], left: END, right: END } });`,
  };
}

export const { graphs: GRAPHS } = await buildGraphs<string>({
  ...specsOf("langchain"),
  ...specsOf("ai"),
  "ai-asking": `import { tool, type LanguageModel } from "ai"; import { messages, toolAgent } from "graphc/ai"; import { z } from "zod";
    const pay = tool({ inputSchema: z.object({ n: z.number() }), needsApproval: ({ n }) => n > 5, execute: ({ n }) => ({ paid: n }) });
    export default toolAgent(state({ messages: messages() }).context<{ model: LanguageModel }>(), { tools: { pay }, limit: 3 });`,
  counter: `export default state({ n: sum() }).graph({ start: "add", nodes: { add: () => ({ n: 1 }) }, edges: { add: END } });`,
});

const at = (url: string) => ({ baseURL: `${url}/v1`, apiKey: "none" });
export const MODELS: Record<Library, Record<string, (url: string) => any>> = {
  langchain: { ...CLIENTS, responses: (url) => CLIENTS.openai(url, { useResponsesApi: true }) },
  ai: {
    anthropic: (url) => createAnthropic(at(url))("mock"),
    openai: (url) => createOpenAI(at(url)).chat("mock"),
    responses: (url) => createOpenAI(at(url))("mock"),
  },
};

const SDKS = { 6: ai6, 7: ai7 } as Record<number, any>;
export const PAIRS = [
  ["langchain", 6],
  ["langchain", 7],
  ["ai", 6],
  ["ai", 7],
] as const;

interface Setting {
  graph?: string;
  provider?: string;
  script?: Script;
  /** By node. `ask` calls the model, and gives its message. */
  work?: Record<string, (given: { run: any; s: any; ask: (prompt?: string) => Promise<any> }) => unknown>;
  tool?: (name: string, n: number, run: any) => unknown;
  options?: object;
  server?: object;
}

/** A server with one graph, named `g`. `ran` has the calls that its tools have got. */
export async function bench(library: Library, major: number, setting: Setting = {}) {
  const { graph = "agent", provider = "anthropic", script = [], work = {}, options } = setting;
  const { url: providerUrl, requests } = await providerServer(...script);
  const model = MODELS[library][provider]!(providerUrl);
  const ran: string[] = [];
  const ask = async (run: any, messages: any) => {
    if (library === "langchain") return model.invoke(messages);
    const { inRun } = await import("graphc/ai");
    return (await ai6.streamText({ model: inRun(run, model), messages }).response).messages[0];
  };
  const context = {
    model,
    async tool(name: string, n: number, run: any) {
      const own = await setting.tool?.(name, n, run);
      ran.push(`${name} ${n}`);
      return own ?? `${name} gave ${n}`;
    },
    async work(run: any, s: any) {
      const own = (prompt?: string) => ask(run, prompt ? [{ role: "user", content: prompt }] : s.messages);
      return (await work[run.node]?.({ run, s, ask: own })) ?? {};
    },
  };
  const g = GRAPHS[`${library}-${graph}`].with({ ...options });
  const start = async (more = {}) => {
    const server = await serve({ graphs: { g, counter: GRAPHS.counter }, context, ...setting.server, ...more });
    onTestFinished(server.close);
    return { ...server, ...clientsOf(`${server.url}/chat/g`, major) };
  };
  return { ...(await start()), start, requests, ran };
}

export function clientsOf(api: string, major: number) {
  const sdk = SDKS[major];
  const headersOf = (user?: string): Record<string, string> => (user ? { "x-user": user } : {});
  const call = (method: string, path: string, body?: unknown, user?: string) =>
    fetch(api + path, { method, headers: headersOf(user), ...(body !== undefined && { body: JSON.stringify(body) }) });
  const load = async (user?: string): Promise<any> => (await call("GET", "/c", undefined, user)).json();
  const client = ({ messages = [], user, headers, ...more }: any = {}) =>
    new sdk.AbstractChat({
      id: "c",
      transport: new sdk.DefaultChatTransport({ api, headers: { ...headersOf(user), ...headers } }),
      sendAutomaticallyWhen: sdk.lastAssistantMessageIsCompleteWithApprovalResponses,
      state: stateOf(messages),
      ...more,
    });
  return {
    call,
    load,
    client,
    post: (body: object, user?: string) => call("POST", "", { id: "c", ...body }, user),
    /** As a page that has just been opened. `resumed` settles when its stream has ended. */
    reopen: async (user?: string) => {
      const { messages, resumeFrom } = await load(user);
      const chat = client({ messages, user });
      const resume = () => chat.resumeStream({ headers: resumeFrom ? { "graphc-resume-from": resumeFrom } : {} });
      return { chat, resume };
    },
    /** Waits until a client is at rest with these lines, and checks that a load gives the same, in a form that the SDK takes. */
    agrees: async (chat: any, lines: string[], user?: string) => {
      await eventually(() => expect(chat.error ?? chat.status).not.toMatch(/^(submitted|streaming)$/));
      expect(chat.error).toBeUndefined();
      expect(linesOf(chat.messages)).toEqual(lines);
      const { messages } = await load(user);
      expect(linesOf(await sdk.validateUIMessages({ messages }))).toEqual(lines);
      expect(chat.messages.map(({ id }: any) => id)).toEqual(messages.map(({ id }: any) => id));
    },
  };
}

function stateOf(messages: any[]) {
  return {
    status: "ready",
    messages,
    snapshot: (thing: unknown) => structuredClone(thing),
    pushMessage(message: object) {
      this.messages = [...this.messages, structuredClone(message)];
    },
    replaceMessage(index: number, message: object) {
      this.messages = this.messages.with(index, structuredClone(message));
    },
  };
}

/** A message is a line, with `|` between its parts. Steps and closed questions show as nothing on a page. */
export function linesOf(messages: any[]): string[] {
  const wordsOf = (part: any) => {
    if (part.type === "text") return part.providerMetadata?.graphc?.unsaved ? `unsaved(${part.text})` : part.text;
    if (part.type === "reasoning") return `thinks(${part.text})`;
    if (part.type === "file") return `file(${part.url})`;
    if (part.type === "data-question") return `asks(${JSON.stringify(part.data.value)})`;
    if (part.type.startsWith("data-")) return `${part.type}(${JSON.stringify(part.data)})`;
    const outcome = part.state === "output-available" ? JSON.stringify(part.output) : (part.errorText ?? part.state);
    return `${part.type.slice(5)}(${part.input?.n ?? ""}) ${outcome}`;
  };
  const isShown = (part: any) => part.type !== "step-start" && part.data?.isOpen !== false;
  return messages.map(({ role, parts }) => `${role}: ${parts.filter(isShown).map(wordsOf).join(" | ")}`);
}

export const partsOf = (chat: any, type: string): any[] =>
  chat.messages.flatMap(({ parts }: any) => parts).filter((part: any) => part.type === type);

export const shows = (chat: any, lines: string[]) => eventually(() => expect(linesOf(chat.messages)).toEqual(lines));

export const said = (text: string, id = "u1") => ({ id, role: "user", parts: [{ type: "text", text }] });

export async function chunksOf(response: Response | Promise<Response>): Promise<any[]> {
  const text = await (await response).text();
  expect(text).toMatch(/data: \[DONE\]\n\n$/);
  return [...text.matchAll(/^data: (\{.*)$/gm)].map((match) => JSON.parse(match[1]!));
}

export async function refusal(response: Response | Promise<Response>) {
  return { status: (await response).status, ...((await (await response).json()) as object) };
}
