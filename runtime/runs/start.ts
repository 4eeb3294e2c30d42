import { randomId } from "../engine/attempt.js";
import { newRun, type RunData, type RunRecords } from "./records.js";

/** Keeps the record of `work`, which runs in this process. `saved` settles once its end is in the record. */
export async function startRun(
  records: RunRecords,
  thread: string,
  work: (emit: (event: object) => void) => Promise<unknown>,
): Promise<{ id: string; saved: Promise<unknown> }> {
  const id = randomId();
  const events: object[] = [];
  let last = records.commit(newRun(id, { thread }), { thread }, {});
  const save = (data: RunData, ended: boolean): Promise<unknown> =>
    (last = last.then((run) => (run?.held ? records.commit(run, data, { events: events.splice(0), ended }) : run)));
  await last;
  // Events that come while a write is under way share the next. A write that fails also fails the last.
  const emit = (event: object): void => void (events.push(event) === 1 && save({ thread }, false).catch(() => {}));
  const saved = work(emit).then(
    () => save({ thread }, true),
    (error: unknown) => save({ thread, error: records.saveError(error) }, true),
  );
  return { id, saved };
}
