import fs from "node:fs";
import path from "node:path";
import { memoryCheckpointer, memoryStore, type Options } from "../../../runtime/index.js";

const FOLDER = ".graphc";

/** Where a run from the command line keeps its thread and its store: in a file if it names a thread, or else in memory. */
export async function openStorage(thread: string | undefined, mustResume: boolean): Promise<Options> {
  if (thread === undefined)
    return { store: memoryStore(), ...(mustResume && { thread: "run", checkpointer: memoryCheckpointer() }) };
  const { sqliteCheckpointer, sqliteStore } = await import("../../../runtime/storage/sqlite/index.js");
  const file = path.join(FOLDER, "threads.db");
  const checkpointer = await sqliteCheckpointer(file);
  // State holds personal data, and must not be committed by accident.
  const ignore = path.join(FOLDER, ".gitignore");
  if (!fs.existsSync(ignore)) fs.writeFileSync(ignore, "*\n");
  return { thread, checkpointer, store: await sqliteStore(file) };
}
