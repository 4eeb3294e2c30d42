import path from "node:path";
import { watch } from "chokidar";
import { isWithin } from "../../project/discover.js";
import { reasonOf } from "../../diagnostics/file-errors.js";

const SOURCE = /\.(?:[cm]?[jt]sx?|json)$/;
const QUIET_MS = 80;

export interface Watcher {
  /** Also follows these files, wherever they lie. */
  add(files: readonly string[]): void;
  close(): Promise<void>;
}

/** Calls `onSave` once for each burst of changes to the source files below some absolute paths. */
export async function watchSources(roots: readonly string[], onSave: () => void): Promise<Watcher> {
  const added = new Set<string>();
  const isCovered = (file: string): boolean =>
    roots.some(
      (root) =>
        isWithin(root, file) && !/(^|[\\/])(\.|node_modules$|node_modules[\\/])/.test(path.relative(root, file)),
    );
  const watcher = watch([...roots], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (given, stats) => {
      const file = path.resolve(given);
      const isNeeded = [...added].some((one) => isWithin(file, one));
      return !isNeeded && (!isCovered(file) || (stats?.isFile() === true && !SOURCE.test(file)));
    },
  });
  let timer: NodeJS.Timeout | undefined;
  let hasWarned = false;
  watcher.on("all", (event) => {
    if (event === "addDir") return;
    clearTimeout(timer);
    timer = setTimeout(onSave, QUIET_MS);
  });
  watcher.on("error", (error) => {
    if (!hasWarned) console.error(`graphc: some saves will be missed: ${reasonOf(error)}`);
    hasWarned = true;
  });
  await new Promise<void>((resolve) => watcher.once("ready", resolve));
  return {
    add(files) {
      const others = files.filter((file) => !isCovered(file) && !added.has(file) && !file.includes("node_modules"));
      for (const file of others) added.add(file);
      watcher.add(others);
    },
    close: () => (clearTimeout(timer), watcher.close()),
  };
}
