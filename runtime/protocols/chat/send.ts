// Starts the run that a request asks for, or finds the one that it has started before.
import { resumeEach, type Resume } from "../../dsl/commands.js";
import type { Interrupt } from "../../engine/frame.js";
import type { Values } from "../../engine/machine.js";
import type { Caller } from "../../hosts/http/caller.js";
import { badRequest, HttpError } from "../../hosts/http/errors.js";
import type { RunView } from "../../hosts/http/views.js";
import type { IfBusy } from "../../hosts/runner/runs.js";
import { fromWireValues, readMessages, rewrites, textOf, writeMessages, type ChatMessage } from "../messages/index.js";
import { detailsOf, findChat, messageOfRun, savedChat, unfinishedRuns, type Chat, type ChatGraph } from "./chat.js";
import type { Answering, ChatRequest, Sending } from "./request.js";
import { callToApprove } from "./ui.js";

/** With no run, the message was answered long ago, and its reply is in the thread. */
export interface Sent {
  chat: Chat;
  run: RunView | undefined;
}

type Request<Kind> = Kind & Pick<ChatRequest, "id" | "ifBusy">;

export async function answer(caller: Caller, of: ChatGraph, request: Request<Answering>): Promise<Sent> {
  const given = request.kind === "continue" ? null : { answers: (open: Interrupt[]) => answersTo(open, request) };
  // The second of a double click must not stop the run of the first.
  const ifBusy = given && request.ifBusy !== "refuse" ? "queue" : "refuse";
  const { thread, run } = await caller.start({ thread: request.id, graph: of.graph, given, ifBusy, isFollowed: true });
  return { chat: { ...of, thread }, run };
}

/** A client posts again the approvals that it has posted before, so those that are stale count only if all are. */
function answersTo(open: readonly Interrupt[], { approvals, answers }: Answering): Resume {
  const calls = new Map(open.map((question) => [question.id, callToApprove(question)?.id]));
  const fresh = approvals.filter(
    ({ id, toolCallId }) => typeof toolCallId === "string" && calls.get(id) === toolCallId,
  );
  const all = [...fresh.map(({ id, answer: given }) => [id, given] as const), ...Object.entries(answers)];
  if (all.length === 0) throw new HttpError(409, "invalid-resume", "That approval is unknown or has been answered");
  return resumeEach(Object.fromEntries(all));
}

export async function send(
  caller: Caller,
  of: ChatGraph,
  request: Request<Sending>,
  signal: AbortSignal,
): Promise<Sent> {
  const { id, kind, message } = request;
  const chat = await findChat(caller, of, id);
  await chat?.thread.permits.require("run");
  // Read in this order, a message is in its run or in the state, whenever the run begins.
  const earlier = chat && (await runOfMessage(chat, message));
  const { state, history = [] } = chat ? await savedChat(chat) : {};
  const fields = otherFields(of, request.input, state?.values);
  const saved = history.find((one) => one.id === message.id);
  if (saved && saved.role !== "user") throw badRequest("messages", "ends with a message that has the id of a reply");

  const start = async (sent: ChatMessage, ifBusy: IfBusy, checkpoint?: string): Promise<Sent & { run: RunView }> => {
    const given = { input: { ...fields, [of.field]: writeMessages(of.graph.machine, [sent]) } };
    const options = { ifBusy, checkpoint, creates: {}, isFollowed: true, details: detailsOf(sent) };
    const { thread, run } = await caller.start({ thread: id, graph: of.graph, given, ...options });
    return { chat: { ...of, thread }, run };
  };
  if (!chat || (!saved && !earlier)) {
    const sent = await start(message, request.ifBusy);
    return sent.run.number === (chat?.thread.info.runs ?? 0) + 1 ? sent : firstOfTwins(sent, message);
  }
  if (kind === "send" || (kind === "regenerate" && !saved && !earlier!.isOver)) {
    if (textOf((saved ?? messageOfRun(earlier!)!).parts) !== textOf(message.parts))
      throw new HttpError(409, "message-exists", "The chat has another message with that id", "messages");
    return { chat, run: earlier?.isExpired ? undefined : earlier };
  }
  await chat.thread.permits.require("edit");
  const checkpoint = await startOf(chat, message);
  await stopRuns(chat, request.ifBusy, signal);
  return start(kind === "edit" ? message : (saved ?? message), "refuse", checkpoint);
}

/** A run that was dropped before it saved anything has left no trace of its message. */
async function runOfMessage({ thread }: Chat, { id }: ChatMessage): Promise<RunView | undefined> {
  const runs = thread.info.runs > 0 ? await thread.runs({ limit: 2 * thread.info.unfinished + 2 }) : [];
  const own = runs.filter((run) => messageOfRun(run)?.id === id && (!run.isOver || run.checkpoint !== undefined));
  // Of twins that have yet to end, the later ones are about to give way.
  return own.findLast(({ isOver }) => !isOver) ?? own[0];
}

/** Two copies of a request can each find no run of the other's. The later one then gives way. */
async function firstOfTwins({ chat, run }: Sent & { run: RunView }, { id }: ChatMessage): Promise<Sent> {
  const twins = (await chat.thread.runs({ to: run.number - 1 })).filter((one) => messageOfRun(one)?.id === id);
  const first = twins.findLast(({ status }) => status !== "cancelled");
  if (first) await chat.thread.cancel(run.id);
  return { chat, run: first ?? run };
}

/** The graph's other input. A second messages field takes no more on trust than the chat's own. */
function otherFields({ graph, field }: ChatGraph, input: Values, state: Values = {}): Values {
  if (Object.hasOwn(input, field)) throw badRequest(`input.${field}`, "is the chat's own, and is taken from messages");
  const { values, messages } = fromWireValues(graph.machine, input, "input");
  for (const [name, written] of messages) {
    if (rewrites(written, readMessages(state[name])))
      throw badRequest(`input.${name}`, "may hold only new messages of the user's");
  }
  return values as Values;
}

/** The checkpoint at which a message had just come. New input there replaces it by its id, and has none of its reply. */
async function startOf({ thread, field }: Chat, { id }: ChatMessage): Promise<string> {
  for await (const { checkpoint, values } of thread.starts())
    if (readMessages([values[field]].flat().at(-1))[0]?.id === id) return checkpoint;
  throw new HttpError(409, "no-branch", "No saved run began with that message, so the chat cannot go back to it");
}

/** What is under way answers a history that is about to be left, so there is no point in waiting for it. */
async function stopRuns(chat: Chat, ifBusy: IfBusy, signal: AbortSignal): Promise<void> {
  if (ifBusy === "refuse") return;
  const runs = await unfinishedRuns(chat);
  for (const run of runs.toReversed()) await chat.thread.cancel(run.id);
  for (const run of runs) await chat.thread.ended(run, signal);
}
