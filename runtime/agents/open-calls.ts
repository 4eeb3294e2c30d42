// The tool calls in a history, and which of them have no result. Providers refuse a history that has one.
import { wellFormed } from "./json-text.js";
import type { MessageFormat, RawToolCall, ToolCall } from "./library.js";

/** The calls of one reply, and how far they are answered. */
export interface Turn<M> {
  /** Each has an id of its own. */
  calls: ToolCall[];
  open: ToolCall[];
  /** Where the results that follow the reply end. */
  end: number;
  /** Its results that stand past `end`, behind some other message. */
  late: M[];
}

const NO_CALLS: readonly RawToolCall[] = [];

function callsIn<M>(format: MessageFormat<M>, message: M | undefined): readonly RawToolCall[] {
  return message && format.roleOf(message) === "assistant" ? format.callsOf(message) : NO_CALLS;
}

/** Whether a tool node comes next. It has nothing to do for a paused reply, and the model then goes on. */
export function needsTools<M>(format: MessageFormat<M>, history: readonly M[]): boolean {
  const last = history.at(-1);
  if (!last || format.roleOf(last) !== "assistant") return false;
  return format.callsOf(last).length > 0 || !!format.isPaused?.(last);
}

export function lastReplyIn<M>(format: MessageFormat<M>, history: readonly M[]): number {
  return history.findLastIndex((message) => format.roleOf(message) === "assistant");
}

/** Where the results that follow the message at `place` end. */
export function endOfResults<M>(format: MessageFormat<M>, history: readonly M[], place: number): number {
  let end = place + 1;
  while (end < history.length && format.roleOf(history[end]!) === "tool") end++;
  return end;
}

/** The usual turn, told with little work: one call, and its result next. */
function isAnsweredAtOnce<M>(format: MessageFormat<M>, calls: readonly RawToolCall[], next: M | undefined): boolean {
  const id = calls.length === 1 && calls[0]!.id;
  return !!id && !!next && format.roleOf(next) === "tool" && format.answeredBy(next).includes(id);
}

/** The turn of the message at `place`, if a result of its calls is missing or out of place. */
export function openTurnAt<M>(format: MessageFormat<M>, history: readonly M[], place: number): Turn<M> | undefined {
  const given = callsIn(format, history[place]);
  if (given.length === 0 || isAnsweredAtOnce(format, given, history[place + 1])) return undefined;
  const ids = new Set<string>();
  const calls = given.map((call, index): ToolCall => {
    // A made-up id must come out the same on a resume.
    const id = call.id && !ids.has(call.id) ? call.id : `call_${place}_${index}`;
    ids.add(id);
    return { ...call, id };
  });
  const end = endOfResults(format, history, place);
  const late: M[] = [];
  for (let at = place + 1; ids.size > 0 && at < history.length && callsIn(format, history[at]).length === 0; at++) {
    if (format.roleOf(history[at]!) !== "tool") continue;
    const answered = format.answeredBy(history[at]!).filter((id) => ids.delete(id));
    if (at >= end && answered.length > 0) late.push(history[at]!);
  }
  return ids.size + late.length > 0 ? { calls, open: calls.filter(({ id }) => ids.has(id)), end, late } : undefined;
}

export const NO_SUCH_TOOL = "there is no tool";

/** What a model is told of a call that has gone wrong. */
export function failure<M>(format: MessageFormat<M>, call: ToolCall, problem: string): M {
  return format.failure(call, wellFormed(`Error: ${problem}`));
}
