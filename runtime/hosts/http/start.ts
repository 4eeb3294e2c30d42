// Turns what a client asks for into a queued run. All that can be refused is refused before anything is saved.
import { checkInputSchema, readAnswer, readInput } from "../../accepts/index.js";
import { resumeEach, type Resume } from "../../dsl/commands.js";
import type { Interrupt } from "../../engine/frame.js";
import { checkKeys } from "../../engine/input.js";
import type { Values } from "../../engine/machine.js";
import { answersTo } from "../../threads/answers.js";
import { loadQuestion } from "../../threads/find.js";
import type { Metadata } from "../../threads/summary.js";
import { checkOptions } from "../process/options.js";
import { isCutAfterAnswer } from "../runner/answered.js";
import type { RunRequest } from "../runner/request.js";
import type { IfBusy } from "../runner/runs.js";
import { branchOf, notYoursToAnswer, type Target } from "./branches.js";
import type { ServedGraph, Service } from "./service.js";

export type Given =
  /** JSON for the graph's `input` fields. It `rewrites` if its messages do more than add a user's words. */
  | { input: unknown; rewrites?: boolean }
  /** Is shown the open questions, and gives `resume` or `resumeEach` of JSON. */
  | { answers: (open: Interrupt[]) => Resume }
  /** Goes on with what is pending. */
  | null;

export interface Start {
  thread: string;
  graph: ServedGraph;
  given: Given;
  ifBusy: IfBusy;
  /** With this, a thread that does not exist is made. */
  creates?: { metadata?: Metadata | undefined } | undefined;
  /** The reply will show the run, so the user must be allowed to read it. */
  isFollowed?: boolean | undefined;
  /** For input or `null`, where to branch from. For answers, where the client saw their questions. */
  checkpoint?: string | undefined;
  /** These are added to the server's own. */
  pauseBefore?: readonly string[] | undefined;
  /** JSON of the protocol's own, which is kept with the run. */
  details?: Values | undefined;
}

type Request = Omit<RunRequest, "user" | "owner">;

export async function requestOf(service: Service, start: Start, thread: Target): Promise<Request> {
  const { graph, given, pauseBefore } = start;
  await thread.permits.require(given && "answers" in given ? "answer" : "run");
  if (start.isFollowed) await thread.permits.require("read");
  const breakpoints = pauseBefore?.length ? { pauseBefore: [...(graph.preset.pauseBefore ?? []), ...pauseBefore] } : {};
  checkOptions(graph.machine, breakpoints);
  const request = await (given === null
    ? goingOn(service, start, thread)
    : "input" in given
      ? newInput(service, start, thread, given)
      : answering(service, start, thread, given.answers));
  return { ...request, options: { ...request.options, ...breakpoints } };
}

async function goingOn(service: Service, { graph, checkpoint: given }: Start, thread: Target): Promise<Request> {
  // To pass one of the server's own breakpoints is to approve what follows.
  if (graph.preset.pauseBefore?.length) await thread.permits.require("answer");
  const checkpoint = await branchOf(service, thread, given, true);
  const cannotAnswer = checkpoint === undefined && !(await thread.permits.may("answer"));
  if (cannotAnswer && (await isCutAfterAnswer(service.runs.parts.logOf(thread.id))))
    await thread.permits.require("answer");
  return { input: null, options: { checkpoint }, addsIfPaused: false, ...(cannotAnswer && { cannotAnswer }) };
}

/** Only one who could have answered a question drops it by writing again. Anyone else's messages go behind it. */
async function newInput(
  service: Service,
  start: Start,
  thread: Target,
  { input: json, rewrites }: Extract<Given, { input: unknown }>,
): Promise<Request> {
  const { machine } = start.graph;
  const input = service.isTrusting ? (json as Values) : readInput(machine, json);
  checkKeys(machine, input);
  await checkInputSchema(machine, input);
  const checkpoint = await branchOf(service, thread, start.checkpoint, false);
  const isChat = Object.keys(input).every((field) => machine.fields[field] === "messages");
  const canAdd = isChat && !rewrites && machine.adapter?.forward !== undefined && checkpoint === undefined;
  const discard = (thread.isPaused || !canAdd) && (await thread.permits.may("answer"));
  if (thread.isPaused && !discard && !canAdd) throw notYoursToAnswer();
  return { input, options: { checkpoint, discard }, addsIfPaused: canAdd };
}

/** An answer is for a question that is open now. One from a page that is out of date must not answer another, or that again. */
async function answering(
  { runs, isTrusting }: Service,
  { graph: { machine, codec }, checkpoint }: Start,
  { id }: Target,
  answersOf: (open: Interrupt[]) => Resume,
): Promise<Request> {
  const open = await runs.questionsAt(id, undefined);
  const seen = checkpoint === undefined ? open : await runs.questionsAt(id, checkpoint);
  const idsOf = (questions: typeof open): string[] => questions.map((question) => question.id);
  const help = checkpoint === undefined ? "" : " at that checkpoint";
  const given = answersTo(answersOf(seen.map((one) => loadQuestion(one, codec))), idsOf(seen), id, help);
  answersTo(resumeEach(Object.fromEntries(given)), idsOf(open), id);
  const answers = [...given].map(([key, json]): [string, unknown] => {
    const question = open.find((one) => one.id === key)!;
    return [key, isTrusting ? json : readAnswer(machine, loadQuestion(question, codec), json, question.earlier)];
  });
  return { input: resumeEach(Object.fromEntries(answers)), options: {}, addsIfPaused: false };
}
