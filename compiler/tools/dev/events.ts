// The server's log of a run, as the events of the page.
import type { ServedThread } from "../../../runtime/hosts/http/thread.js";
import type { EventView, RunView } from "../../../runtime/hosts/http/views.js";
import { describeFailure } from "../terminal/show.js";
import { addUsage, usageRows, type UsageByNode } from "../terminal/usage.js";
import type { Host } from "./host.js";
import type { PageEvent } from "./observe.js";
import type { RunEvent } from "./page/protocol.js";
import { threadId, type Labels, type Note } from "./saved.js";
import { show } from "./shown.js";
import type { Details } from "./starts.js";

type Problem = Extract<RunEvent, { type: "ended" }>["problem"];

export const FOR_EVER: AbortSignal = new AbortController().signal;

export function detailsOf(run: RunView): Details {
  return run.details as Details;
}

function startsAfresh(run: RunView): boolean {
  return ["input", "branch"].includes(detailsOf(run).kind);
}

/** The runs of a thread from this number down. */
export async function* runsOf(thread: ServedThread, last = thread.info.runs): AsyncGenerator<RunView, void> {
  for (let to = last; to > 0; to -= 20) yield* await thread.runs({ to, limit: 20 });
}

/** What has been used since the last input or branch, up to the run with this number. */
export async function usedUpTo(thread: ServedThread, last: number, note: Note | undefined): Promise<UsageByNode> {
  const runs: RunView[] = [];
  let used = structuredClone(note?.used ?? []);
  for await (const run of runsOf(thread, last)) {
    if (run.isOver) runs.push(run);
    if (!startsAfresh(run)) continue;
    used = [];
    break;
  }
  for (const run of runs.reverse())
    for await (const event of thread.events(run, FOR_EVER)) if (event.type === "usage") addUsage(used, event);
  return used;
}

export function whyStopped(thread: ServedThread, run: RunView): string | undefined {
  const { cut } = thread.info.metadata as Labels;
  if (cut?.run === run.number) return cut.reason;
  return run.starts > 1 ? "The run was cut off when its process ended." : undefined;
}

async function problemOf(host: Host, thread: ServedThread, run: RunView): Promise<Problem> {
  if (!run.error) return undefined;
  if (run.status === "cancelled") return { kind: "stopped", text: whyStopped(thread, run) ?? "The run was stopped." };
  // A client is not shown an error's cause, which says where it was thrown.
  const error = (await host.service.runs.followers.read(run.id))!.error!;
  if (error.code === "invalid-resume" && detailsOf(run).kind === "answers")
    return { kind: "refused", text: error.message };
  const { file, context } = host.program;
  const help =
    error.code === "unsaveable" && error.message.includes("`classes`")
      ? "\n  = help: export the class; if it has private state, export `classes` as a checkpointer takes them"
      : "";
  return { kind: "failed", text: describeFailure(file, error, { context, input: "", out: "" }) + help };
}

export async function tellRun(
  host: Host,
  { thread, run, note }: { thread: ServedThread; run: RunView; note: Note | undefined },
  emit: (event: RunEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const { kind, given } = detailsOf(run);
  const name = thread.id.slice(threadId(host.program.file, "").length);
  emit({ type: "began", thread: name, kind, given });
  let used: UsageByNode | undefined;
  for await (const event of thread.events(run, signal) as AsyncIterable<EventView | PageEvent>) {
    if (event.type === "page") emit(event.event);
    else if (event.type === "ended") emit({ type: "ended", problem: await problemOf(host, thread, event.run) });
    else if (event.type === "usage" && !run.isOver) {
      addUsage((used ??= startsAfresh(run) ? [] : await usedUpTo(thread, run.number - 1, note)), event);
      emit({ type: "usage", rows: usageRows(used) });
    } else if (event.type === "custom" || (event.type === "token" && event.text)) {
      const at = { path: [...event.path], step: event.step, node: event.node };
      if (event.type === "custom") emit({ ...at, type: "note", value: show(event.data) });
      else
        emit({
          ...at,
          type: "token",
          message: JSON.stringify([at.node, event.task, event.messageId]),
          text: event.text,
        });
    }
  }
}
