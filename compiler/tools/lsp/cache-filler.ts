// After a save, has a process of its own check the project and keep the results. That process sees only the disk, so
// unsaved text cannot get into the cache, and it finishes even if the editor is closed first.
import { fork, type ChildProcess } from "node:child_process";
import { packageAround, type Project } from "./projects.js";

/** It stays warm for the next save, and then gives its memory back. */
const IDLE_MS = 300_000;

export class CacheFiller {
  readonly #children = new Map<string, { child: ChildProcess; timer: NodeJS.Timeout }>();
  readonly #log: (text: string) => void;

  constructor(log: (text: string) => void) {
    this.#log = log;
  }

  fill({ live: { root }, paths }: Project): void {
    // No hook runs in a folder inside a package, and a cache there would be litter.
    if ((packageAround(root) ?? root) !== root) return;
    const running = this.#children.get(root);
    if (!running) return this.#start(root, paths);
    running.timer.refresh();
    running.child.send("fill");
  }

  #start(root: string, paths: string[]): void {
    const child = fork(new URL("fill-cache.js", import.meta.url), paths, { cwd: root, execArgv: [], stdio: "ignore" });
    const end = (): void => {
      clearTimeout(timer);
      if (this.#children.get(root)?.child === child) this.#children.delete(root);
      if (child.connected) child.disconnect();
    };
    const timer = setTimeout(end, IDLE_MS).unref();
    child.on("message", (text: string) => this.#log(text)).on("exit", end);
    child.on("error", (error) => (this.#log(`The cache of ${root} is not filled: ${error.message}`), end()));
    this.#children.set(root, { child, timer });
  }
}
