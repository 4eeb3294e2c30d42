// The option `forward` of `updateState`: a message that comes while a subgraph waits reaches that subgraph's copy too.
import { isOverwrite } from "../dsl/commands.js";
import { messageOf, Refusal, show } from "../dsl/errors.js";
import { apply } from "../engine/commit.js";
import type { Frame } from "../engine/frame.js";
import type { Forwarded, Machine, Values } from "../engine/machine.js";
import type { MessageFormat } from "./library.js";
import { historiesOf, isRemoval, parseWrite } from "./messages.js";

/** Call it before the update is applied to `frame`. */
export function forwardMessages<M>(format: MessageFormat<M>, machine: Machine, frame: Frame, given: Values): Forwarded {
  const update = { ...given };
  const reached: Frame[] = [];
  for (const field of historiesOf(machine).filter((name) => given[name] !== undefined)) {
    const written = parsed(format, field, given[field]);
    update[field] = written;
    const known = new Set(((frame.state[field] ?? []) as M[]).map((message) => format.idOf(message)));
    const added = written.filter((message) => !isRemoval(message) && !known.has(format.idOf(message)));
    if (added.length > 0) reached.push(...addInside(format, machine, frame, field, added));
  }
  return { update, reached };
}

function parsed<M>(format: MessageFormat<M>, field: string, write: unknown): M[] {
  if (isOverwrite(write)) throw new Refusal(`overwrote ${show(field)}, and \`forward\` takes messages that are added`);
  try {
    return parseWrite(format, write);
  } catch (error) {
    throw new Refusal(`wrote ${show(write)} to ${show(field)}, but ${messageOf(error)}`);
  }
}

/** Gives the frames that it has changed. */
function addInside<M>(format: MessageFormat<M>, machine: Machine, frame: Frame, field: string, added: M[]): Frame[] {
  return frame.tasks.flatMap(({ node, status, children }) => {
    const inner = children?.find(({ call }) => !call);
    const subgraph = inner && status !== "done" ? machine.subgraphs![node]! : undefined;
    if (!inner || !subgraph?.input.includes(field) || subgraph.fields[field] !== "messages") return [];
    const update = { [field]: added };
    apply(subgraph, inner.state, update);
    // The parent has the messages already, so as not to lose them, and moves them behind what the subgraph has said so far.
    // They are written before they are removed, since it fails to remove one that is gone.
    const removals = added.map((message) => format.removal(format.idOf(message)!));
    inner.updates!.push({ [field]: [...added, ...removals] }, update);
    return [
      inner,
      ...addInside(format, subgraph, inner, field, added),
      ...(subgraph.rules?.edited(inner, update) ?? []),
    ];
  });
}
