// Follows one run for a client.
import type { Values } from "../../engine/machine.js";
import type { Caller } from "../../hosts/http/caller.js";
import { HttpError } from "../../hosts/http/errors.js";
import type { Cut } from "../../hosts/http/streams.js";
import type { EventView } from "../../hosts/http/views.js";
import { wireValues } from "../messages/index.js";
import { interruptsJson } from "./interrupts.js";
import { errorJson } from "./shapes.js";
import type { Started } from "./start.js";

/** `isLast` marks the events that come even when the others have expired: then the run's last state, and its end. */
export type Followed = EventView & { isLast?: boolean };

export async function* eventsOf({ thread, run }: Started, signal: AbortSignal): AsyncGenerator<Followed, void> {
  for await (const event of thread.events(run, signal)) {
    if (event.type !== "ended") {
      yield event;
      continue;
    }
    const { checkpoint, isExpired } = event.run;
    if (isExpired && event.number === 1 && checkpoint !== undefined) {
      const { values, parent, step, next, status } = (await thread.state(checkpoint))!;
      const facts = { checkpoint, parent, step, next, status };
      yield { ...event, type: "checkpoint", ...facts, isChanged: true, state: () => values, isLast: true };
    }
    yield { ...event, isLast: true };
  }
}

/** The run's last values, with its interrupts or its error. Nothing if `signal` aborts first. */
export async function resultOf(started: Started, signal: AbortSignal): Promise<Values | undefined> {
  let last: { state(): Values } | undefined;
  for await (const event of eventsOf(started, signal)) {
    if (event.type === "checkpoint") last = event;
    if (event.type !== "ended") continue;
    const { status, error, interrupts } = event.run;
    if (status === "failed" || status === "crashed") return { __error__: errorJson(error) };
    const values = wireValues(started.thread.graph!.machine, last?.state() ?? {});
    return status === "paused" ? { ...values, __interrupt__: interruptsJson(interrupts) } : values;
  }
  return undefined;
}

/** Cancels the run if its client leaves, but not if it is the server that ends the reply. */
export function cancelOnDisconnect(caller: Caller, { thread, run }: Started, signal: AbortSignal): void {
  const cancel = (): void => {
    if ((signal.reason as Cut) !== "left") return;
    // One who may answer a run need not be allowed to stop it, and its thread may be gone.
    thread.cancel(run.id).catch((error: unknown) => error instanceof HttpError || caller.report(error));
  };
  if (signal.aborted) cancel();
  else signal.addEventListener("abort", cancel);
}
