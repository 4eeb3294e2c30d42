// The `messages()` field.
import { BaseMessage, coerceMessageLikeToMessage, type BaseMessageLike } from "@langchain/core/messages";
import type { Field } from "../../dsl/fields.js";
import type { Owned } from "../../engine/machine.js";
import { messageOf, Refusal, show } from "../../dsl/errors.js";
import { changed, whole } from "./classes.js";

export type Message = BaseMessage;
export type MessagesWrite = BaseMessageLike | readonly BaseMessageLike[];
export type MessagesField = Field<"messages", BaseMessage[], MessagesWrite>;

/** The id of a `RemoveMessage` that removes all that came before it. */
export const REMOVE_ALL_MESSAGES = "__remove_all__";

/** A chat history. A write adds messages, replaces those with the same id, and honours `RemoveMessage`. */
export function messages(): MessagesField {
  return { kind: "messages", initial: [] };
}

function coerce(item: unknown): BaseMessage {
  if (BaseMessage.isInstance(item) && (typeof item.content === "string" || Array.isArray(item.content))) return item;
  const help = "a message is a LangChain message, a string, [role, content] or { role, content }";
  if (typeof item !== "string" && (typeof item !== "object" || item === null))
    throw new Refusal(`${show(item)} is no message; ${help}`);
  const { role, type, content, contentBlocks } = (
    Array.isArray(item) ? { role: item[0] as unknown, content: item[1] as unknown } : item
  ) as Record<string, unknown>;
  let message: BaseMessage;
  try {
    message = coerceMessageLikeToMessage(item as BaseMessageLike);
  } catch (error) {
    // LangChain's own words quote the whole item, which may be private.
    const problem = error instanceof SyntaxError ? messageOf(error) : `its role is ${show(role ?? type)}`;
    throw new Refusal(`an item is no message: ${problem}; ${help}, and a tool's needs a tool_call_id`);
  }
  const isBare =
    message !== item &&
    typeof item !== "string" &&
    !("kwargs" in item) &&
    content === undefined &&
    contentBlocks === undefined;
  if (isBare && message.type !== "ai" && message.type !== "remove")
    throw new Refusal(`an item has no content; ${help}`);
  if (typeof message.content !== "string" && !Array.isArray(message.content))
    throw new Refusal(`a message's content is ${show(message.content)}, and must be text or a list of blocks`);
  return message;
}

/** A write as whole messages that each have an id. Throws a `Refusal`. */
export function toMessages(write: unknown): BaseMessage[] {
  return (Array.isArray(write) ? [...(write as unknown[])] : [write]).map((item) => {
    const message = whole(coerce(item));
    return message.id || message.type === "remove" ? message : changed(message, { id: crypto.randomUUID() });
  });
}

/** Where each id stands in a history. It passes from a list to the next, so that adding a message looks at no other. */
interface Index {
  places: Map<string | undefined, number>;
  /** These tell if the list's holder has changed it since. */
  length: number;
  last: BaseMessage | undefined;
}

const indexes = new WeakMap<readonly BaseMessage[], Index>();
/** A shorter history is quicker to look through than to keep an index for. */
const SHORTEST_INDEXED = 32;

function takePlaces(history: readonly BaseMessage[], ids: readonly (string | undefined)[]): Index["places"] {
  const index = indexes.get(history);
  indexes.delete(history);
  const holds = ({ places, length, last }: Index): boolean =>
    length === history.length &&
    last === history.at(-1) &&
    ids.every((id) => !places.has(id) || history[places.get(id)!]!.id === id);
  return index && holds(index) ? index.places : new Map(history.map(({ id }, place) => [id, place]));
}

/** The reducer of `messages()`. */
export function addMessages(history: BaseMessage[], write: unknown, owned?: Owned): BaseMessage[] {
  if (write === undefined) return history;
  const written = toMessages(write);
  const cleared = written.findLastIndex(({ type, id }) => type === "remove" && id === REMOVE_ALL_MESSAGES);
  const base = cleared < 0 ? history : [];
  const places = takePlaces(
    base,
    written.map(({ id }) => id),
  );
  const removed = new Set<number>();
  const changes = new Map<number, BaseMessage>();
  let { length } = base;
  for (const message of written.slice(cleared + 1)) {
    const place = places.get(message.id) ?? length;
    if (message.type === "remove") {
      if (!message.id || place === length) throw new Refusal(`there is no message ${show(message.id)} to remove`);
      removed.add(place);
      continue;
    }
    if (place === length) places.set(message.id, length++);
    removed.delete(place);
    changes.set(place, message);
  }
  let next = owned?.has(base) ? base : base.slice();
  for (const [place, message] of changes) next[place] = message;
  if (removed.size > 0) next = next.filter((_, place) => !removed.has(place));
  else if (length >= SHORTEST_INDEXED) indexes.set(next, { places, length, last: next.at(-1) });
  owned?.add(next);
  return next;
}
