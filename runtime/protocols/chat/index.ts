// The routes of the AI SDK's `useChat`. A chat is a thread, and its id is the thread's.
import { Hono, type Context } from "hono";
import type { Env, Routes } from "../../hosts/http/app.js";
import { readBody } from "../../hosts/http/body.js";
import { badRequest, notFound } from "../../hosts/http/errors.js";
import type { Action } from "../../hosts/http/service.js";
import type { RunView } from "../../hosts/http/views.js";
import { chatGraph, findChat, unfinishedRuns, type Chat } from "./chat.js";
import { loadChat } from "./load.js";
import { readRequest } from "./request.js";
import { answer, send } from "./send.js";
import { chatStream, followRuns, savedReply } from "./stream.js";

const RESUME_FROM = "graphc-resume-from";
const SDK_VERSION = "graphc-ai-version";
const MOST_RESUMED = 50;

export function chatRoutes(): Routes {
  const app = new Hono<Env>();

  app.post("/chat/:graph", async (c) => {
    const { caller } = c.var;
    const of = chatGraph(caller, c.req.param("graph"));
    const request = readRequest(await readBody(c));
    const client = { isResuming: false, canReset: canReset(c) };
    return caller.stream(async (signal) => {
      if (!("message" in request)) {
        const { chat, run } = await answer(caller, of, request);
        return chatStream(caller, followRuns(chat, [run!], { ...client, held: request.held }, signal));
      }
      const { chat, run } = await send(caller, of, request, signal);
      return chatStream(
        caller,
        run ? followRuns(chat, [run], client, signal) : savedReply(chat, request.message.id, client),
      );
    });
  });

  app.get("/chat/:graph/:id", async (c) => {
    const chat = await chatOf(c);
    if (!chat) throw notFound("thread");
    return c.json(await loadChat(chat), 200, { "cache-control": "no-store" });
  });

  app.get("/chat/:graph/:id/stream", async (c) => {
    const { caller } = c.var;
    const chat = await chatOf(c);
    const runs = chat ? await runsToResume(chat, c.req.header(RESUME_FROM)) : [];
    if (!chat || runs.length === 0) return c.body(null, 204, { "cache-control": "no-store" });
    const client = { isResuming: true, canReset: canReset(c) };
    return caller.stream(async (signal) => chatStream(caller, followRuns(chat, runs, client, signal)));
  });

  app.post("/chat/:graph/:id/cancel", async (c) => {
    const chat = await chatOf(c, "run");
    if (!chat) throw notFound("thread");
    return c.json({ cancelled: await chat.thread.cancel() });
  });

  return app;
}

function chatOf(c: Context<Env>, action?: Action): Promise<Chat | undefined> {
  const { caller } = c.var;
  return findChat(caller, chatGraph(caller, c.req.param("graph")!), c.req.param("id")!, action);
}

/** Nothing in a request tells the SDK's version, so a page that wants what only 7 can do says so. */
function canReset(c: Context): boolean {
  return Number(c.req.header(SDK_VERSION)) >= 7;
}

async function runsToResume(chat: Chat, from: string | undefined): Promise<RunView[]> {
  if (from === undefined) return unfinishedRuns(chat);
  if (!/^[1-9]\d{0,8}$/.test(from)) throw badRequest(RESUME_FROM, "must be the resumeFrom of a loaded chat");
  return (await chat.thread.runs({ from: Number(from), limit: MOST_RESUMED })).reverse();
}
