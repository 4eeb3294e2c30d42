import { GraphError } from "../dsl/errors.js";

/** The error of a call that its caller has stopped. `cause` is the reason that the caller gave. */
export function aborted(cause?: unknown): GraphError {
  return new GraphError("aborted", "The run was aborted", cause ? { cause } : {});
}

const aborts = new WeakMap<AbortSignal, Set<() => void>>();

function abortAll(this: AbortSignal): void {
  for (const abort of aborts.get(this)!) abort();
}

/** All the calls that share a signal share one listener, which goes with the last of them. */
export function onAbort(signal: AbortSignal, abort: () => void): () => void {
  const calls = aborts.get(signal) ?? new Set();
  aborts.set(signal, calls.add(abort));
  signal.addEventListener("abort", abortAll);
  return () => {
    calls.delete(abort);
    if (calls.size === 0) signal.removeEventListener("abort", abortAll);
  };
}
