// The process that `CacheFiller` starts. It does what `graphc build --check` does, so it writes nothing but the cache.
import path from "node:path";
import { discover } from "../../project/discover.js";
import { isStyleData } from "../../project/style.js";
import { Workspace } from "../../project/workspace.js";

const workspace = new Workspace(process.argv.slice(2), { cache: true, check: true });
let [isBusy, isAsked] = [false, false];

/** Modules are formatted, and Prettier would run the user's code if its settings are code or name a plugin. */
async function mayEmit(): Promise<boolean> {
  const { cwd, paths, disk } = workspace;
  const folder = path.join(cwd, "generated");
  disk.refresh();
  if (disk.kind(folder) !== "folder" || paths.some((one) => disk.kind(one) !== "folder")) return false;
  return isStyleData(discover(paths, cwd, disk).map(({ output }) => path.join(folder, output)));
}

async function fill(): Promise<string> {
  // A command may have added to it since.
  workspace.load();
  try {
    await ((await mayEmit()) ? workspace.build() : workspace.check());
    return `The cache of ${workspace.cwd} is up to date.`;
  } catch (error) {
    return `The cache of ${workspace.cwd} is not filled: ${(error as Error).message}`;
  } finally {
    workspace.save();
  }
}

async function ask(): Promise<void> {
  isAsked = true;
  if (isBusy) return;
  for (isBusy = true; isAsked;) {
    isAsked = false;
    const outcome = await fill();
    // The server may have gone.
    if (process.connected) process.send!(outcome, () => {});
  }
  isBusy = false;
}

process.on("message", () => void ask());
// It was started for a save.
void ask();
