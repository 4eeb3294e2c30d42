// Ends a call that has failed or been cancelled, and keeps all that its tasks have saved. Any process can, at any time.
import { setTimeout } from "node:timers/promises";
import { GraphError } from "../../dsl/errors.js";
import { isOver } from "../../runs/records.js";
import { isOutage } from "../../storage/postgres/database.js";
import { failed, type Document } from "../../threads/document.js";
import { ONCE_GRACE_MS, ONCE_PATIENCE_MS } from "../../threads/journal.js";
import type { Row } from "../../threads/storage.js";
import { gather } from "./gather.js";
import { CallLedger } from "./ledger.js";
import type { TemporalRun, TemporalRecords } from "./records.js";

/** For a worker to hear of the stop, and to save. */
const MARGIN_MS = 1000;

export function killed(): GraphError {
  return new GraphError("aborted", "The run's workflow was ended on Temporal");
}

/** Gives the call as it has ended, which may be in another way than with `error`. */
export async function stop(
  records: TemporalRecords,
  id: string,
  error: GraphError | undefined,
): Promise<TemporalRun | undefined> {
  for (;;) {
    const call = await records.read(id);
    if (!call || isOver(call)) return call;
    if (call.data.error === undefined)
      await records.commit(call, { ...call.data, error: records.saveError(error) }, {});
    else {
      await awaitTasks(records, call);
      const rows = await closingRows(records, call);
      await records.commit(call, { ...call.data, stands: [] }, { rows, ended: true });
    }
  }
}

/** Waits as a call in process does for a `run.once` that is under way. After this, no task can save. */
async function awaitTasks(records: TemporalRecords, { id, data }: TemporalRun): Promise<void> {
  const { storage: tables } = records;
  const isAbort = records.loadError(data.error!).code === "aborted";
  let deadline = Date.now() + (isAbort ? 0 : ONCE_PATIENCE_MS) + ONCE_GRACE_MS + MARGIN_MS;
  await tables.stopTasks(id);
  for (let writes = await tables.writesOfOwners(id); writes !== undefined && Date.now() < deadline;) {
    await setTimeout(50);
    const earlier = writes;
    writes = await tables.writesOfOwners(id);
    if (writes !== earlier) deadline = Math.max(deadline, Date.now() + ONCE_GRACE_MS + MARGIN_MS);
  }
  await tables.disown(id);
}

async function closingRows(records: TemporalRecords, call: TemporalRun): Promise<Row[]> {
  try {
    const { loaded, buffer, writer } = await records.head(call);
    let document = loaded.document as Document;
    for (const step of call.data.stands) ({ document } = await gather(records, call.id, step, document));
    try {
      if (call.data.metering) writer.ledger = await new CallLedger(records, call).close();
    } catch (error) {
      // A ledger that is damaged must not take the tasks' work with it.
      if (isOutage(error)) throw error;
    }
    await writer.write("rest", failed(document, records.loadError(call.data.error!)), true);
    return buffer.rows;
  } catch (error) {
    // A damaged thread is let go as it is, so that it can be branched from or deleted.
    if (isOutage(error)) throw error;
    return [];
  }
}
