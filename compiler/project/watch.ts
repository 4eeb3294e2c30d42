// Calls back whenever something that a workspace has read is no longer so.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import { WORK_TREE } from "./disk/facts.js";
import type { Workspace } from "./workspace.js";

/** An editor's save and a checkout are each several events. */
const SETTLE_MS = 10;
/** Events make it prompt. Looking now and then finds the rest: an install, a new tsconfig, a drive that sends none. */
const POLL_MS = 1000;

/** Calls `round` now, and after each change. Rounds never overlap. It ends only when one rejects. */
export async function follow(workspace: Workspace, round: () => Promise<void>): Promise<never> {
  const isInstalled = (file: string): boolean => file.split(path.sep).includes("node_modules");
  const ignored = (file: string): boolean => /^(node_modules|\.git|\.graphc)$/.test(path.basename(file));
  let hasEvent = false;
  let wake: (() => void) | undefined;
  const watcher = watch([], { ignoreInitial: true, atomic: false, ignored })
    .on("all", () => {
      hasEvent = true;
      wake?.();
    })
    // With no watches left to give, or no permission, polling still sees every change.
    .on("error", () => {});
  const watched = new Set<string>();
  try {
    for (;;) {
      await round();
      const paths = [...workspace.paths, ...workspace.filesRead()];
      const added = paths.filter((one) => !watched.has(one) && !isInstalled(one) && WORK_TREE.kind(one) !== "");
      for (const one of added) watched.add(one);
      if (added.length > 0) watcher.add(added);
      do {
        if (!hasEvent) {
          await new Promise<void>((resolve) => {
            const timer = setTimeout(resolve, POLL_MS);
            wake = () => (clearTimeout(timer), resolve());
          });
        }
        for (let waits = 0; hasEvent && waits < 50; waits++) {
          hasEvent = false;
          await sleep(SETTLE_MS);
        }
      } while (!workspace.hasChanged());
    }
  } finally {
    await watcher.close();
  }
}
