// The threads in `.graphc/dev/`, as they can be listed with none of the user's code loaded.
import fs from "node:fs";
import path from "node:path";
import type { Checkpointer, Store } from "../../../runtime/index.js";
import { ignoreFolder } from "../../../runtime/storage/sqlite/ignore.js";
import { sqliteCheckpointer, sqliteStore } from "../../../runtime/storage/sqlite/index.js";
import type { Document } from "../../../runtime/threads/document.js";
import type { IndexedThread } from "../../../runtime/threads/find.js";
import { indexOf, labelsOf } from "../../../runtime/threads/summary.js";
import type { UsageByNode } from "../terminal/usage.js";
import type { Status, Thread } from "./page/protocol.js";

const FOLDER = path.join(".graphc", "dev");
const NOTES_FILE = path.join(FOLDER, "notes.db");
export const THREADS_FILE = path.join(FOLDER, "threads.db");

/** A thread's metadata. `cut` is the last run whose process ended under it. */
export type Labels = { spec?: string; title?: string; cut?: { run: number; reason: string } };

/** What an earlier release kept of a thread in a file of its own, which is now only read. */
export interface Note {
  title: string;
  created: number;
  /** The first checkpoint of each branch, and the one that it was made from. */
  branches: Record<string, string>;
  used?: UsageByNode;
}

export function threadId(file: string, thread: string): string {
  return `${file}#${thread}`;
}

export function makeFolder(): void {
  fs.mkdirSync(FOLDER, { recursive: true });
  ignoreFolder(FOLDER);
}

/** A run that was stopped, or cut off, has not failed. */
export function restingStatus({ status, error }: Pick<Document, "status"> & { error?: { code: string } }): Status {
  return status === "pending" || (status === "failed" && error?.code === "aborted") ? "stopped" : status;
}

export class Saved {
  private checkpointer: Promise<Checkpointer> | undefined;
  private notes: Promise<Store> | undefined;

  /** Nothing is written to the project before its first run. */
  get exists(): boolean {
    return fs.existsSync(THREADS_FILE);
  }

  private async parts(): Promise<Checkpointer["~parts"]> {
    this.checkpointer ??= sqliteCheckpointer(THREADS_FILE).catch((error: unknown) => {
      this.checkpointer = undefined;
      throw error;
    });
    return (await this.checkpointer)["~parts"];
  }

  private async oldNotes(): Promise<Store | undefined> {
    return fs.existsSync(NOTES_FILE) ? (this.notes ??= sqliteStore(NOTES_FILE)) : undefined;
  }

  async note(file: string, thread: string): Promise<Note | undefined> {
    return (await (await this.oldNotes())?.get<Note>([file], thread))?.value;
  }

  /** Newest first. `running` is the thread whose run is under way here. */
  async threads(file: string, running: string | undefined): Promise<Thread[]> {
    if (!this.exists) return [];
    const { finder } = await this.parts();
    const threads: Thread[] = [];
    const add = async (found: IndexedThread, title: string, created = 0): Promise<void> => {
      const id = found.id.slice(threadId(file, "").length);
      const status = id === running && found.unfinished > 0 ? "running" : await this.statusOf(found);
      threads.push({ id, title, status, time: Math.max(+found.updatedAt, created) });
    };
    let after: string | undefined;
    do {
      const page = await finder.find({ metadata: { spec: file }, limit: 1000, after });
      for (const found of page.threads) await add(found, (found.metadata as Labels).title ?? "");
      after = page.next;
    } while (after !== undefined);
    const notes = await (await this.oldNotes())?.search<Note>([file], { limit: Number.MAX_SAFE_INTEGER });
    for (const { key, value } of notes ?? []) {
      const found = await finder.get(threadId(file, key));
      if (found) await add(found, value.title, value.created);
    }
    return threads.sort((a, b) => b.time - a.time);
  }

  private async statusOf({ id, status, unfinished, runs, metadata }: IndexedThread): Promise<Status> {
    const log = (await this.parts()).logOf(id);
    if (unfinished > 0) return (metadata as Labels).cut?.run !== runs && (await log.isHeld()) ? "running" : "stopped";
    if (status === "empty") return "stopped";
    if (status !== "failed" && status !== "unreadable") return restingStatus({ status });
    const loaded = await log.load().catch(() => undefined);
    return loaded ? restingStatus(loaded.document as Document) : "failed";
  }

  /** Keeps why the process of a thread's last run has ended, which that process could not. */
  async noteCut(file: string, thread: string, reason: string): Promise<void> {
    const { finder, logOf, storage } = await this.parts();
    const found = await finder.get(threadId(file, thread));
    if (!found?.unfinished) return;
    const log = logOf(found.id);
    const labels: Labels = { cut: { run: found.runs, reason: reason.slice(0, 1000) } };
    await indexOf(storage).label(log.name, await labelsOf(log, labels));
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.checkpointer, this.notes].map(async (opened) => (await opened)?.close()));
  }
}
