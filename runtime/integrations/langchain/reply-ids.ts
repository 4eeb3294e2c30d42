// A write with a known id replaces that message, so a new reply must not come with one.
import type { BaseMessage } from "@langchain/core/messages";
import type { Call, Execution } from "../../engine/execution.js";

/** Ollama's OpenAI endpoint draws from 999 of these, so they also meet where no one call can see it. */
const FEW = /^chatcmpl-\d{1,3}$/;

interface Replies {
  /** By LangChain's run. */
  ids: Map<string, string>;
  taken: Set<string>;
}

const calls = new WeakMap<Call, Replies>();

/** The id for the reply of one call of a model: the provider's, unless that is in use. Asking again gives the same. */
export function replyId(execution: Execution, runId: string, given: string): string {
  const replies = calls.get(execution.call) ?? { ids: new Map<string, string>(), taken: new Set<string>() };
  calls.set(execution.call, replies);
  const known = replies.ids.get(runId);
  if (known !== undefined) return known;
  const id = FEW.test(given) || replies.taken.has(given) || isInHistory(execution, given) ? crypto.randomUUID() : given;
  replies.ids.set(runId, id);
  replies.taken.add(id);
  return id;
}

function isInHistory({ machine, frame, parent }: Execution, id: string): boolean {
  const holds = ([field, kind]: [string, unknown]): boolean =>
    kind === "messages" && !!(frame.state[field] as BaseMessage[] | undefined)?.some((message) => message.id === id);
  return Object.entries(machine.fields).some(holds) || (!!parent && isInHistory(parent, id));
}
