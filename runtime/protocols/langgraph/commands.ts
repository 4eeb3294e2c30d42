// The commands of the thread protocol.
import { Hono } from "hono";
import { show } from "../../dsl/errors.js";
import type { Values } from "../../engine/machine.js";
import type { Env, Routes } from "../../hosts/http/app.js";
import type { Caller } from "../../hosts/http/caller.js";
import { badRequest, HttpError, refusalOf, unsupported } from "../../hosts/http/errors.js";
import { wireValues } from "../messages/index.js";
import { checkpointId } from "./checkpoints.js";
import { Fields } from "./fields.js";
import { refuseJumps } from "./run-request.js";
import { readCommon, readInput, readStrategy, startRun, type Started } from "./start.js";
import { seqBefore } from "./thread-stream.js";

/** `after` is the number of the last run whose events came before the command. */
type Command = (caller: Caller, thread: string, params: Fields) => Promise<{ result: Values; after: number }>;

const OTHER_METHODS =
  /^(subscription\.(subscribe|unsubscribe|reconnect)|agent\.getTree|input\.inject|state\.(fork|listCheckpoints))$/;

function accepted({ run }: Started): Awaited<ReturnType<Command>> {
  return { result: { run_id: run.id }, after: run.number - 1 };
}

const start: Command = async (caller, thread, params) => {
  const graph = caller.graph(params.requiredText("assistant_id"));
  const { checkpoint, metadata } = readCommon(params, thread);
  // Older clients send the second spelling, and newer ones both.
  const [strategy, older] = ["multitask_strategy", "multitaskStrategy"].map((key) => readStrategy(params, key));
  const input = readInput(params, graph);
  params.refuse("langsmith_tracer");
  params.end();
  const details = { metadata, strategy: strategy ?? older ?? "enqueue" };
  return accepted(await startRun(caller, { thread, graph, input, checkpoint, creates: true, details }));
};

function readResponse(fields: Fields): { id: string; json: unknown; field: string } {
  // An interrupt's id is enough to find it.
  fields.texts("namespace");
  const id = fields.requiredText("interrupt_id");
  const json = fields.has("response") ? fields.any("response") : fields.missing("response");
  fields.end();
  return { id, json, field: fields.name("response") };
}

const respond: Command = async (caller, thread, params) => {
  const { checkpoint, metadata } = readCommon(params, thread);
  refuseJumps(params);
  const responses = (params.items("responses") ?? [params]).map(readResponse);
  params.end();
  if (responses.length === 0) throw badRequest(params.name("responses"), "is empty");
  const { graph } = await caller.thread(thread, "answer");
  if (!graph) throw new HttpError(409, "invalid-resume", "The thread has no open question");
  const request = { thread, graph, responses: () => responses, checkpoint, creates: false };
  return accepted(await startRun(caller, { ...request, details: { metadata, strategy: "enqueue" } }));
};

const getState: Command = async (caller, id, params) => {
  const keys = params.texts("keys");
  params.refuse("namespace", "a subgraph's state is not shown");
  params.end();
  const thread = await caller.thread(id);
  const state = await thread.state();
  const all = Object.entries(state ? wireValues(thread.graph!.machine, state.values) : {});
  const values = Object.fromEntries(all.filter(([field]) => keys?.includes(field) ?? true));
  const checkpoint = state && { id: checkpointId(state.checkpoint), ns: "" };
  return { result: { values, checkpoint }, after: thread.info.runs - thread.info.unfinished };
};

const COMMANDS = new Map([
  ["run.start", start],
  ["input.respond", respond],
  ["state.get", getState],
]);

function errorCodeOf({ status, code, field }: HttpError): string {
  if (code === "unsupported") return "not_supported";
  if (code === "unknown-command") return "unknown_command";
  if (code === "invalid-resume" && !field?.startsWith("answer")) return "no_such_interrupt";
  return status === 403 ? "permission_denied" : "invalid_argument";
}

export function commandRoutes(): Routes {
  return new Hono<Env>().post("/threads/:thread/commands", async (c) => {
    const body = await Fields.ofBody(c);
    const [id, method] = [body.whole("id") ?? body.missing("id"), body.requiredText("method")];
    const [thread, params] = [c.req.param("thread"), body.inner("params")];
    body.end();
    try {
      const command = COMMANDS.get(method);
      if (!command && OTHER_METHODS.test(method)) throw unsupported(`the command ${method}`, "method");
      if (!command) throw new HttpError(400, "unknown-command", `There is no command ${show(method)}`, "method");
      const { result, after } = await command(c.var.caller, thread, params);
      return c.json({
        type: "success",
        id,
        result,
        meta: { thread_id: thread, applied_through_seq: seqBefore(after + 1) },
      });
    } catch (error) {
      const { refusal, isWhole } = refusalOf(error);
      if (!isWhole || refusal.status >= 429) throw error;
      // It has the keys of the protocol's errors and of the server's own, and its status says that it is one.
      const { status, code, message, field } = refusal;
      return Response.json({ type: "error", id, error: errorCodeOf(refusal), code, message, field }, { status });
    }
  });
}
