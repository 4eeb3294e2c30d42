// What the page knows of a thread that its checkpoints do not say: its spec, a title, its branches, and usage by node.
import fs from "node:fs";
import path from "node:path";
import type { Store } from "../../../runtime/index.js";
import { sqliteStore } from "../../../runtime/storage/sqlite/index.js";
import type { UsageByNode } from "../terminal/usage.js";
import type { Thread } from "./page/protocol.js";

const FOLDER = path.join(".graphc", "dev");
const NOTES_FILE = path.join(FOLDER, "notes.db");
export const THREADS_FILE = path.join(FOLDER, "threads.db");

/** The first checkpoint of each branch, and the one that it was made from. */
export type Branches = Record<string, string>;

/** `used` counts from the last input or branch. */
export type Note = { title: string; created: number; branches: Branches; used?: UsageByNode };

export class Notes {
  private store: Promise<Store> | undefined;

  /** Nothing is written to the project before its first run. */
  private open(): Promise<Store> {
    if (!this.store) {
      fs.mkdirSync(FOLDER, { recursive: true });
      // State holds personal data, and must not be committed by accident.
      fs.writeFileSync(path.join(FOLDER, ".gitignore"), "*\n");
    }
    return (this.store ??= sqliteStore(NOTES_FILE));
  }

  /** Newest first. */
  async threads(file: string): Promise<Thread[]> {
    if (!fs.existsSync(NOTES_FILE)) return [];
    const items = await (await this.open()).search<Note>([file], { limit: Number.MAX_SAFE_INTEGER });
    return items
      .sort((a, b) => b.value.created - a.value.created)
      .map(({ key, value }) => ({ id: key, title: value.title }));
  }

  async get(file: string, thread: string): Promise<Note | undefined> {
    return (await (await this.open()).get<Note>([file], thread))?.value;
  }

  async put(file: string, thread: string, note: Note): Promise<void> {
    await (await this.open()).put([file], thread, note);
  }

  async close(): Promise<void> {
    const store = await this.store?.catch(() => undefined);
    await store?.close();
  }
}
