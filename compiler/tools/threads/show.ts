import { GraphError } from "../../../runtime/dsl/errors.js";
import type { Usage } from "../../../runtime/dsl/usage.js";
import type { Log } from "../../../runtime/threads/log.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { plural, quote } from "../../diagnostics/words.js";
import { describeValue } from "../terminal/values.js";
import { existingLog, withDatabase, type DatabaseFlags } from "./database.js";
import { cellsOf, jsonLine, Listing, print, word } from "./output.js";
import { damageOf, keyError } from "./scan.js";
import { snapshotOf, type SavedSnapshot } from "./snapshot.js";

interface ShowFlags extends DatabaseFlags {
  checkpoint?: number;
  history?: boolean;
  json?: boolean;
}

export function showCommand(id: string, flags: ShowFlags): Promise<number> {
  return withDatabase(flags, "read", async (database) => {
    const log = await existingLog(database, id);
    const newest = await log.newest();
    const { checkpoint, json = false } = flags;
    if (checkpoint !== undefined && (await log.newest(checkpoint)) !== checkpoint)
      throw new UsageError(
        `the thread ${quote(id)} has no checkpoint ${checkpoint}; --history lists those that it has`,
      );
    try {
      if (flags.history) await printHistory(log, checkpoint ?? newest, newest, json);
      else {
        const loaded = await log.load(checkpoint);
        if (!loaded) throw new UsageError(`the thread ${quote(id)} has just been deleted`);
        const snapshot = await snapshotOf(log, loaded, { isNewest: loaded.seq >= newest, withValues: true });
        await print(json ? [jsonLine(snapshot)] : describe(snapshot));
      }
      return 0;
    } catch (error) {
      if (!(error instanceof GraphError)) throw error;
      const damage = damageOf(error);
      if ((await log.fitsKey()) === false) throw keyError([id]);
      await print([damage], process.stderr);
      return 1;
    }
  });
}

async function printHistory(log: Log, upTo: number, newest: number, json: boolean): Promise<void> {
  const listing = new Listing(["Checkpoint", "Step", "Status", "Next", "Questions", "Saved"]);
  try {
    for await (const { seq, entry, listed, document, before } of log.history(upTo)) {
      if (!listed) continue;
      const loaded = { seq, entry, document: await document(), before };
      const snapshot = await snapshotOf(log, loaded, { isNewest: seq === newest, withValues: json });
      const { status, next, questions, saved } = cellsOf(snapshot);
      const row = [snapshot.checkpoint, String(snapshot.step), status, next, questions, saved];
      // A line of JSON holds a whole state, so it is not held back.
      if (!(await (json ? print([jsonLine(snapshot)]) : listing.add(...row)))) return;
    }
  } finally {
    await listing.flush();
  }
}

function describe(snapshot: SavedSnapshot): string[] {
  const { id, checkpoint, step, error, usage, interrupts, values } = snapshot;
  const { graph, status, next, saved } = cellsOf(snapshot);
  const facts = {
    Thread: word(id),
    Graph: graph,
    Status: status,
    Next: next,
    Checkpoint: `${checkpoint}, after ${plural(step, "step")}`,
    Saved: saved,
    ...(error && { Error: `[${error.code}] ${error.message}` }),
    ...(usage.thread.calls > 0 && { "Run used": describeUsage(usage.run), "Thread used": describeUsage(usage.thread) }),
  };
  const indented = (value: unknown): string[] =>
    describeValue(value, "full", false)
      .split("\n")
      .map((line) => `  ${line}`);
  return [
    ...Object.entries(facts).map(([name, text]) => name.padEnd(13) + text),
    ...interrupts.flatMap((one) => ["", `Question ${word(one.id)}, from ${word(one.node)}`, ...indented(one.value)]),
    "",
    "State",
    ...indented(values),
  ];
}

function describeUsage({ calls, inputTokens, outputTokens, usd }: Usage): string {
  const cost = usd === null ? "an unknown cost" : `$${usd.toFixed(4)}`;
  return `${plural(calls, "model call")}, ${plural(inputTokens, "token")} in, ${outputTokens.toLocaleString("en-US")} out, ${cost}`;
}
