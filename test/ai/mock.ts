// A model of the AI SDK that answers from a script, whether it is asked to stream or not.
import type { Major } from "./project.js";

export interface Step {
  text?: string;
  /** A name, the input as data or as raw text, and an id. */
  calls?: [name: string, input: unknown, id?: string][];
  /** Parts that come first, as they are. */
  parts?: object[];
  finish?: [unified: string, raw?: string];
  usage?: object | null;
  throws?: unknown;
  /** Takes the place of a stream's finish. With `hang` the request never ends. */
  end?: object[] | "hang";
}

const USAGE = { inputTokens: { total: 10 }, outputTokens: { total: 5 } };

export function mockModel(major: Major, ...steps: Step[]) {
  const requests: any[] = [];
  const next = (params: object) => {
    const n = requests.push(params);
    const { text, calls = [], parts = [], finish, usage = USAGE, throws, end } = steps[n - 1] ?? steps.at(-1)!;
    if (throws) throw throws;
    const [unified, raw] = finish ?? [calls.length > 0 ? "tool-calls" : "stop"];
    const asked = calls.map(([toolName, input, toolCallId], at) => ({
      type: "tool-call",
      toolCallId: toolCallId ?? `c${n}_${at}`,
      toolName,
      input: typeof input === "string" ? input : JSON.stringify(input),
    }));
    const ending = { finishReason: { unified, raw }, usage: usage ?? { inputTokens: {}, outputTokens: {} } };
    return { text, parts, asked, ending, end };
  };
  return {
    specificationVersion: major === "6" ? "v3" : "v4",
    provider: "mock",
    modelId: "mock-1",
    supportedUrls: { "*/*": [/.*/] },
    requests,
    async doGenerate(params: object) {
      const { text, parts, asked, ending, end } = next(params);
      if (end === "hang") await new Promise(() => {});
      return { content: [...parts, ...(text ? [{ type: "text", text }] : []), ...asked], ...ending, warnings: [] };
    },
    async doStream(params: object) {
      const { text, parts, asked, ending, end = [{ type: "finish", ...ending }] } = next(params);
      const words = (text?.match(/\S+\s*/g) ?? []).map((delta) => ({ type: "text-delta", id: "t", delta }));
      const said = text ? [{ type: "text-start", id: "t" }, ...words, { type: "text-end", id: "t" }] : [];
      const all = [{ type: "stream-start", warnings: [] }, ...parts, ...said, ...asked, ...(end === "hang" ? [] : end)];
      const pull = (controller: ReadableStreamDefaultController) =>
        all.length > 0 ? controller.enqueue(all.shift()) : end === "hang" ? undefined : controller.close();
      return { stream: new ReadableStream({ pull }) };
    },
  };
}

export async function eventsOf(stream: AsyncIterable<any>) {
  const events: any[] = [];
  for await (const event of stream) events.push(event);
  return { events, tokens: events.filter(({ type }) => type === "token"), output: events.at(-1).output };
}
