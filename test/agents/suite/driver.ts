// All that the suite knows of a model library.

export const APIS = ["chat", "responses", "anthropic"] as const;
export type Api = (typeof APIS)[number];

/** A stored message, whatever its library. */
export interface Stored {
  role: string;
  /** With `[image]` in place of an image. */
  text: string;
  calls?: { name: string; args: unknown }[];
  isError?: boolean;
}

export interface Driver {
  /** A project with graphc and the library installed. */
  project(files: Record<string, string>): string;
  /** These four give source text. The imports must also name the type of a model `Model`, and of tools `ToolSet`. */
  imports: string;
  tool: (name: string, schema: string, fn: string) => string;
  stateTool: (name: string, schema: string, fn: string) => string;
  tools: (...names: string[]) => string;
  /** The provider's real client, aimed at a local server. */
  models: Record<Api, (url: string) => unknown>;
  /** What every call is given. With the models, it turns the clients' own retries off. */
  options?: object;
  read(message: any): Stored[];
  idOf(message: any): string;
  /** A reply with these calls, which replaces the message with that id. */
  reply(id: string, calls: { id: string; name: string; args: object }[]): unknown;
  withImage(text: string, base64: string): unknown;
  mcp(): Promise<{ tools: unknown; close: () => Promise<void> }>;
}
