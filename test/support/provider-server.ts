// A server on loopback that speaks the wire formats of OpenAI, Anthropic and Ollama, and follows a script.
import http from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** `input` includes what is cached and what is `written` to a cache, and `output` includes the reasoning. */
export interface Usage {
  input: number;
  output: number;
  cached?: number;
  written?: number;
  reasoning?: number;
}

export interface Reply {
  model?: string;
  /** `null` leaves it out. */
  usage?: Usage | null;
  text?: string;
  /** Names, and arguments as JSON text. */
  calls?: [name: string, args: string][];
  id?: string;
  /** The provider's word for why the reply ends, when it is not the usual one. */
  stop?: string;
  /** Anthropic's own search, which follows the text and has no result yet. */
  search?: string;
  status?: number;
  headers?: Record<string, string>;
  /** The body ends cleanly before the finish event. */
  isUnfinished?: boolean;
  /** What happens after the first words, in place of the rest. */
  trouble?: "cut" | "hang";
}

interface Answer {
  model: string;
  usage: Usage | null;
  id: string;
  stop: string | undefined;
  search: string | undefined;
  words: string[];
  calls: { id: string; name: string; args: string }[];
}

/** What one message of a request asks for and answers, by id. */
type Turn = { asks: string[]; answers: string[] };

interface Format {
  turn(message: any): Turn;
  /** What else the provider is known to refuse in a history. */
  refusal(messages: any[]): string | undefined;
  /** How many frames end a stream. */
  ending: number;
  whole(answer: Answer): object;
  /** The frames of a stream. The first two hold some of the text. */
  frames(answer: Answer): string[];
}

const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

const openaiUsage = (usage: Usage | null) =>
  usage && {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    ...(usage.cached && { prompt_tokens_details: { cached_tokens: usage.cached } }),
    ...(usage.reasoning && { completion_tokens_details: { reasoning_tokens: usage.reasoning } }),
  };

const openai: Format = {
  turn: (message) => ({
    asks: (message.tool_calls ?? []).map(({ id }: any) => id),
    answers: message.role === "tool" ? [message.tool_call_id] : [],
  }),
  refusal(messages) {
    const names = messages.flatMap(({ name, tool_calls: calls = [] }) => [
      name ?? "none",
      ...calls.map((call: any) => call.function.name),
    ]);
    if (names.some((name) => !/^[\w-]{1,64}$/.test(name))) return "a name does not match the pattern";
    const parts = messages.flatMap(({ role, content }) => (role === "tool" && Array.isArray(content) ? content : []));
    return parts.some(({ type, text }) => type !== "text" || text === undefined)
      ? "a tool's part is no text"
      : undefined;
  },
  ending: 3,
  whole: ({ model, usage, id, words, calls, stop }) => ({
    id,
    object: "chat.completion",
    model,
    choices: [
      {
        index: 0,
        finish_reason: stop ?? (calls.length > 0 ? "tool_calls" : "stop"),
        message: {
          role: "assistant",
          content: words.join(""),
          ...(calls.length > 0 && {
            tool_calls: calls.map(({ id, name, args }) => ({
              id,
              type: "function",
              function: { name, arguments: args },
            })),
          }),
        },
      },
    ],
    usage: openaiUsage(usage),
  }),
  frames({ model, usage, id, words, calls, stop }) {
    const frame = (rest: object) =>
      `data: ${JSON.stringify({ id, object: "chat.completion.chunk", model, ...rest })}\n\n`;
    const delta = (delta: object, reason: string | null = null) =>
      frame({ choices: [{ index: 0, delta, finish_reason: reason }] });
    return [
      delta({ role: "assistant", content: "" }),
      ...words.map((content) => delta({ content })),
      ...calls.flatMap(({ id, name, args }, index) => [
        delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
        ...halves(args).map((part) => delta({ tool_calls: [{ index, function: { arguments: part } }] })),
      ]),
      delta({}, stop ?? (calls.length > 0 ? "tool_calls" : "stop")),
      frame({ choices: [], usage: openaiUsage(usage) }),
      "data: [DONE]\n\n",
    ];
  },
};

