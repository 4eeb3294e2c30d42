// A person may change a call's arguments as they approve it. The history must then show what has run.
import type { MessageFormat, RawToolCall, ToolCall } from "./library.js";

/** What a call writes beside its result to record its new arguments: the reply with that one change. */
export function editOf<M>(format: MessageFormat<M>, reply: M, calls: readonly ToolCall[], edited: ToolCall): M[] {
  // With no id it would not replace the reply.
  if (!format.idOf(reply)) return [];
  const changed = calls.map((call) => (call.id === edited.id ? edited : call));
  return [format.withCalls(reply, changed)];
}

export function isEditOf<M>(format: MessageFormat<M>, reply: M, message: M): boolean {
  return !!format.idOf(reply) && format.idOf(message) === format.idOf(reply);
}

/** A call with the arguments that it ran with, given what it wrote. The rest of its edit may be out of date. */
export function asRun<M, Call extends RawToolCall>(
  format: MessageFormat<M>,
  reply: M,
  call: Call,
  written: readonly M[] = [],
): Call {
  const edit = written.find((message) => isEditOf(format, reply, message));
  const ran = edit && format.callsOf(edit).find(({ id }) => id === call.id);
  return ran ? { ...call, args: ran.args } : call;
}
