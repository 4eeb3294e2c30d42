// What a node threw is saved for `run.error`. An error can hold anything, such as a socket, so this keeps what it can.
import { GraphError, messageOf, type ErrorCode } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { Failure } from "../engine/frame.js";
import type { Codec } from "../saving/codec.js";

const BUILT_IN = [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError];
const DEEPEST_CAUSE = 4;

type Saved = { thrown: Json } | { error: { name: string; message: string; stack: string; own: Json; cause: Json } };

export function saveFailure({ error }: Failure, codec: Codec, depth = 0): Json {
  const attempt = (value: unknown): Json | undefined => {
    try {
      return codec.encode(value, "");
    } catch {
      return undefined;
    }
  };
  const thrown = attempt(error);
  if (thrown !== undefined) return { thrown };
  const { name = "Error", stack = "", cause } = error as Partial<Error>;
  // Objects on an error, such as the request that failed, may hold the secrets of the context.
  const own = Object.entries(error as object).filter(
    ([key, value]) => key !== "cause" && Object(value) !== value && attempt(value) !== undefined,
  );
  return {
    error: {
      name: String(name),
      message: String(messageOf(error)),
      stack: String(stack),
      own: attempt(Object.fromEntries(own))!,
      cause: cause === undefined || depth >= DEEPEST_CAUSE ? null : saveFailure({ error: cause }, codec, depth + 1),
    },
  };
}

export function loadFailure(json: Json, codec: Codec): Failure {
  const saved = json as Saved;
  if ("thrown" in saved) return { error: codec.decode(saved.thrown) };
  const { name, message, stack, cause } = saved.error;
  const own = codec.decode(saved.error.own) as { code?: ErrorCode };
  const options = cause === null ? {} : { cause: loadFailure(cause, codec).error };
  const error =
    name === "GraphError"
      ? new GraphError(own.code!, message, options)
      : new (BUILT_IN.find((type) => type.name === name) ?? Error)(message, options);
  Object.defineProperties(error, Object.getOwnPropertyDescriptors(own));
  if (error.name !== name) Object.defineProperty(error, "name", { value: name, writable: true, configurable: true });
  return { error: Object.assign(error, { stack }) };
}
