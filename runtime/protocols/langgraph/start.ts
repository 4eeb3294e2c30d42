// What both protocols need to start a run.
import { resumeEach } from "../../dsl/commands.js";
import type { Values } from "../../engine/machine.js";
import type { Caller } from "../../hosts/http/caller.js";
import { HttpError, notFound, unsupported } from "../../hosts/http/errors.js";
import type { ServedGraph } from "../../hosts/http/service.js";
import type { Given, Start } from "../../hosts/http/start.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import type { RunView } from "../../hosts/http/views.js";
import { readAddress } from "./checkpoints.js";
import type { Fields } from "./fields.js";
import { hasIds, isEdit, readValues, rewritesThread, type Input } from "./input.js";
import { answersOf, type Responses } from "./interrupts.js";
import type { Details } from "./shapes.js";

const IF_BUSY = { enqueue: "queue", reject: "refuse", interrupt: "interrupt" } as const;
const CONTEXT = "a run's context comes from the server alone";

export type Strategy = keyof typeof IF_BUSY;

export interface RunRequest extends Pick<Start, "thread" | "graph" | "checkpoint" | "pauseBefore" | "isFollowed"> {
  /** With neither, the run goes on with what is pending. */
  input?: Input | undefined;
  responses?: Responses | undefined;
  /** Whether a thread that does not exist is made. */
  creates: boolean;
  details: Details & { strategy: Strategy };
}

export interface Started {
  thread: ServedThread;
  run: RunView;
}

export function readStrategy(fields: Fields, key: string): Strategy | undefined {
  const strategy = fields.oneOf(key, ["enqueue", "reject", "interrupt", "rollback"]);
  if (strategy === "rollback") throw unsupported('the strategy "rollback"; use "interrupt"', fields.name(key));
  return strategy;
}

export function readInput(fields: Fields, graph: ServedGraph): Input | undefined {
  const json = fields.record("input");
  return json && readValues(graph, json, fields.name("input"));
}

/** The fields that any request for a run may have. */
export function readCommon(fields: Fields, thread: string): { checkpoint?: string; metadata?: Values } {
  fields.refuse("context", CONTEXT);
  // An answer is always held to the questions that are open.
  fields.flag("strict_resume");
  const config = fields.inner("config");
  // They are for traces, which this server does not send.
  config.texts("tags");
  config.refuse("recursion_limit", "a graph's limits are in its spec");
  const configurable = config.inner("configurable");
  const checkpoint = readAddress(configurable, thread);
  configurable.refuseRest(CONTEXT);
  config.refuseRest(CONTEXT);
  return { checkpoint, metadata: fields.shortRecord("metadata") };
}

export async function startRun(caller: Caller, request: RunRequest): Promise<Started> {
  const { input, responses, creates, details: own, ...start } = request;
  const details: Details = { ...own };
  const answering = (given: Responses): Given => ({
    answers(open) {
      const { answers, answered } = answersOf(open, given);
      details.answered = answered;
      return resumeEach(answers);
    },
  });
  const rewrites = !!input && !!caller.user && (await checkRights(caller, request, input));
  try {
    return await caller.start({
      ...start,
      given: responses ? answering(responses) : input ? { input: input.values, rewrites } : null,
      ifBusy: IF_BUSY[own.strategy],
      creates: creates ? {} : undefined,
      details: { langgraph: details },
    });
  } catch (error) {
    if ((error as HttpError).code !== "thread-busy" || own.strategy !== "reject") throw error;
    throw new HttpError(422, "thread-busy", (error as Error).message, "multitask_strategy");
  }
}

/**
 * Without this, one who may only `run` could forge a tool's result or a system prompt, or replace a message.
 * Gives whether the input does so, unless the user has every right that this bears on.
 */
async function checkRights(caller: Caller, { thread: id, graph, creates }: RunRequest, input: Input): Promise<boolean> {
  if (!isEdit(input) && !hasIds(input)) return false;
  const found = await caller.findThread(id, "run");
  if (!found && !creates) throw notFound("thread");
  const thread = found ?? (isEdit(input) ? (await caller.createThread(id, graph)).thread : undefined);
  if (!thread || ((await thread.permits.may("edit")) && (await thread.permits.may("answer")))) return false;
  if (!(await rewritesThread(thread, input))) return false;
  await thread.permits.require("edit");
  return true;
}
