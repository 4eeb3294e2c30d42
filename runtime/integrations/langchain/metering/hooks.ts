// Steps in between LangChain and a model's own code, which is where a request leaves. A callback would not do: it starts
// before the cache is asked, never hears of a stream that is dropped, and is skipped by `streamEvents`.
import { Runnable } from "@langchain/core/runnables";
import { isOverBudget } from "../../../engine/features/retry-advice.js";
import { meteredResult, type Send, type SendArguments } from "./request.js";
import { scopes, type MeterScope } from "./scope.js";
import { MeteredStream } from "./stream.js";
import { readChunk, readEvent, type Model } from "./usage.js";

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Around<Self> = (method: Method, self: Self, args: unknown[]) => unknown;

/** Every way to call a model passes through this method of `Runnable`, and nothing else does. */
const ENTRY = "_separateRunnableConfigFromCallOptions";

const wrappers = new WeakSet<object>();

function ownerOf(object: object | null, key: string): object | undefined {
  return !object || Object.hasOwn(object, key) ? (object ?? undefined) : ownerOf(Reflect.getPrototypeOf(object), key);
}

/** Wraps a method once, where it is defined. A proxy keeps whatever is on the function, as on a test's spy. */
function wrap<Self>(object: object, key: string, around: Around<Self>): void {
  const method: unknown = Reflect.get(object, key);
  if (typeof method !== "function" || wrappers.has(method)) return;
  const owner = ownerOf(object, key)!;
  const wrapper = new Proxy(method as Method, { apply: around });
  Object.defineProperty(owner, key, { value: wrapper });
  wrappers.add(wrapper);
}

/** Outside a metered run, a method is as it was. */
function inRuns(meter: (scope: MeterScope, model: Model, send: Send, args: SendArguments) => unknown): Around<Model> {
  return (method, model, args) => {
    const scope = scopes.getStore();
    return scope ? meter(scope, model, method, args as SendArguments) : method.apply(model, args);
  };
}

const SENDERS = Object.entries({
  _generate: inRuns(meteredResult),
  _streamResponseChunks: inRuns((...call) => new MeteredStream(readChunk, ...call)),
  _streamChatModelEvents: inRuns((...call) => new MeteredStream(readEvent, ...call)),
});

const entering: Around<Model> = (method, model, args) => {
  // LangChain's own versions send nothing, and it tells by their identity that a model cannot stream.
  for (const [key, around] of scopes.getStore() ? SENDERS : [])
    if (!Object.hasOwn(ownerOf(model, key) ?? {}, "_generateUncached")) wrap(model, key, around);
  return method.apply(model, args);
};

/** `withRetry` would ask a spent budget again, with ever longer waits between. */
const retrying: Around<object> = (method, runnable, args) => {
  if (scopes.getStore()) wrap(runnable, "onFailedAttempt", givingUp);
  return method.apply(runnable, args);
};

const givingUp: Around<unknown> = (method, runnable, args) => {
  if (isOverBudget(args[0])) throw args[0];
  return method.apply(runnable, args);
};

/** Meters all the models of the copy of LangChain that this Runnable is from. Any other value is left alone. */
export function hookCopyOf(candidate: unknown): void {
  const owner = typeof candidate === "object" && (ownerOf(candidate, ENTRY) as Runnable | undefined);
  if (!owner || wrappers.has(Reflect.get(owner, ENTRY) as object)) return;
  wrap(owner, ENTRY, entering);
  wrap(owner.withRetry(), "_patchConfigForRetry", retrying);
}

/** Hooks the copy that graphc imports, the one that CommonJS code loads, and those of the models in a context. */
export function hookModels(context: unknown): void {
  if (!(ENTRY in Runnable.prototype)) throw new Error("graphc cannot meter models of this version of @langchain/core");
  hookCopyOf(Runnable.prototype);
  hookCopyOf(requiredRunnable()?.prototype);
  for (const { value } of Object.values(Object.getOwnPropertyDescriptors(context ?? {}))) hookCopyOf(value);
}

let required: { file: string; cache: NodeJS.Require["cache"] } | null | undefined;

/** The class as `require` has loaded it, if it has. This loads nothing. */
function requiredRunnable(): typeof Runnable | undefined {
  try {
    if (required === undefined) {
      const { resolve, cache } = process.getBuiltinModule("node:module").createRequire(import.meta.url);
      required = { file: resolve("@langchain/core/runnables").replace(/index\.cjs$/, "base.cjs"), cache };
    }
  } catch {
    // A bundle, or a host that is not Node, has no such copy.
    required = null;
  }
  return (required?.cache[required.file]?.exports as { Runnable?: typeof Runnable } | undefined)?.Runnable;
}
