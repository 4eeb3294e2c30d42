import path from "node:path";
import { memoryCheckpointer, memoryStore, type Options } from "../../../runtime/index.js";
import { ignoreFolder } from "../../../runtime/storage/sqlite/ignore.js";
import { THREADS_FILE } from "./threads.js";

/** Where a run from the command line keeps its thread and its store: in a file if it names a thread, or else in memory. */
export async function openStorage(thread: string | undefined, mustResume: boolean): Promise<Options> {
  if (thread === undefined)
    return { store: memoryStore(), ...(mustResume && { thread: "run", checkpointer: memoryCheckpointer() }) };
  const { sqliteCheckpointer, sqliteStore } = await import("../../../runtime/storage/sqlite/index.js");
  const checkpointer = await sqliteCheckpointer(THREADS_FILE);
  ignoreFolder(path.dirname(THREADS_FILE));
  return { thread, checkpointer, store: await sqliteStore(THREADS_FILE) };
}
