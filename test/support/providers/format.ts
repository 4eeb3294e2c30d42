// What a wire format must say for the server to speak it.

/** `input` includes what is cached and what is `written` to a cache, and `output` includes the reasoning. */
export interface Usage {
  input: number;
  output: number;
  cached?: number;
  written?: number;
  reasoning?: number;
}

export interface Answer {
  model: string;
  usage: Usage | null;
  id: string;
  stop: string | undefined;
  search: string | undefined;
  thought: string | undefined;
  words: string[];
  calls: { id: string; name: string; args: string }[];
}

/** One message of a request, whatever its format. */
export interface Sent {
  role: "system" | "user" | "assistant" | "tool";
  /** With `[image]` in place of an image. */
  text: string;
  calls?: { id: string; name: string; args: string }[];
  /** The id of the call that a result is for. */
  answers?: string;
  thought?: string | undefined;
}

export interface Format {
  /** `given` are the server's earlier answers. */
  read(body: any, given: readonly Answer[]): Sent[];
  tools(body: any): { name: string; parameters: any }[];
  /** What else the provider is known to refuse in a request. */
  refusal(body: any): string | undefined;
  /** Its word for a reply that has run out of tokens. */
  cutOff: string;
  /** How many frames end a stream. */
  ending: number;
  whole(answer: Answer): object;
  /** The frames of a stream. The first two hold some of the text. */
  frames(answer: Answer): string[];
}

export const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export function textOf(content: any): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.map(({ type, text }) => (type.includes("image") ? "[image]" : (text ?? ""))).join("");
}

export const roleOf = (role: string) => (role === "developer" ? "system" : role) as Sent["role"];
