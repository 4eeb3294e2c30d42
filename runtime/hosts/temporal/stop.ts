// Ends a call that has failed or been cancelled, and keeps all that its tasks have saved. Any process can, at any time.
import { setTimeout } from "node:timers/promises";
import { GraphError } from "../../dsl/errors.js";
import { isOutage } from "../../storage/postgres/database.js";
import { failed, type Document } from "../../threads/document.js";
import { ONCE_GRACE_MS, ONCE_PATIENCE_MS } from "../../threads/journal.js";
import type { Row } from "../../threads/storage.js";
import { gather } from "./gather.js";
import type { Call, Ledger } from "./ledger.js";

/** For a worker to hear of the stop, and to save. */
const MARGIN_MS = 1000;

export function killed(): GraphError {
  return new GraphError("aborted", "The run's workflow was ended on Temporal");
}

/** Gives the call as it has ended, which may be in another way than with `error`. */
export async function stop(ledger: Ledger, id: string, error: GraphError | undefined): Promise<Call | undefined> {
  for (;;) {
    const call = await ledger.read(id);
    if (!call || call.ended || !call.held) return call;
    if (call.data.error === undefined) await ledger.commit(call, { ...call.data, error: ledger.saveError(error) }, {});
    else {
      await quiet(ledger, call);
      const rows = await closingRows(ledger, call);
      await ledger.commit(call, { ...call.data, stands: [] }, { rows, ended: true });
    }
  }
}

/** Waits as a call in process does for a `run.once` that is under way. After this, no task can save. */
async function quiet(ledger: Ledger, { id, data }: Call): Promise<void> {
  const { tables } = ledger;
  const isAbort = ledger.loadError(data.error!).code === "aborted";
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

async function closingRows(ledger: Ledger, call: Call): Promise<Row[]> {
  try {
    const { loaded, draft, writer } = await ledger.head(call);
    let document = loaded.document as Document;
    for (const stand of call.data.stands) ({ document } = await gather(ledger, call.id, stand, document));
    await writer.write("rest", failed(document, ledger.loadError(call.data.error!)), true);
    return draft.rows;
  } catch (error) {
    // A damaged thread is let go as it is, so that it can be branched from or deleted.
    if (isOutage(error)) throw error;
    return [];
  }
}
