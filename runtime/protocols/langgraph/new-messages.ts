// The messages that a step has added, and the tool calls that those start and end.
import type { Values } from "../../engine/machine.js";
import type { Origin, StateFact } from "./facts.js";

export interface NewMessage extends Origin {
  message: Values;
}

export function messagesIn({ values, histories }: StateFact): Values[] {
  return histories.flatMap((field) => (values()[field] ?? []) as Values[]);
}

/** Gives each message once, though a subgraph's come again in the states around it. */
export class NewMessages {
  readonly seen = new Set<unknown>();

  /** They are taken from the state, since a node may write one with no id, which then gets its own. */
  read(state: StateFact): NewMessage[] {
    const found = state.histories.flatMap((field) => {
      const history = (state.values()[field] ?? []) as Values[];
      const written = state.updates.flatMap(({ namespace, node, step, update }) =>
        ((update()[field] ?? []) as Values[]).map(({ id }) => ({ id, namespace, node, step })),
      );
      const named = new Map(written.map((one) => [one.id, one]));
      const unnamed = written.filter(({ id }) => id == null);
      const last = history.filter(({ id }) => !named.has(id)).reverse();
      for (const [at, one] of unnamed.reverse().entries()) named.set(last[at]?.id, one);
      return history.flatMap((message) => {
        const origin = this.seen.has(message.id) ? undefined : named.get(message.id);
        return origin ? [{ ...origin, message }] : [];
      });
    });
    for (const { id } of messagesIn(state)) this.seen.add(id);
    return found;
  }
}

export interface ToolEvent extends Pick<Origin, "namespace"> {
  id: string;
  name: string;
  /** The JSON of its arguments. */
  input: string;
  /** The tool's message, once the call has ended. */
  result?: Values;
}

/** A call starts when the message that makes it is saved, and ends when its result is. */
export class ToolEvents {
  private readonly messages = new NewMessages();
  private readonly open = new Map<unknown, ToolEvent>();

  read(state: StateFact): ToolEvent[] {
    const { open } = this;
    const start = (call: Values): ToolEvent => {
      const event = { namespace: state.namespace, id: String(call.id), name: String(call.name) };
      return open.set(call.id, { ...event, input: JSON.stringify(call.args ?? {}) }).get(call.id)!;
    };
    return this.messages.read(state).flatMap(({ message }) => {
      if (message.type !== "tool") return callsOf(message).map(start);
      const id = message.tool_call_id;
      // An earlier run has made the call, and paused.
      const made = (): Values | undefined =>
        messagesIn(state)
          .flatMap(callsOf)
          .findLast((call) => call.id === id);
      const late = open.has(id) ? [] : [start(made() ?? { id, name: message.name })];
      const end = { ...open.get(id)!, result: message };
      open.delete(id);
      return [...late, end];
    });
  }
}

function callsOf({ tool_calls: calls }: Values): Values[] {
  return Array.isArray(calls) ? (calls as Values[]) : [];
}

export function errorOf({ status, content }: Values): string | undefined {
  if (status !== "error") return undefined;
  return typeof content === "string" ? content : JSON.stringify(content);
}
