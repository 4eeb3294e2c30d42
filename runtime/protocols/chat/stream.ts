// The reply of server-sent events that `useChat` reads.
import type { Caller } from "../../hosts/http/caller.js";
import { refusalOf } from "../../hosts/http/errors.js";
import type { EventStream } from "../../hosts/http/streams.js";
import type { RunView } from "../../hosts/http/views.js";
import { messageOfRun, type Chat } from "./chat.js";
import { Follower, type Client } from "./follow.js";
import type { Chunk } from "./ui.js";

/** A client that is told nothing takes the end of a stream for success, so every way to end has its chunk. */
export function chatStream(caller: Caller, chunks: AsyncIterable<Chunk[]>): EventStream {
  async function* frames(): AsyncGenerator<string, void> {
    yield ": accepted\n\n";
    try {
      for await (const batch of chunks) if (batch.length > 0) yield batch.map(frameOf).join("");
    } catch (error) {
      caller.report(error);
      yield frameOf({ type: "error", errorText: refusalOf(error).refusal.code });
    }
    yield "data: [DONE]\n\n";
  }
  return { headers: { "x-vercel-ai-ui-message-stream": "v1" }, frames: frames() };
}

function frameOf(chunk: Chunk): string {
  return `data: ${JSON.stringify(chunk)}\n\n`;
}

/** Some runs, one after another. The stream ends as the last of them does. */
export async function* followRuns(
  chat: Chat,
  runs: readonly RunView[],
  client: Client,
  signal: AbortSignal,
): AsyncGenerator<Chunk[], void> {
  const follower = new Follower(chat, client);
  let ended: RunView | undefined;
  for (const [at, run] of runs.entries()) {
    const { id } = messageOfRun(run) ?? {};
    // A later run answers the same message anew.
    if (id !== undefined && runs.slice(at + 1).some((later) => messageOfRun(later)?.id === id)) continue;
    ended = yield* follower.follow(run, at === runs.length - 1, signal);
    if (!ended) return yield [{ type: "error", errorText: "stopping" }];
  }
  yield [endOf(ended!)];
}

export async function* savedReply(
  chat: Chat,
  message: string | undefined,
  client: Client,
): AsyncGenerator<Chunk[], void> {
  yield [...(await new Follower(chat, client).replay(message)), { type: "finish" }];
}

function endOf({ status, error }: RunView): Chunk {
  if (status === "cancelled") return { type: "abort" };
  if (status === "done") return { type: "finish", finishReason: "stop" };
  if (status === "paused") return { type: "finish", finishReason: "other" };
  return { type: "error", errorText: error?.code ?? "node-failed" };
}
