// The event stream of the thread protocol, which stays open from one run to the next.
import { Hono } from "hono";
import { show } from "../../dsl/errors.js";
import type { Env, Routes } from "../../hosts/http/app.js";
import type { Caller } from "../../hosts/http/caller.js";
import { badRequest, unsupported } from "../../hosts/http/errors.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import { FactReader } from "./facts.js";
import { Fields } from "./fields.js";
import { eventsOf } from "./follow.js";
import { sse } from "./run-stream.js";
import { thrownJson } from "./shapes.js";
import type { Started } from "./start.js";
import { closingEvents, openingEvents, ThreadEvents, type ThreadEvent } from "./thread-events.js";

const CHANNELS = ["values", "updates", "messages", "tools", "lifecycle", "input", "checkpoints", "tasks", "custom"];

/**
 * Each run has this many values of `seq`, so no run's need be counted to number the next. Its last events have fixed places
 * near the top, which they keep when the others have expired.
 */
const SPAN = 1e9;
const LAST = SPAN - 2e6;
const CLOSING = SPAN - 1e6;

/** Runs that were cancelled in the queue may lie between those that have yet to end. */
const MOST_CANCELLED = 32;

export function seqBefore(run: number): number {
  return (run - 1) * SPAN;
}

interface Filter {
  wants: (event: ThreadEvent) => boolean;
  since: number | undefined;
}

function readFilter(body: Fields): Filter {
  const channels = body.texts("channels") ?? body.missing("channels");
  if (channels.length === 0) throw badRequest("channels", "is empty");
  const other = channels.find((channel) => !CHANNELS.includes(channel) && !channel.startsWith("custom:"));
  if (other !== undefined) throw unsupported(`the channel ${show(other)}; it has ${CHANNELS.join(", ")}`, "channels");
  const prefixes = (body.list("namespaces") ?? []).map((json, at) => {
    const key = `namespaces[${at}]`;
    return new Fields({ [key]: json }).texts(key) ?? body.missing(key);
  });
  const [depth = Infinity, since] = [body.whole("depth"), body.whole("since")];
  body.end();
  // A node's name alone stands for each of its visits.
  const isUnder = (namespace: readonly string[], prefix: string[]): boolean =>
    namespace.length - prefix.length <= depth &&
    prefix.every((segment, at) => segment === namespace[at] || segment === namespace[at]?.split(":")[0]);
  const wants = ({ method, channel = method, namespace }: ThreadEvent): boolean =>
    (channels.includes(channel) || channels.includes(method)) &&
    (prefixes.length === 0 || prefixes.some((prefix) => isUnder(namespace, prefix)));
  return { wants, since };
}

/** With no `since`, the first run that has yet to end, or else the last. The thread's state has what came before. */
async function firstRun(thread: ServedThread | undefined, since: number | undefined): Promise<number> {
  if (since !== undefined) return Math.floor(since / SPAN) + 1;
  const { runs = 0, unfinished = 0 } = thread?.info ?? {};
  const recent = unfinished > 0 ? await thread!.runs({ to: runs, limit: unfinished + MOST_CANCELLED }) : [];
  // One may have ended since the thread was looked up.
  const earliest = Math.max(1, runs + 1 - Math.max(unfinished, 1));
  return Math.min(earliest, recent.findLast(({ isOver }) => !isOver)?.number ?? earliest);
}

async function* runFrames(
  started: Started,
  { wants, since = 0 }: Filter,
  signal: AbortSignal,
): AsyncGenerator<string, void> {
  const { run, thread } = started;
  const { name, machine } = thread.graph!;
  const [facts, events] = [new FactReader(machine, run), new ThreadEvents(run)];
  const base = seqBefore(run.number);
  let seq = base;
  const frames = (all: ThreadEvent[], time: Date): string =>
    all.reduce((text, event) => {
      if (++seq <= since || !wants(event)) return text;
      const { method, namespace, node } = event;
      const params = { namespace, timestamp: time.getTime(), node, data: event.data() };
      return text + sse(method, { type: "event", event_id: String(seq), seq, method, params }, String(seq));
    }, "");

  yield frames(openingEvents(run, name), run.createdAt);
  for await (const event of eventsOf(started, signal)) {
    if (event.isLast) seq = Math.max(seq, base + LAST);
    yield frames(
      [...facts.read(event)].flatMap((fact) => events.read(fact)),
      event.time,
    );
    if (event.type !== "ended") continue;
    seq = base + CLOSING;
    yield frames(closingEvents(event.run, name), event.time);
  }
}

async function* threadFrames(
  caller: Caller,
  runs: AsyncIterable<Started>,
  filter: Filter,
  signal: AbortSignal,
): AsyncGenerator<string, void> {
  try {
    for await (const started of runs) for await (const text of runFrames(started, filter, signal)) if (text) yield text;
  } catch (thrown) {
    const { error: code, message } = thrownJson(caller, thrown);
    yield sse("error", { type: "error", id: null, error: "unknown_error", code, message });
  }
}

export function threadStreamRoutes(): Routes {
  return new Hono<Env>().post("/threads/:thread/stream/events", async (c) => {
    const { caller } = c.var;
    const [id, filter] = [c.req.param("thread"), readFilter(await Fields.ofBody(c))];
    return caller.stream(async (signal) => {
      const first = await firstRun(await caller.findThread(id), filter.since);
      return { frames: threadFrames(caller, caller.queuedRuns(id, first - 1, signal), filter, signal) };
    });
  });
}
