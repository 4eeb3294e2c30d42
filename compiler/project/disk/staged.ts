// The files as the next commit would hold them. Neither the work tree nor the index is touched.
import path from "node:path";
import { UsageError } from "../../diagnostics/usage-error.js";
import type { Files } from "./dependencies.js";
import { gitFields, uncomparedIn, untrackedIn } from "./git.js";
import { repositoryOf } from "./index.js";
import { overlay } from "./overlay.js";

/** What git ignores, installed packages, submodules and where a link points are taken from the work tree. */
export function stagedFiles(cwd: string): Files {
  const root = repositoryOf(cwd);
  if (root === undefined) throw new UsageError("--staged needs a git repository, and this folder is not in one");
  const unstaged = new Set(untrackedIn(root).map((name) => path.resolve(root, name)));
  const differing = uncomparedIn(root);
  const changes = gitFields(
    root,
    "diff-files",
    "--raw",
    "--no-renames",
    "--ignore-submodules",
    "--ita-invisible-in-index",
  );
  for (let at = 0; at < changes.length; at += 2) {
    const [change, name] = [changes[at]!, changes[at + 1]!];
    if (change.endsWith(" U")) throw new UsageError(`${name} has a merge conflict; resolve it, and stage the file`);
    if (change.startsWith(":000000")) unstaged.add(path.resolve(root, name));
    else if (change.startsWith(":100")) differing.push(name);
  }
  return overlay(root, unstaged, new Map(differing.map((name) => [path.resolve(root, name), `:0:${name}`])));
}
