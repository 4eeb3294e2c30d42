import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import { isWithin, upFrom } from "../typescript/files.js";
import type { Workspace } from "./workspace.js";

/** Events make it prompt. Looking now and then finds the rest: an install, a new tsconfig, a drive that sends none. */
const POLL_MS = 1000;
const SOURCE = /\.(?:[cm]?[jt]sx?|json)$/;

export interface WatchOptions {
  /** How long to wait for more. An editor's save and a checkout are each several events. */
  quietMs: number;
  onChange: () => void;
  /** Called once, if there are no watches left to give. */
  onError?: (error: unknown) => void;
}

export interface Watcher {
  ready: Promise<void>;
  /** Also follows these files, wherever they lie, unless they are installed ones. */
  add(files: readonly string[]): void;
  close(): Promise<void>;
}

/** Calls `onChange` once for each burst of changes to the source files below some absolute paths. */
export function watchFiles(roots: readonly string[], { quietMs, onChange, onError }: WatchOptions): Watcher {
  /** With the folders on the way to them. */
  const added = new Set<string>();
  const isSkipped = (name: string): boolean => name.startsWith(".") || name === "node_modules";
  const isCovered = (file: string): boolean =>
    roots.some((root) => isWithin(root, file) && !path.relative(root, file).split(path.sep).some(isSkipped));
  const watcher = watch([...roots], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    atomic: false,
    ignored: (given, stats) => {
      const file = path.resolve(given);
      return !added.has(file) && (!isCovered(file) || (stats?.isFile() === true && !SOURCE.test(file)));
    },
  });
  let timer: NodeJS.Timeout | undefined;
  watcher.on("all", (event) => {
    if (event === "addDir") return;
    clearTimeout(timer);
    timer = setTimeout(onChange, quietMs);
  });
  watcher.on("error", () => {}).once("error", (error) => onError?.(error));
  return {
    ready: new Promise((resolve) => watcher.once("ready", resolve)),
    add(files) {
      const others = files.filter((file) => !file.includes("node_modules") && !added.has(file) && !isCovered(file));
      for (const at of others.flatMap(upFrom)) added.add(at);
      watcher.add(others);
    },
    close: () => (clearTimeout(timer), watcher.close()),
  };
}

/** Calls `round` now, and whenever something that the workspace has read is no longer so. Rounds never overlap. */
export async function onEachChange(workspace: Workspace, round: () => Promise<void>): Promise<never> {
  let event = new AbortController();
  const watcher = watchFiles(workspace.paths, { quietMs: 10, onChange: () => event.abort() });
  try {
    for (;;) {
      await round();
      watcher.add(workspace.filesRead());
      do {
        await sleep(POLL_MS, undefined, { signal: event.signal }).catch(() => {});
        event = new AbortController();
      } while (!workspace.disk.hasChanged());
    }
  } finally {
    await watcher.close();
  }
}
