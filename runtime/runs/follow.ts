import type { Row } from "../threads/storage.js";
import { isOver, type RunData, type RunRecord, type RunRecords } from "./records.js";

interface Follower<Data extends RunData, Event> {
  /** Gets each event once, in order. That uses the event up, so of a run's followers only one may have this. */
  onEvent?: ((event: Event) => void) | undefined;
  /** Settles when the record is worth another look. */
  wait(run: RunRecord<Data>): Promise<unknown>;
  /** Takes the place of a plain read, for a follower that may also stop the run. */
  read?(): Promise<RunRecord<Data> | undefined>;
  /** Repeats a request for events through an outage. */
  retry?(request: () => Promise<Row[]>): Promise<Row[]>;
}

/** Gives a run's record once it is over, or nothing if it has been deleted. */
export async function followRun<Data extends RunData, Extra, Event>(
  records: RunRecords<Data, Extra>,
  id: string,
  follower: Follower<Data, Event>,
): Promise<RunRecord<Data> | undefined> {
  const { onEvent } = follower;
  let rows: Row[] = [];
  const next = (): Promise<Row[]> => records.storage.nextEvents(id, rows);
  for (;;) {
    // The record is read first, so that every event of a run that is over comes before its end.
    const run = await (follower.read?.() ?? records.read(id));
    while (onEvent && (rows = await (follower.retry?.(next) ?? next())).length > 0)
      for (const { data } of rows)
        for (const event of await records.unseal<Event[]>(data, `events ${id}`)) onEvent(event);
    if (!run || isOver(run)) return run;
    await follower.wait(run);
  }
}
