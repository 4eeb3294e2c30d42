// Makes replies fit to be sent again: each call has a result, and a name that providers take.
import type { Machine, Values } from "../engine/machine.js";
import type { MessageFormat } from "./library.js";
import { historiesOf } from "./messages.js";
import { endOfResults, failure, NO_SUCH_TOOL, openTurnAt } from "./open-calls.js";

const UNFINISHED = "this call did not come to a result. It may or may not have taken effect.";

/** The state that a new run on a thread starts from, given what the last run has left. */
export function closeHistories<M>(format: MessageFormat<M>, machine: Machine, left: Values, state: Values): Values {
  const closed = (field: string): M[] => closeHistory(format, state[field] as M[], left[field] as M[]);
  return { ...state, ...Object.fromEntries(historiesOf(machine).map((field) => [field, closed(field)])) };
}

/** The history with the replies in `left` answered and mended. The others stay as they were written. */
export function closeHistory<M>(format: MessageFormat<M>, history: M[], left: readonly M[] = history): M[] {
  const closed = withResults(format, history, left);
  const [earlier, written] = [new Set(left), new Set(history)];
  const mended = [...closed];
  for (const [place, message] of closed.entries()) {
    if (format.roleOf(message) !== "assistant" || (written.has(message) && !earlier.has(message))) continue;
    const given = closed.slice(place + 1, endOfResults(format, closed, place));
    const fitted = given.map((result) => format.fitResult?.(result, message) ?? result);
    const [reply, results] = withLegalNames(format, format.fitReply?.(closed, place) ?? message, fitted, mayBeMadeUp);
    for (const [index, one] of [reply, ...results].entries()) mended[place + index] = one;
  }
  return mended.every((message, place) => message === closed[place]) ? closed : mended;
}

/** A history does not say which tools there were, but a result shows when none has answered. */
function mayBeMadeUp(_name: string, resultText: string): boolean {
  return [NO_SUCH_TOOL, UNFINISHED].some((text) => resultText.startsWith(`Error: ${text}`));
}

/** Puts a result right after each call of the messages in `left`. */
function withResults<M>(format: MessageFormat<M>, history: M[], left: readonly M[]): M[] {
  const earlier = new Set(left);
  const slots = history.map((message) => [message]);
  const moved = new Set<M>();
  let isOpen = false;
  for (const [place, reply] of history.entries()) {
    const turn = earlier.has(reply) ? openTurnAt(format, history, place) : undefined;
    if (moved.has(reply)) slots[place]!.shift();
    if (!turn) continue;
    isOpen = true;
    for (const result of turn.late) moved.add(result);
    slots[place] = [format.withCalls(reply, turn.calls)];
    const failures = turn.open.map((call) => failure(format, call, UNFINISHED));
    slots[turn.end - 1] = [...slots[turn.end - 1]!, ...turn.late, ...failures];
  }
  return isOpen ? slots.flat() : history;
}

/** OpenAI's rule, which is the strictest. */
function legal(name: string | undefined): string {
  return name?.replaceAll(/[^\w-]/g, "_").slice(0, 64) || "unknown";
}

/** Providers refuse some names that their models make up, such as `multi_tool_use.parallel`. A real tool keeps its name. */
export function withLegalNames<M>(
  format: MessageFormat<M>,
  reply: M,
  results: M[],
  isMadeUp: (name: string, resultText: string) => boolean,
): [M, M[]] {
  const calls = format.callsOf(reply);
  const names = new Map<string | undefined, string>();
  for (const { id = "", name } of calls.filter((call) => legal(call.name) !== call.name)) {
    const result = results.find((one) => format.answeredBy(one).includes(id));
    if (result && isMadeUp(name, format.readResult(result, id).text)) names.set(id, legal(name));
  }
  if (names.size === 0) return [reply, results];
  const renamed = calls.map((call) => ({ ...call, name: names.get(call.id) ?? call.name }));
  const rename = (result: M, id: string): M =>
    names.has(id) ? format.editResult(result, id, { name: names.get(id)! }) : result;
  return [format.withCalls(reply, renamed), results.map((result) => format.answeredBy(result).reduce(rename, result))];
}
