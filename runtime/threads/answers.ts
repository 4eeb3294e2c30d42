// Gives answers to the questions of a paused run.
import { COMMAND, type Resume } from "../dsl/commands.js";
import { GraphError, show } from "../dsl/errors.js";
import { questionsOf, type Frame, type Task } from "../engine/frame.js";
import type { Codec } from "../saving/codec.js";
import { unpause } from "./provenance.js";

export function refuseResume(problem: string): GraphError {
  return new GraphError("invalid-resume", problem);
}

export function pausedThread(thread: string): GraphError {
  const problem = `The thread ${show(thread)} is paused; resume it, or pass discard: true to drop what is pending`;
  return new GraphError("thread-paused", problem);
}

export function answersOf(resume: Resume, frame: Frame, thread: string): Map<string, unknown> {
  const open = questionsOf(frame).map(({ id }) => id);
  return answersTo(resume, open, thread, frame.tasks.length > 0 ? "; go on with invoke(null)" : "");
}

/** The answers of a resume, by the ids of the `open` questions. Either all are taken or none. */
export function answersTo(resume: Resume, open: readonly string[], thread: string, help = ""): Map<string, unknown> {
  const ids = open.map(show).join(", ");
  if (open.length === 0) throw refuseResume(`The thread ${show(thread)} has no open question${help}`);
  if (resume[COMMAND] === "resume") {
    if (open.length > 1)
      throw refuseResume(`The thread ${show(thread)} has several open questions; answer by id with resumeEach: ${ids}`);
    return new Map([[open[0]!, resume.answer]]);
  }
  const answers = new Map(Object.entries(resume.answers ?? {}));
  if (answers.size === 0) throw refuseResume(`resumeEach was given no answer; the open questions are ${ids}`);
  const known = new Set(open);
  const unknown = [...answers.keys()].find((id) => !known.has(id));
  if (unknown !== undefined)
    throw refuseResume(`The question ${show(unknown)} is unknown or has been answered; the open ones are ${ids}`);
  return answers;
}

/**
 * Hands each answer to its task, and wakes the tasks that can now get further. One that still waits does not run again.
 * Returns whether the frame can move.
 */
export function wake(frame: Frame, answers: ReadonlyMap<string, unknown>, codec: Codec): boolean {
  const wakeTask = (task: Task): void => {
    const { question } = task;
    const isAnswered = question !== undefined && answers.has(question.id);
    const children = (task.children ?? []).filter(({ call }) => !call?.displaced);
    // Every call that goes on with a run comes through here before any node starts again.
    for (const child of children)
      if (child.call && !child.call.hasAsked && questionsOf(child).length > 0) child.call.hasAsked = true;
    const childMoves = children.map((child) => wake(child, answers, codec)).includes(true);
    if (task.status !== "paused" || (!isAnswered && !childMoves)) return;
    if (isAnswered) {
      const answer = codec.encode(answers.get(question.id), "The answer");
      (task.answers ??= []).push({ ...question, answer, retired: false });
      task.question = undefined;
    }
    unpause(task);
  };
  frame.tasks.forEach(wakeTask);
  const statuses = new Set(frame.tasks.map(({ status }) => status));
  if (frame.inline) return statuses.has("pending");
  return frame.tasks.length > 0
    ? statuses.has("pending") || !statuses.has("paused")
    : frame.exits.length + frame.triggers.length > 0;
}

export function resetLimits(frame: Frame): void {
  for (const count of frame.counts.values()) count.used = 0;
  for (const task of frame.triggers) delete task.spent;
  for (const child of frame.tasks.flatMap(({ children }) => children ?? [])) resetLimits(child);
}
