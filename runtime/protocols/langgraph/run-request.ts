// The body of a request for a run, in the run protocol.
import { show } from "../../dsl/errors.js";
import type { Caller } from "../../hosts/http/caller.js";
import { badRequest } from "../../hosts/http/errors.js";
import type { ServedGraph } from "../../hosts/http/service.js";
import { oneCheckpoint, readCheckpoint } from "./checkpoints.js";
import { isBlank, type Fields } from "./fields.js";
import { responsesOf, type Responses } from "./interrupts.js";
import { readModes } from "./modes.js";
import { readCommon, readInput, readStrategy, type RunRequest } from "./start.js";

export interface RunBody {
  request: RunRequest;
  cancelsOnDisconnect: boolean;
  /** For a run with no thread: whether the one that is made for it stays. */
  keeps: boolean;
}

export function readRunBody(caller: Caller, fields: Fields, thread: string): RunBody {
  const graph = caller.graph(fields.requiredText("assistant_id"));
  for (const key of ["webhook", "feedback_keys", "langsmith_tracer"]) fields.refuse(key);
  fields.refuse("interrupt_after", "use interrupt_before");
  if (fields.any("after_seconds") !== 0) fields.refuse("after_seconds");
  // Every run is resumable, and every step is durable before the next.
  fields.flag("stream_resumable");
  fields.flag("checkpoint_during");
  fields.oneOf("durability", ["sync", "async", "exit"]);

  const { checkpoint, metadata } = readCommon(fields, thread);
  const responses = readCommand(fields);
  if (responses && !isBlank(fields.any("input"))) throw badRequest("input", "cannot be given with a command");
  const request: RunRequest = {
    thread,
    graph,
    responses,
    input: responses ? undefined : readInput(fields, graph),
    checkpoint: oneCheckpoint(readCheckpoint(fields, thread), checkpoint),
    pauseBefore: readBreakpoints(fields, graph),
    creates: fields.oneOf("if_not_exists", ["reject", "create"]) === "create",
    details: {
      metadata,
      strategy: readStrategy(fields, "multitask_strategy") ?? "enqueue",
      modes: readModes(fields),
      subgraphs: fields.flag("stream_subgraphs"),
    },
  };
  const cancelsOnDisconnect = fields.oneOf("on_disconnect", ["cancel", "continue"]) === "cancel";
  const keeps = fields.oneOf("on_completion", ["delete", "keep"]) === "keep";
  fields.end();
  return { request, cancelsOnDisconnect, keeps };
}

function readCommand(fields: Fields): Responses | undefined {
  if (fields.any("command") == null) return undefined;
  const command = fields.inner("command");
  refuseJumps(command);
  const resume = command.has("resume") ? command.any("resume") : command.missing("resume");
  command.end();
  return responsesOf(resume, command.name("resume"));
}

export function refuseJumps(fields: Fields): void {
  fields.refuse("goto", "a run takes only the edges that its graph was checked with");
  fields.refuse("update", "update the thread's state first, and then resume");
}

function readBreakpoints(fields: Fields, { machine }: ServedGraph): string[] | undefined {
  const nodes = fields.someTexts("interrupt_before");
  if (nodes?.join() === "*") return Object.keys(machine.nodes);
  const unknown = nodes?.find((node) => !Object.hasOwn(machine.nodes, node.split("/")[0]!));
  if (unknown !== undefined) throw badRequest("interrupt_before", `names ${show(unknown)}, which is no node`);
  return nodes;
}
