// Requests to a server, where a test needs to see more than a client shows.
import { Client } from "@langchain/langgraph-sdk";

export function clientOf(apiUrl: string, user?: string): any {
  const defaultHeaders = user ? { "x-user": user } : {};
  return new Client({ apiUrl, apiKey: null, defaultHeaders, callerOptions: { maxRetries: 0 } });
}

/** `route` is a method and a path. */
export function request(url: string, route: string, body?: unknown, headers: Record<string, string> = {}) {
  const [method, path] = route.split(" ");
  return fetch(url + path, { method, headers, ...(body !== undefined && { body: JSON.stringify(body) }) });
}

export interface Frame {
  event: string;
  data: any;
  id: string;
}

export async function* framesOf(response: Response): AsyncGenerator<Frame, void> {
  let text = "";
  for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
    const frames = (text + piece).split("\n\n");
    text = frames.pop()!;
    for (const frame of frames.filter((one) => !one.startsWith(":"))) {
      const { data, ...rest } = Object.fromEntries(frame.split("\n").map((line) => line.split(/: (.*)/s)));
      yield { ...rest, data: JSON.parse(data) };
    }
  }
}

/** All of them, or those up to the one that `isLast`. */
export async function collect<T>(items: AsyncIterable<T>, isLast: (item: T) => boolean = () => false) {
  const found: T[] = [];
  for await (const item of items) if ((found.push(item), isLast(item))) break;
  return found;
}

export const MODES = [
  "values",
  "updates",
  "messages-tuple",
  "messages",
  "custom",
  "tools",
  "tasks",
  "checkpoints",
  "lifecycle",
];
export const CHANNELS = [
  "values",
  "updates",
  "messages",
  "tools",
  "lifecycle",
  "input",
  "checkpoints",
  "tasks",
  "custom",
];

export const endsRun = ({ data }: Frame) =>
  data.method === "lifecycle" && data.params.namespace.length === 0 && data.params.data.event !== "running";

export const texts = (values: any) => values.messages.map(({ content }: any) => content);
