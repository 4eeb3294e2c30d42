// Where a thread stands, and how it came there.
import { answerForm, heldForm } from "../../../runtime/accepts/index.js";
import type { ServedThread } from "../../../runtime/hosts/http/thread.js";
import type { StateView } from "../../../runtime/hosts/http/views.js";
import { isPastPause } from "../../../runtime/hosts/runner/answered.js";
import type { Snapshot } from "../../../runtime/index.js";
import { usageRows } from "../terminal/usage.js";
import { detailsOf, runsOf, usedUpTo, whyStopped } from "./events.js";
import type { Host } from "./host.js";
import type { Checkpoint, Standing } from "./page/protocol.js";
import { restingStatus, type Note } from "./saved.js";
import { changesOf, show } from "./shown.js";

export async function standingOf(
  { service: { runs }, graph, values, program }: Host,
  thread: ServedThread,
  checkpoint: string | undefined,
  note: Note | undefined,
): Promise<Standing | null> {
  const state = await thread.state(checkpoint);
  const isRunning = thread.info.unfinished > 0;
  if (!state && !isRunning) return null;
  const { next = [], interrupts = [] } = state ?? {};
  const status = state && !isRunning ? restingStatus(state) : "running";
  const asked = state ? await runs.questionsAt(thread.id, state.checkpoint) : [];
  const isCutShort = status === "stopped" || status === "failed";
  const isAnswered = isCutShort && (await isPastPause(runs.parts.logOf(thread.id), Number(state!.checkpoint)));
  return {
    checkpoint: state?.checkpoint,
    status,
    next,
    repeats: isAnswered ? next : [],
    failedNode: status === "failed" ? state!.error?.node : undefined,
    questions: interrupts.map((question) => {
      const { id, node, value } = question;
      const form = answerForm(graph.machine, question, asked.find((one) => one.id === id)?.earlier ?? 0);
      return { id, node, value: show(value), control: values.controlForAnswer(question, form) };
    }),
    fields: Object.entries(state?.values ?? {}).map(([name, value]) => ({
      shown: show(value),
      control: values.controlForEdit(name, value, heldForm(program.held, name)),
    })),
    usage: usageRows(await usedUpTo(thread, thread.info.runs, note), (state as Partial<Snapshot> | undefined)?.usage),
  };
}

/** The newest `most` checkpoints, newest first. */
export async function historyOf(thread: ServedThread, most: number, note: Note | undefined): Promise<Checkpoint[]> {
  const branches = new Map(Object.entries(note?.branches ?? {}));
  const cuts = new Map<string | undefined, string | undefined>();
  for await (const run of runsOf(thread)) {
    const { branch } = detailsOf(run);
    if (branch) branches.set(...branch);
    if (run.status === "cancelled") cuts.set(run.checkpoint, whyStopped(thread, run));
  }
  const states: StateView[] = [];
  for await (const state of thread.history()) if (states.push(state) > most) break;
  return Promise.all(
    states.slice(0, most).map(async (state, at): Promise<Checkpoint> => {
      const { checkpoint: id, next } = state;
      const from = branches.get(id);
      const parent = from === undefined ? states[at + 1] : await thread.state(from);
      const changes = changesOf(parent?.values ?? {}, state.values);
      const cause = from === undefined ? causeOf(state, parent, changes.length > 0) : { from };
      // An edit keeps the status of the checkpoint that it was made from.
      const isAtRest = state.status !== "pending" && (from === undefined || at === 0);
      return { id, cause, changes, next, rest: isAtRest ? restOf(state, cuts.get(id)) : undefined };
    }),
  );
}

function causeOf({ step }: StateView, parent: StateView | undefined, hasChanges: boolean): Checkpoint["cause"] {
  if (step === 0 && (!parent || parent.step > 0 || hasChanges)) return "input";
  return parent && step > parent.step ? parent.next : [];
}

/** A checkpoint holds the step that has finished, but its failure or question is of the next. */
function restOf(state: StateView, cut: string | undefined): Checkpoint["rest"] {
  const { next, interrupts, error } = state;
  const status = restingStatus(state);
  if (status === "failed") return { status, nodes: error?.node ? [error.node] : next, problem: error?.message };
  if (status === "paused" && interrupts.length > 0) return { status, nodes: interrupts.map(({ node }) => node) };
  return { status, nodes: next, problem: cut };
}
