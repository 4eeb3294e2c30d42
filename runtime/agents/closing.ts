// Makes replies fit to be sent again: each call has a result, and a name that providers take.
import type { Machine, Values } from "../engine/machine.js";
import type { MessageFormat } from "./library.js";
import { historiesOf } from "./messages.js";
import { endOfResults, failure, NO_SUCH_TOOL, openTurnAt, type Turn } from "./open-calls.js";

const UNFINISHED = "this call did not come to a result. It may or may not have taken effect.";

/** The state that a new run on a thread starts from, given what the last run has left. */
export function closeHistories<M>(format: MessageFormat<M>, machine: Machine, left: Values, state: Values): Values {
  const closed = (field: string): M[] => closeHistory(format, state[field] as M[], left[field] as M[]);
  return { ...state, ...Object.fromEntries(historiesOf(machine).map((field) => [field, closed(field)])) };
}

/** The history with the replies in `left` answered and mended. The others stay as they were written. */
export function closeHistory<M>(format: MessageFormat<M>, history: M[], left: readonly M[] = history): M[] {
  const [isEarlier, isWritten] = [memberOf(left), memberOf(history)];
  const closed = withResults(format, history, isEarlier);
  let mended = closed;
  // Every run on a thread makes this pass, so a message that needs nothing costs no copy.
  for (let place = 0; place < closed.length; place++) {
    const message = closed[place]!;
    if (format.roleOf(message) !== "assistant" || (!isEarlier(message, place) && isWritten(message, place))) continue;
    const reply = format.fitReply?.(closed, place) ?? message;
    const end = endOfResults(format, closed, place);
    if (reply === message && end === place + 1) continue;
    const fitted = closed.slice(place + 1, end).map((result) => format.fitResult?.(result, message) ?? result);
    const [renamed, results] = withLegalNames(format, reply, fitted, mayBeMadeUp);
    if (renamed === message && results.every((result, index) => result === closed[place + 1 + index])) continue;
    if (mended === closed) mended = [...closed];
    for (const [index, one] of [renamed, ...results].entries()) mended[place + index] = one;
  }
  return mended;
}

type Membership<M> = (message: M, place: number) => boolean;

/** Whether a list has a message, which is most often at the place that is given. */
function memberOf<M>(list: readonly M[]): Membership<M> {
  let all: Set<M> | undefined;
  return (message, place) => list[place] === message || (all ??= new Set(list)).has(message);
}

/** A history does not say which tools there were, but a result shows when none has answered. */
function mayBeMadeUp(_name: string, resultText: string): boolean {
  return [NO_SUCH_TOOL, UNFINISHED].some((text) => resultText.startsWith(`Error: ${text}`));
}

/** Puts a result right after each call of the earlier messages. */
function withResults<M>(format: MessageFormat<M>, history: M[], isEarlier: Membership<M>): M[] {
  const turnAt = (reply: M, place: number): Turn<M> | undefined => {
    const turn = openTurnAt(format, history, place);
    return turn && isEarlier(reply, place) ? turn : undefined;
  };
  if (!history.some(turnAt)) return history;
  const slots = history.map((message) => [message]);
  const moved = new Set<M>();
  for (const [place, reply] of history.entries()) {
    const turn = turnAt(reply, place);
    if (moved.has(reply)) slots[place]!.shift();
    if (!turn) continue;
    for (const result of turn.late) moved.add(result);
    slots[place] = [format.withCalls(reply, turn.calls)];
    const failures = turn.open.map((call) => failure(format, call, UNFINISHED));
    slots[turn.end - 1] = [...slots[turn.end - 1]!, ...turn.late, ...failures];
  }
  return slots.flat();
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
