// A run as the server-sent events of the run protocol.
import type { Caller } from "../../hosts/http/caller.js";
import { badRequest } from "../../hosts/http/errors.js";
import { FactReader } from "./facts.js";
import { eventsOf } from "./follow.js";
import { MODES, type Frame, type Mode } from "./modes.js";
import { detailsOf, errorJson, RUN_STATUSES, thrownJson } from "./shapes.js";
import type { Started } from "./start.js";

/**
 * A frame's id: the number of its event, the place of its fact in that, of its mode, and of itself in that mode. So it is the
 * same on every server, and whichever modes a client comes back with.
 */
export type Place = readonly number[];

/** In place of an event's number, which is not known once the events have expired. */
const LAST = 1e9;
const END = LAST + 1;

export function readLastEventId(id: string | undefined): Place {
  if (!id || id === "-1" || id === "-") return [];
  if (!/^\d{1,10}(-\d{1,9}){0,3}$/.test(id))
    throw badRequest("Last-Event-ID", "is not the id of one of this run's events");
  return id.split("-").map(Number);
}

function isAfter(place: Place, last: Place): boolean {
  const at = place.findIndex((part, n) => part !== last[n]);
  return at >= 0 && place[at]! > (last[at] ?? -1);
}

/** A second `metadata` makes a client drop what it has had since the last `values`. */
const opening: Mode =
  ({ run }) =>
  (fact) =>
    fact.type === "started" ? [["metadata", () => ({ run_id: run.id, attempt: fact.start })]] : [];

const closing: Mode = () => (fact) => {
  if (fact.type !== "ended") return [];
  const { id, status, error } = fact.run;
  const end = { run_id: id, status: RUN_STATUSES[status] };
  const failure: Frame[] = end.status === "error" ? [["error", () => errorJson(error)]] : [];
  return [...failure, ["end", () => end]];
};

export interface Following {
  /** By default, those that the run was started with. */
  modes?: readonly string[] | undefined;
  after?: Place;
  /** Is awaited before the last frames are sent. */
  onEnd?: (() => Promise<void>) | undefined;
}

export async function* runFrames(
  caller: Caller,
  started: Started,
  signal: AbortSignal,
  { modes = detailsOf(started.run).modes ?? ["values"], after = [], onEnd }: Following,
): AsyncGenerator<string, void> {
  const { run, thread } = started;
  const stream = { run, assistant: thread.graph!.name, subgraphs: detailsOf(run).subgraphs === true };
  const asked = Object.entries(MODES).map(([name, mode]) => (modes.includes(name) ? mode : undefined));
  const readers = [opening, ...asked, closing].map((mode) => mode?.(stream));
  const facts = new FactReader(thread.graph!.machine, run);
  try {
    for await (const event of eventsOf(started, signal)) {
      const number = event.isLast ? LAST : event.number;
      let text = "";
      for (const [nth, fact] of [...facts.read(event)].entries())
        for (const [rank, read] of readers.entries())
          for (const [at, [name, data]] of (read?.(fact) ?? []).entries()) {
            const place = [fact.type === "ended" ? END : number, fact.type === "ended" ? 0 : nth, rank, at];
            if (isAfter(place, after)) text += sse(name, data(), place.join("-"));
          }
      if (event.type === "ended") await onEnd?.();
      if (text) yield text;
    }
  } catch (error) {
    yield sse("error", thrownJson(caller, error));
  }
}

export function sse(event: string, data: unknown, id?: string): string {
  return `event: ${event}\ndata: ${JSON.stringify(data)}\n${id === undefined ? "" : `id: ${id}\n`}\n`;
}
