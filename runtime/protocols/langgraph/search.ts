// The routes that find and count threads.
import { Hono } from "hono";
import type { Values } from "../../engine/machine.js";
import type { Env, Routes } from "../../hosts/http/app.js";
import type { Caller } from "../../hosts/http/caller.js";
import { HttpError, unsupported } from "../../hosts/http/errors.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import type { StateView } from "../../hosts/http/views.js";
import { Fields, selection } from "./fields.js";
import { statusOf, THREAD_STATUSES, threadJson, type ThreadStatus } from "./shapes.js";
import { readMetadata } from "./threads.js";

const THREAD_KEYS = "thread_id created_at updated_at state_updated_at metadata status config context values interrupts";

/** The index is in the order of updates, and keeps no count. Any other order, or a count, reads all the threads that match. */
const MOST_READ = 10_000;

const INDEXED = { interrupted: "paused", error: "failed", idle: undefined, busy: undefined } as const;

const ORDERS = {
  updated_at: ({ info }: ServedThread) => info.updatedAt.toISOString(),
  state_updated_at: ({ info }: ServedThread) => info.updatedAt.toISOString(),
  created_at: ({ info }: ServedThread) => info.createdAt.toISOString(),
  thread_id: ({ id }: ServedThread) => id,
};

interface Filter {
  graphs: string[];
  metadata: Values;
  status: ThreadStatus | undefined;
}

interface Found {
  threads: ServedThread[];
  isPartial: boolean;
}

function readFilter(body: Fields): Filter {
  body.refuse("values", "search by metadata");
  return { ...readMetadata(body), status: body.oneOf("status", THREAD_STATUSES) };
}

/** One damaged thread must not hide the others. */
function stateOf(caller: Caller, thread: ServedThread): Promise<StateView | undefined> {
  return thread.state().catch((error: Error) => {
    if (error.name !== "GraphError" || error.cause !== undefined) throw error;
    caller.report(error);
    return undefined;
  });
}

async function hasStatus(caller: Caller, thread: ServedThread, status: ThreadStatus | undefined): Promise<boolean> {
  if (status === undefined) return true;
  const needsState = thread.info.status === "failed" && (status === "idle" || status === "error");
  return statusOf(thread, needsState ? await stateOf(caller, thread) : undefined) === status;
}

async function find(caller: Caller, filter: Filter, page: { limit: number; offset?: number }): Promise<Found> {
  const { graphs, metadata, status } = filter;
  const graph = caller.graphs.find(({ name }) => name === graphs[0]);
  if (graphs.length > Number(graph !== undefined)) return { threads: [], isPartial: false };
  const where = (thread: ServedThread): Promise<boolean> => hasStatus(caller, thread, status);
  return caller.search({ graph, metadata, status: status && INDEXED[status], where }, page);
}

async function findAll(caller: Caller, filter: Filter, what: string, field?: string): Promise<ServedThread[]> {
  const { threads, isPartial } = await find(caller, filter, { limit: MOST_READ + 1 });
  if (isPartial || threads.length > MOST_READ)
    throw unsupported(`${what} so many threads; narrow it by metadata`, field);
  return threads;
}

async function findByIds(caller: Caller, ids: string[], { graphs, metadata, status }: Filter): Promise<ServedThread[]> {
  const threads: ServedThread[] = [];
  for (const id of new Set(ids)) {
    const thread = await caller.findThread(id).catch((error: unknown) => {
      if (!(error instanceof HttpError)) throw error;
    });
    if (!thread || graphs.some((name) => name !== thread.graph?.name) || !holds(thread.info.metadata, metadata))
      continue;
    if (await hasStatus(caller, thread, status)) threads.push(thread);
  }
  return threads;
}

/** Whether each wanted key has an equal value. */
export function holds(metadata: Values, wanted: Values): boolean {
  return Object.entries(wanted).every(([key, json]) => Object.hasOwn(metadata, key) && isEqual(metadata[key], json));
}

function isEqual(one: unknown, other: unknown): boolean {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return one === other;
  const isAlike = Array.isArray(one) === Array.isArray(other) && Object.keys(one).length === Object.keys(other).length;
  return isAlike && holds(one as Values, other as Values);
}

export function searchRoutes(): Routes {
  const app = new Hono<Env>();

  app.post("/threads/search", async (c) => {
    const { caller } = c.var;
    const body = await Fields.ofBody(c);
    const [filter, page, ids] = [readFilter(body), body.page(), body.texts("ids")];
    const order = body.oneOf("sort_by", Object.keys(ORDERS) as (keyof typeof ORDERS)[]) ?? "updated_at";
    const sign = body.oneOf("sort_order", ["asc", "desc"]) === "asc" ? 1 : -1;
    const select = selection(body, THREAD_KEYS.split(" "));
    body.refuse("extract");
    body.end();

    const sorted = (threads: ServedThread[]): Found => {
      const keyOf = ORDERS[order];
      threads.sort((a, b) => sign * (Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b))));
      return { threads: threads.slice(page.offset, page.offset + page.limit), isPartial: false };
    };
    const { threads, isPartial } = ids?.length
      ? sorted(await findByIds(caller, ids, filter))
      : order.endsWith("updated_at") && sign < 0
        ? await find(caller, filter, page)
        : sorted(await findAll(caller, filter, "this order for", "sort_by"));
    const shown: Values[] = [];
    const needsState = Object.keys(select({ values: {}, interrupts: {}, state_updated_at: "" })).length > 0;
    for (const thread of threads) {
      const state = needsState || thread.info.status === "failed" ? await stateOf(caller, thread) : undefined;
      shown.push(select(threadJson(thread, state)));
    }
    return c.json(shown, 200, isPartial ? { "graphc-partial": "true" } : {});
  });

  app.post("/threads/count", async (c) => {
    const body = await Fields.ofBody(c);
    const filter = readFilter(body);
    body.end();
    return c.json((await findAll(c.var.caller, filter, "a count of")).length);
  });

  return app;
}
