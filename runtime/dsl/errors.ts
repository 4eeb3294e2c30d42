export type ErrorCode =
  | "node-failed"
  | "limit"
  | "budget"
  | "rule"
  | "aborted"
  | "invalid-input"
  | "invalid-update"
  | "invalid-route"
  | "invalid-resume"
  | "stale"
  | "thread-busy"
  | "thread-paused"
  | "thread-mismatch"
  | "unsaveable"
  | "storage";

/** Every failure of a call to a graph. */
export class GraphError extends Error {
  override name = "GraphError";
  declare readonly code: ErrorCode;
  /** The node at fault. One inside a subgraph is named `"sub/inner"`. */
  declare node?: string;
  /** The state after the last whole step. */
  declare state?: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, details: { node?: string; cause?: unknown } = {}) {
    super(message, details);
    this.code = code;
    if (details.node !== undefined) this.node = details.node;
  }
}

/** The error for an input or an option that cannot be used. */
export function invalidInput(message: string): GraphError {
  return new GraphError("invalid-input", message);
}

/** Thrown by the checks that generated code calls. The step loop turns it into a `GraphError` that names the node. */
export class Refusal extends Error {}

/** Names a value in a message without printing what an object holds. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "a list";
  return value && typeof value === "object" ? "an object" : String(value as number);
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null | undefined)?.message ?? show(error);
}
