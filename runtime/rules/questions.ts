// What a task has asked and been answered, and how it comes to ask again.
import { questionsOf, type Frame, type Task } from "../engine/frame.js";
import { fingerprint } from "./fingerprint.js";

/** A task, and those of its subgraph, its `run.call`s and its tool calls. */
function tasksIn(task: Task): Task[] {
  return [task, ...(task.children ?? []).flatMap(({ tasks }) => tasks.flatMap(tasksIn))];
}

export function hasAnswer(task: Task): boolean {
  return tasksIn(task).some(({ answers }) => answers?.length);
}

export function hasOpenQuestion(task: Task): boolean {
  return tasksIn(task).some(({ question }) => question);
}

/** Whether the state has been edited since the task asked something. */
export function isEdited(task: Task): boolean {
  return tasksIn(task).some(({ question, asked, answers = [] }) =>
    [question, asked, ...answers].some((one) => one?.edited),
  );
}

/** A hash of the first question of a task, if the result of a finished `run.once` may have made it. */
export function keptQuestionOf({ kept, answers, question, asked }: Task): number | undefined {
  const first = answers?.[0] ?? question ?? asked;
  return first && [...(kept?.values() ?? [])].some((one) => one !== undefined) ? fingerprint(first.value) : undefined;
}

function hasAsked(child: Frame): boolean {
  return child.call?.hasAsked ?? questionsOf(child).length > 0;
}

/** Whether an answer has gone into work that a replay does not do again: a finished `run.once` or tool call. */
export function hasKeptAnswer({ status, answers = [], children = [] }: Task): boolean {
  if (status === "done") return answers.length > 0 || children.some(hasAsked);
  const keeps = (child: Frame): boolean =>
    child.inline ? child.tasks.some(hasKeptAnswer) : !!child.call?.retired && hasAsked(child);
  return answers.some(({ retired }) => retired) || children.some(keeps);
}

/**
 * A task that will ask all its questions again, under new ids. Its subgraph starts afresh, and so does each `run.call` that
 * has asked. It is a copy, since a thread remembers how it has saved each task.
 */
export function askingAgain(task: Task): Task {
  const { status, asked, answers, children } = task;
  if (status === "done" || (status === "pending" && !(asked ?? answers ?? children))) return task;
  const kept = children?.flatMap((child): Frame | Frame[] => {
    const { inline, call, tasks } = child;
    if (inline) return { ...child, tasks: tasks.map(askingAgain) };
    // What it has made of one input must not be shown for another.
    return call && (call.retired || !hasAsked(child)) ? { ...child, call: { ...call, edited: true } } : [];
  });
  // These answer no question again, and show another rule what has been kept.
  const retired = answers?.filter((one) => one.retired) ?? [];
  return { ...task, status: "pending", question: undefined, asked: undefined, answers: retired, children: kept };
}
