// What a queued run is to do, and how that is saved.
import { COMMAND, isResume, resumeEach, type Resume } from "../../dsl/commands.js";
import type { Json } from "../../dsl/saved.js";
import type { Values } from "../../engine/machine.js";
import { loadEvent, saveEvent, type SavedEvent } from "../../runs/saved-events.js";
import type { Codec } from "../../saving/codec.js";
import type { Options } from "../../threads/graph.js";

/** The options of a call that are saved with a run. The others belong to the process that runs it. */
export const RUN_OPTIONS = [
  "checkpoint",
  "pauseBefore",
  "discard",
  "resetLimits",
  "limits",
  "concurrency",
  "budget",
  "prices",
] as const;

export type RunOptions = Pick<Options, (typeof RUN_OPTIONS)[number]>;

export interface User {
  readonly id: string;
}

export interface RunRequest {
  /** An answer names its question, since the thread may have moved on by the time that the run starts. */
  input: Values | Resume | null;
  options: RunOptions;
  /** If the thread turns out to be paused, the input's messages are added behind its question. */
  addsIfPaused: boolean;
  /** It fails if the run that it would go on with turns out to have been cancelled after an answer. */
  cannotAnswer?: boolean;
  user: User | undefined;
  /** The id of the user whose thread it is. */
  owner: string | undefined;
}

/** Input is a set of writes, which are saved as those of an `update` event are. */
type SavedRequest = { rest: Json } & ({ writes: SavedEvent } | { answers: Json } | object);

export function saveRequest({ input, user, ...rest }: RunRequest, codec: Codec): SavedRequest {
  const saved = { rest: codec.encode({ ...rest, user }, "The request") };
  if (input === null) return saved;
  if (!isResume(input)) {
    const event = { type: "input", step: 0, path: [], update: input };
    return { ...saved, writes: saveEvent(codec, event) };
  }
  return { ...saved, answers: codec.encode(input[COMMAND] === "resumeEach" ? input.answers : {}, "The answers") };
}

export function loadRequest(saved: SavedRequest, codec: Codec): RunRequest {
  const rest = codec.decode(saved.rest) as Omit<RunRequest, "input">;
  if ("answers" in saved) return { ...rest, input: resumeEach(codec.decode(saved.answers) as Values) };
  const event = "writes" in saved ? loadEvent(codec, saved.writes) : undefined;
  return { ...rest, input: (event as { update?: Values } | undefined)?.update ?? null };
}
