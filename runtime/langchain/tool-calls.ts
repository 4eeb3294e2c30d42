// The tool calls in a history, and which of them have no result. Providers refuse a history that has one.
import { ToolMessage, type AIMessage, type BaseMessage, type ToolCall } from "@langchain/core/messages";
import { changed } from "./classes.js";

export interface Call extends ToolCall {
  id: string;
  /** Why the model's arguments could not be read. */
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

/** Whether the last message asks for a tool. A call whose arguments are not valid JSON counts, since it needs an answer too. */
export function hasToolCalls(messages: readonly BaseMessage[]): boolean {
  return countCalls(messages.at(-1)) > 0;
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
  const ids = new Set<string>();
  const calls = [...valid, ...unreadable].map((call, index): Call => {
    // A made-up id must come out the same on a resume.
    const id = call.id && !ids.has(call.id) ? call.id : `call_${place}_${index}`;
    ids.add(id);
    return { ...call, id };
  });
  const isSound = calls.every(({ id }, index) => id === valid[index]?.id);
  const message = isSound
    ? given
    : changed(given, { tool_calls: calls.map(({ fault: _, ...call }) => call), invalid_tool_calls: [] });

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
    content: `Error: ${problem}`,
  });
}

const UNFINISHED = "this call did not come to a result. It may or may not have taken effect.";

/** Puts a result right after each call of the messages that an earlier run has left. */
export function closeCalls(history: BaseMessage[], left: readonly BaseMessage[]): BaseMessage[] {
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

/** A copy of a history to send to a model, in which each tool call that has no result has an error for one. */
export function closeToolCalls(messages: readonly BaseMessage[]): BaseMessage[] {
  return closeCalls([...messages], messages);
}
