// A server on loopback that speaks the wire formats of OpenAI, Anthropic and Ollama, and follows a script.
import http from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { anthropic } from "./providers/anthropic.js";
import { openai } from "./providers/chat-completions.js";
import type { Answer, Format, Sent, Usage } from "./providers/format.js";
import { ollama, ollamaText } from "./providers/ollama.js";
import { responses } from "./providers/responses.js";

export type { Sent, Usage };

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
  /** It has run out of tokens. */
  isCutOff?: boolean;
  /** Reasoning, where the format has any. */
  thought?: string;
  /** Anthropic's own search, which follows the text and has no result yet. */
  search?: string;
  status?: number;
  headers?: Record<string, string>;
  /** The body ends cleanly before the finish event. */
  isUnfinished?: boolean;
  /** What happens after the first words, in place of the rest. */
  trouble?: "cut" | "hang";
}

export interface Received {
  body: any;
  headers: http.IncomingHttpHeaders;
  messages: Sent[];
  tools: ReturnType<Format["tools"]>;
  closed: Promise<unknown>;
}

/** A function answers every request from there on. */
export type Script = (Reply | ((request: Received) => Reply))[];

const FORMATS: Record<string, Format> = {
  "/v1/responses": responses,
  "/api/generate": ollamaText,
  "/v1/chat/completions": openai,
  "/v1/messages": anthropic,
  "/api/chat": ollama,
};

/** Each call must be answered by the messages that follow it at once, and nothing else may be. */
function faultOf(messages: Sent[]) {
  let open: string[] = [];
  for (const { calls = [], answers } of messages) {
    if (answers !== undefined) {
      if (!open.includes(answers)) return "a tool result answers no call";
      open.splice(open.indexOf(answers), 1);
    } else if (open.length > 0) break;
    else open = calls.map(({ id }) => id);
  }
  return open.length > 0 ? "a tool call has no result" : undefined;
}

function refusalOf(format: Format, received: Received, given: readonly Answer[]) {
  try {
    received.messages = format.read(received.body, given);
  } catch (error) {
    return (error as Error).message;
  }
  if (received.tools.some(({ parameters }) => parameters?.type !== "object")) return "a tool's schema is no object";
  return faultOf(received.messages) ?? format.refusal(received.body);
}

export async function providerServer(...script: Script) {
  const requests: Received[] = [];
  const given: Answer[] = [];
  const server = http.createServer(async (request, response) => {
    const format = FORMATS[request.url!.split("?")[0]!]!;
    const body: any = await json(request);
    const closed = new Promise((resolve) => response.on("close", resolve));
    const received: Received = { body, headers: request.headers, messages: [], tools: format.tools(body), closed };
    const n = requests.push(received);
    const send = (status: number, value: object, headers = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    const refuse = (status: number, message: string, headers = {}) =>
      send(
        status,
        format === ollama ? { error: message } : { type: "error", error: { type: "error", message } },
        headers,
      );
    const fault = refusalOf(format, received, given);
    if (fault) return refuse(400, fault);
    const reply = typeof script[0] === "function" ? script[0](received) : (script.shift() as Reply | undefined);
    if (!reply) return refuse(400, "the script has run out");
    const { text, calls = [], id = `msg_${n}`, search, thought, status, headers, isUnfinished, trouble } = reply;
    if (status) return refuse(status, "slow down", headers);
    const answer = {
      model: reply.model ?? body.model,
      usage: reply.usage === undefined ? { input: 3, output: 4 } : reply.usage,
      id,
      stop: reply.isCutOff ? format.cutOff : reply.stop,
      search,
      thought,
      words: text?.split(/(?<= )/) ?? [],
      calls: calls.map(([name, args], index) => ({ id: `call_${n}_${index}`, name, args })),
    };
    given.push(answer);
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
