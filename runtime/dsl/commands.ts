/** The target that ends a branch. */
export const END = "__end__" as const;
export type End = typeof END;

/** Marks the values below. It is a symbol so that no parsed JSON can pass for one of them. */
export const COMMAND: unique symbol = Symbol.for("graphc.command");

export interface Overwrite<T> {
  readonly [COMMAND]: "overwrite";
  readonly value: T;
}

export interface Send<Name extends string = string, Payload = unknown> {
  readonly [COMMAND]: "send";
  readonly node: Name;
  readonly payload: Payload;
}

/** Where a router or a `goto` leads: one target, or a list of targets and sends that run in parallel. */
export type Route<Name extends string = string> = Name | End | Send<Name> | readonly (Name | End | Send<Name>)[];

export interface Goto<To = Route, Update = unknown> {
  readonly [COMMAND]: { to: To; update: Update | undefined };
}

export type Resume<Answer = unknown> =
  | { readonly [COMMAND]: "resume"; readonly answer: Answer }
  | { readonly [COMMAND]: "resumeEach"; readonly answers: Readonly<Record<string, Answer>> };

/** An input that answers a thread's one open question. */
export function resume<Answer>(answer: Answer): Resume<Answer> {
  return { [COMMAND]: "resume", answer };
}

/** An input that answers some open questions by id. An id can be answered only once. */
export function resumeEach<Answer>(answers: Readonly<Record<string, Answer>>): Resume<Answer> {
  return { [COMMAND]: "resumeEach", answers };
}

/** A write that sets a field and skips its reducer. */
export function overwrite<T>(value: T): Overwrite<T> {
  return { [COMMAND]: "overwrite", value };
}

/** One task for an `each` node. */
export function send<const Name extends string, Payload>(node: Name, payload: Payload): Send<Name, Payload> {
  return { [COMMAND]: "send", node, payload };
}

/** A node's result that takes the place of its edge for this visit. */
export function goto<const To extends Route>(to: To): Goto<To, never>;
export function goto<const To extends Route, Update>(to: To, update: Update): Goto<To, Update>;
export function goto(to: Route, update?: unknown): Goto {
  return { [COMMAND]: { to, update } };
}

export function commandOf(candidate: unknown): (Overwrite<unknown> | Send | Goto | Resume)[typeof COMMAND] | undefined {
  return (candidate as Goto | null | undefined)?.[COMMAND];
}

export function isResume(input: unknown): input is Resume {
  return commandOf(input) === "resume" || commandOf(input) === "resumeEach";
}

export function isOverwrite(write: unknown): write is Overwrite<unknown> {
  return typeof write === "object" && commandOf(write) === "overwrite";
}
