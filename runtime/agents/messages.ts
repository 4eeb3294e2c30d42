// A history, merged by the ids of its messages.
import { Refusal, show } from "../dsl/errors.js";
import type { Copies, Machine } from "../engine/machine.js";
import type { MessageFormat } from "./library.js";

/** The id of a removal that removes all that came before it. */
export const REMOVE_ALL_MESSAGES = "__remove_all__";

export function historiesOf({ fields }: Machine): string[] {
  return Object.keys(fields).filter((field) => fields[field] === "messages");
}

export function isRemoval(message: unknown): boolean {
  return (message as { type?: unknown }).type === "remove";
}

/** A write as whole messages that each have an id. Throws a `Refusal`. */
export function parseWrite<M>(format: MessageFormat<M>, write: unknown): M[] {
  return (Array.isArray(write) ? [...(write as unknown[])] : [write]).map((item) => {
    const message = format.parse(item);
    return format.idOf(message) || isRemoval(message) ? message : format.withId(message, crypto.randomUUID());
  });
}

/** Where ids stand in a history. It passes from a list to the next, so that adding a message looks at no other. */
interface IdIndex {
  /** Every id, once `searches` has passed `MOST_SEARCHES`. Until then, only those that the last write had. */
  places: Map<string | undefined, number>;
  searches: number;
  /** These tell if the list's holder has changed it since. */
  length: number;
  last: unknown;
}

const indexes = new WeakMap<readonly unknown[], IdIndex>();
/** A shorter history is quicker to look through than to keep an index for. */
const SHORTEST_INDEXED = 32;
/** To index every id costs about as much as this many searches, and a turn of a chat needs fewer. */
const MOST_SEARCHES = 8;

function takeIndex<M>(
  format: MessageFormat<M>,
  history: readonly M[],
  written: readonly M[],
): Pick<IdIndex, "places" | "searches"> {
  const index = indexes.get(history);
  indexes.delete(history);
  const ids = written.map((message) => format.idOf(message));
  const holds = ({ places, length, last }: IdIndex): boolean =>
    length === history.length &&
    last === history.at(-1) &&
    ids.every((id) => !places.has(id) || format.idOf(history[places.get(id)!]!) === id);
  if (index && index.searches > MOST_SEARCHES && holds(index)) return index;
  const searches = (index?.searches ?? 0) + ids.length;
  const places: IdIndex["places"] = new Map();
  for (let place = 0; place < history.length; place++) {
    const id = format.idOf(history[place]!);
    if (searches > MOST_SEARCHES || ids.includes(id)) places.set(id, place);
  }
  return { places, searches };
}

/** The reducer of a history. */
export function mergeMessages<M>(format: MessageFormat<M>, history: M[], write: unknown, copies?: Copies): M[] {
  if (write === undefined) return history;
  const written = parseWrite(format, write);
  const cleared = written.findLastIndex((one) => isRemoval(one) && format.idOf(one) === REMOVE_ALL_MESSAGES);
  const base = cleared < 0 ? history : [];
  const { places, searches } = takeIndex(format, base, written);
  const removed = new Set<number>();
  const changes = new Map<number, M>();
  let { length } = base;
  for (const message of written.slice(cleared + 1)) {
    const id = format.idOf(message);
    const place = places.get(id) ?? length;
    if (isRemoval(message)) {
      if (!id || place === length) throw new Refusal(`there is no message ${show(id)} to remove`);
      removed.add(place);
      continue;
    }
    if (place === length) places.set(id, length++);
    removed.delete(place);
    changes.set(place, message);
  }
  let next = copies?.has(base) ? base : base.slice();
  for (const [place, message] of changes) next[place] = message;
  if (removed.size > 0) next = next.filter((_, place) => !removed.has(place));
  else if (length >= SHORTEST_INDEXED) indexes.set(next, { places, searches, length, last: next.at(-1) });
  copies?.add(next);
  return next;
}