/** OpenAI's Responses API, for text alone. */
const responses: Format = {
  turn: () => ({ asks: [], answers: [] }),
  refusal: () => undefined,
  ending: 1,
  whole: ({ model, usage, id, words }) => ({
    id,
    object: "response",
    model,
    status: "completed",
    output: [
      {
        id,
        type: "message",
        role: "assistant",
        content: [{ type: "output_text", text: words.join(""), annotations: [] }],
      },
    ],
    usage: usage && {
      input_tokens: usage.input,
      output_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      input_tokens_details: { cached_tokens: usage.cached ?? 0 },
      output_tokens_details: { reasoning_tokens: usage.reasoning ?? 0 },
    },
  }),
  frames: (answer) =>
    [
      { type: "response.created", response: { id: answer.id, model: answer.model } },
      ...answer.words.map((delta) => ({
        type: "response.output_text.delta",
        output_index: 0,
        content_index: 0,
        delta,
      })),
      { type: "response.completed", response: responses.whole(answer) },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`),
};

/** Anthropic counts what is cached apart from the rest of the input. */
const anthropicUsage = (usage: Usage | null) =>
  usage && {
    input_tokens: usage.input - (usage.cached ?? 0) - (usage.written ?? 0),
    output_tokens: usage.output,
    cache_read_input_tokens: usage.cached,
    cache_creation_input_tokens: usage.written,
  };

const SEARCH = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} };

const anthropic: Format = {
  turn({ content }) {
    const blocks = (type: string) => (Array.isArray(content) ? content.filter((block) => block.type === type) : []);
    return {
      asks: blocks("tool_use").map(({ id }) => id),
      answers: blocks("tool_result").map((block) => block.tool_use_id),
    };
  },
  refusal(messages) {
    const blocks = ({ content }: any) => (Array.isArray(content) ? content : [{ type: "text", text: content }]);
    const isEmpty = (message: any) =>
      blocks(message).length === 0 || blocks(message).some(({ text }: any) => text === "");
    if (messages.slice(0, -1).some(isEmpty)) return "all messages must have non-empty content";
    const all = messages.flatMap(blocks);
    if (all.some(({ type, name }) => type === "tool_use" && !/^[\w-]{1,128}$/.test(name)))
      return "a name does not match the pattern";
    if (all.some(({ type, input }) => type === "tool_use" && typeof input !== "object")) return "an input is no object";
    const isSearching = all.some(({ type }) => type === "server_tool_use");
    return isSearching && messages.at(-1).role === "user" ? "a search has no result" : undefined;
  },
  ending: 2,
  whole: ({ model, usage, id, words, calls, stop, search }) => ({
    id,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(words.length > 0 ? [{ type: "text", text: words.join("") }] : []),
      ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: JSON.parse(args || "{}") })),
      ...(search ? [{ ...SEARCH, input: { query: search } }] : []),
    ],
    stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn"),
    usage: anthropicUsage(usage),
  }),
  frames({ model, usage, id, words, calls, stop, search }) {
    const frame = (type: string, rest: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
    const blocks = [
      ...(words.length > 0
        ? [{ start: { type: "text", text: "" }, deltas: words.map((text) => ({ type: "text_delta", text })) }]
        : []),
      ...calls.map(({ id, name, args }) => ({
        start: { type: "tool_use", id, name, input: {} },
        deltas: halves(args).map((part) => ({ type: "input_json_delta", partial_json: part })),
      })),
      ...(search
        ? [{ start: SEARCH, deltas: [{ type: "input_json_delta", partial_json: JSON.stringify({ query: search }) }] }]
        : []),
    ];
    const message = {
      id,
      type: "message",
      role: "assistant",
      model,
      content: [],
      usage: anthropicUsage(usage && { ...usage, output: 1 }),
    };
    const [start = "", ...rest] = blocks.flatMap(({ start, deltas }, index) => [
      frame("content_block_start", { index, content_block: start }),
      ...deltas.map((delta) => frame("content_block_delta", { index, delta })),
      frame("content_block_stop", { index }),
    ]);
    return [
      frame("message_start", { message }) + start,
      ...rest,
      frame("message_delta", {
        delta: { stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn") },
        usage: { output_tokens: usage?.output },
      }),
      frame("message_stop"),
    ];
  },
};

const ollamaLine = ({ model, usage, stop = "stop" }: Answer, message: object, done: boolean) => ({
  model,
  message: { role: "assistant", content: "", ...message },
  done,
  ...(done && { done_reason: stop, prompt_eval_count: usage?.input, eval_count: usage?.output }),
});
const ollamaCalls = (calls: Answer["calls"]) =>
  calls.length > 0
    ? { tool_calls: calls.map(({ name, args }) => ({ function: { name, arguments: JSON.parse(args || "{}") } })) }
    : {};

const ollama: Format = {
  // Its calls have no ids, so results are only counted.
  turn: (message) => ({ asks: (message.tool_calls ?? []).map(() => ""), answers: message.role === "tool" ? [""] : [] }),
  refusal: () => undefined,
  ending: 1,
  whole: (answer) => ollamaLine(answer, { content: answer.words.join(""), ...ollamaCalls(answer.calls) }, true),
  frames: (answer) =>
    [
      ...answer.words.map((content) => ollamaLine(answer, { content }, false)),
      ollamaLine(answer, ollamaCalls(answer.calls), false),
      ollamaLine(answer, {}, true),
    ].map((line) => `${JSON.stringify(line)}\n`),
};

/** Ollama's text models. It reads `response`, and passes over the rest. */
const ollamaText: Format = {
  ...ollama,
  frames: (answer) =>
    [
      ...answer.words.map((response) => ({ ...ollamaLine(answer, {}, false), response })),
      ollamaLine(answer, {}, true),
    ].map((line) => `${JSON.stringify(line)}\n`),
};

const FORMATS: Record<string, Format> = {
  "/v1/responses": responses,
  "/api/generate": ollamaText,
  "/v1/chat/completions": openai,
  "/v1/messages": anthropic,
  "/api/chat": ollama,
};

/** Each call must be answered by the messages that follow it at once, and nothing else may be. */
function faultOf(turns: Turn[]) {
  let open: string[] = [];
  for (const { asks, answers } of turns) {
    for (const id of answers) {
      if (!open.includes(id)) return "a tool result answers no call";
      open.splice(open.indexOf(id), 1);
    }
    if (answers.length > 0) continue;
    if (open.length > 0) break;
    open = asks;
  }
  return open.length > 0 ? "a tool call has no result" : undefined;
}

export async function providerServer(...script: Reply[]) {
  const requests: { body: any; closed: Promise<unknown> }[] = [];
  const server = http.createServer(async (request, response) => {
    const format = FORMATS[request.url!.split("?")[0]!]!;
    const body: any = await json(request);
    const n = requests.push({ body, closed: new Promise((resolve) => response.on("close", resolve)) });
    const send = (status: number, value: object, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    const refuse = (status: number, message: string, headers = {}) =>
      send(
        status,
        format === ollama ? { error: message } : { type: "error", error: { type: "error", message } },
        headers,
      );
    const { messages = [] } = body;
    const fault = faultOf(messages.map((message: unknown) => format.turn(message))) ?? format.refusal(messages);
    if (fault) return refuse(400, fault);
    const reply = script.shift()!;
    const { text, calls = [], id = `msg_${n}`, stop, search, status, headers, isUnfinished, trouble } = reply;
    if (status) return refuse(status, "slow down", headers);
    const answer = {
      model: reply.model ?? body.model,
      usage: reply.usage === undefined ? { input: 3, output: 4 } : reply.usage,
      id,
      stop,
      search,
      words: text?.split(/(?<= )/) ?? [],
      calls: calls.map(([name, args], index) => ({ id: `call_${n}_${index}`, name, args })),
    };
    if (!body.stream && !trouble) return send(200, format.whole(answer));
    response.writeHead(200, { "content-type": format === ollama ? "application/x-ndjson" : "text/event-stream" });
    const frames = format.frames(answer).slice(0, isUnfinished ? -format.ending : undefined);
    for (const frame of trouble ? frames.slice(0, 2) : frames)
      await new Promise((resolve) => response.write(frame, resolve));
    if (trouble === "cut") response.socket!.end();
    else if (!trouble) response.end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
