// A client's input or edit, with its messages checked.
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import type { ServedGraph } from "../../hosts/http/service.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import { fromWireValues, readMessages, rewrites, type ChatMessage } from "../messages/index.js";

export interface Input {
  values: unknown;
  messages: Map<string, ChatMessage[]>;
}

/** Agent Chat UI answers each open tool call with "Successfully handled". A thread closes those itself, with the truth. */
function isPlaceholder(message: unknown): boolean {
  return isUpdate(message) && message.type === "tool" && String(message.id).startsWith("do-not-render-");
}

export function readValues({ machine }: ServedGraph, json: Values, field: string): Input {
  const entries = Object.entries(json).map(([name, value]) => [
    name,
    machine.fields[name] === "messages" && Array.isArray(value) ? value.filter((one) => !isPlaceholder(one)) : value,
  ]);
  return fromWireValues(machine, Object.fromEntries(entries), field);
}

/** Whether it speaks for another than the user, or removes a message. */
export function isEdit({ messages }: Input): boolean {
  return [...messages.values()].some((written) => rewrites(written, []));
}

export function hasIds({ messages }: Input): boolean {
  return [...messages.values()].some((written) => written.some(({ id }) => id !== undefined));
}

/** Whether it is an edit, or replaces a message of the thread by its id. */
export async function rewritesThread(thread: ServedThread, input: Input): Promise<boolean> {
  if (isEdit(input)) return true;
  const state = await thread.state();
  // An agent that waits as a subgraph has all its turn among the pending writes.
  const pending = state && state.status !== "done" ? await thread.pending(state.checkpoint) : [];
  const held = [state?.values ?? {}, ...pending.map(({ update }) => update)];
  const historyOf = (field: string): ChatMessage[] => held.flatMap((values) => readMessages(values[field]));
  return [...input.messages].some(([field, written]) => rewrites(written, historyOf(field)));
}
