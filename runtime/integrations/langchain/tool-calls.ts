// The tool calls in a history, and which of them have no result. Providers refuse a history that has one.
import { ToolMessage, type AIMessage, type BaseMessage, type ToolCall } from "@langchain/core/messages";
import { fitResult } from "./blocks.js";
import { withCalls } from "./call-copies.js";
import { withLegalNames } from "./call-names.js";
import { cutOffBy, finishOf, providerOf } from "./finish.js";
import { wellFormed } from "./json-text.js";
import { mendedReply, tidied } from "./mended-reply.js";

export interface Call extends ToolCall {
  id: string;
  /** Why the call must not run. */
  fault?: string;
}

/** One message of a model, and the calls in it that no result follows. */
export interface Turn {
  /** The message as a provider can take it back: each call has an id, and is among its `tool_calls`. */
  message: AIMessage;
  open: Call[];
  /** Where the results that follow it end. */
  end: number;
  /** Its results that stand past `end`, behind some other message. */
  late: BaseMessage[];
}

function countCalls(message: BaseMessage | undefined): number {
  const { tool_calls: valid, invalid_tool_calls: invalid } = (message?.type === "ai" ? message : {}) as AIMessage;
  return (valid?.length ?? 0) + (invalid?.length ?? 0);
}

/**
 * Whether the last message asks for a tool. A call that cannot run counts, since it needs an answer too. So does a turn
 * that the provider has paused among its own tools: a tool node has nothing to do for it, and the model then goes on.
 */
export function hasToolCalls(messages: readonly BaseMessage[]): boolean {
  const last = messages.at(-1);
  return countCalls(last) > 0 || (last?.type === "ai" && finishOf(last) === "paused");
}

/** The turn of the message at `place`, if it has calls. */
export function turnAt(history: readonly BaseMessage[], place: number): Turn | undefined {
  const given = history[place] as AIMessage;
  if (countCalls(given) === 0) return undefined;
  const { tool_calls: valid = [], invalid_tool_calls: invalid = [] } = given;
  const unreadable = invalid.map(({ id, name = "unknown", args }) => ({
    ...(id && { id }),
    name,
    args: {},
    type: "tool_call" as const,
    fault: `the arguments are not valid JSON: ${args}`,
  }));
  // A client fills in whatever arguments are missing, and the calls that came whole may be half of a plan.
  const reason = cutOffBy(given);
  const cut = reason && { fault: `your reply was cut off (${reason}), so none of its calls has run.` };
  const ids = new Set<string>();
  const calls = [...valid, ...unreadable].map((call, index): Call => {
    // A made-up id must come out the same on a resume.
    const id = call.id && !ids.has(call.id) ? call.id : `call_${place}_${index}`;
    ids.add(id);
    return { ...call, ...cut, id };
  });
  const isSound = calls.every(({ id }, index) => id === valid[index]?.id);
  const message = tidied(
    isSound
      ? given
      : withCalls(
          given,
          calls.map(({ fault: _, ...call }) => call),
        ),
  );

  let end = place + 1;
  for (; history[end]?.type === "tool"; end++) ids.delete((history[end] as ToolMessage).tool_call_id);
  const late: BaseMessage[] = [];
  for (let at = end; ids.size > 0 && at < history.length && countCalls(history[at]) === 0; at++)
    if (history[at]!.type === "tool" && ids.delete((history[at] as ToolMessage).tool_call_id)) late.push(history[at]!);
  return { message, open: calls.filter(({ id }) => ids.has(id)), end, late };
}

/** What a model is told of a call that has gone wrong. */
export function failure({ id, name }: Call, problem: string): ToolMessage {
  return new ToolMessage({
    id: crypto.randomUUID(),
    tool_call_id: id,
    name,
    status: "error",
    content: wellFormed(`Error: ${problem}`),
  });
}

export const NO_SUCH_TOOL = "there is no tool";
const UNFINISHED = "this call did not come to a result. It may or may not have taken effect.";

/** Makes the messages that an earlier run has left fit to be sent again. */
export function closeCalls(history: BaseMessage[], left: readonly BaseMessage[]): BaseMessage[] {
  const closed = withResults(history, left);
  const [earlier, written] = [new Set(left), new Set(history)];
  const mended = [...closed];
  for (const [place, message] of closed.entries()) {
    if (message.type !== "ai" || (written.has(message) && !earlier.has(message))) continue;
    let end = place + 1;
    while (closed[end]?.type === "tool") end++;
    const given = closed.slice(place + 1, end).map((result) => fitResult(result as ToolMessage, providerOf(message)));
    const [asking, results] = withLegalNames(mendedReply(closed, place), given, (_, result) => mayBeMadeUp(result));
    for (const [index, one] of [asking, ...results].entries()) mended[place + index] = one;
  }
  return mended.every((message, place) => message === closed[place]) ? closed : mended;
}

/** A history does not say which tools there were, but a result shows when none has answered. */
function mayBeMadeUp({ content }: ToolMessage): boolean {
  return typeof content === "string" && [NO_SUCH_TOOL, UNFINISHED].some((text) => content.startsWith(`Error: ${text}`));
}

/** Puts a result right after each call of the messages in `left`. */
function withResults(history: BaseMessage[], left: readonly BaseMessage[]): BaseMessage[] {
  let closed = history;
  for (let place = history.length - 1; place >= 0; place--) {
    const turn = turnAt(history, place);
    if (!turn || turn.open.length + turn.late.length === 0 || !left.includes(history[place]!)) continue;
    closed = closed
      .filter((message) => !turn.late.includes(message))
      .with(place, turn.message)
      .toSpliced(turn.end, 0, ...turn.late, ...turn.open.map((call) => failure(call, UNFINISHED)));
  }
  return closed;
}

/** A copy of a history to send to a model, in which each tool call has a result, and no reply is empty. */
export function closeToolCalls(messages: readonly BaseMessage[]): BaseMessage[] {
  return closeCalls([...messages], messages);
}
