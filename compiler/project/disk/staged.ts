// The files as the next commit would hold them. Neither the work tree nor the index is touched.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { groupBy } from "../../graph/collections.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { attempt, upFrom, type Entry, type Kind } from "../../typescript/files.js";
import { WORK_TREE, type Files } from "./dependencies.js";
import { repositoryOf } from "./index.js";

/** Run it at the top of the work tree: in a hook, `GIT_DIR` makes git take any other folder for the top. */
function git(root: string, ...args: string[]): Buffer {
  try {
    return execFileSync("git", args, { cwd: root, maxBuffer: Infinity, stdio: ["ignore", "pipe", "pipe"] });
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: Buffer };
    throw new UsageError(`git cannot read the repository: ${stderr?.toString().trim() || message}`);
  }
}

export function gitText(root: string, ...args: string[]): string {
  return git(root, ...args).toString();
}

/** What git ignores, installed packages, submodules and where a link points are taken from the work tree. */
export function stagedFiles(cwd: string): Files {
  const root = repositoryOf(cwd);
  if (root === undefined) throw new UsageError("--staged needs a git repository, and this folder is not in one");
  const fields = (command: string, ...args: string[]): string[] =>
    gitText(root, command, "-z", ...args)
      .split("\0")
      .slice(0, -1);
  const untracked = fields("ls-files", "--others", "--exclude-standard", "--exclude=node_modules");
  const unstaged = new Set(untracked.map((name) => path.resolve(root, name)));
  /** The name in the index of each file that differs in the work tree. */
  const differing = new Map<string, string>();
  const changes = fields("diff-files", "--raw", "--no-renames", "--ignore-submodules", "--ita-invisible-in-index");
  for (let at = 0; at < changes.length; at += 2) {
    const [change, name] = [changes[at]!, changes[at + 1]!];
    if (change.endsWith(" U")) throw new UsageError(`${name} has a merge conflict; resolve it, and stage the file`);
    if (change.startsWith(":000000")) unstaged.add(path.resolve(root, name));
    else if (change.startsWith(":100")) differing.set(path.resolve(root, name), name);
  }
  // Git does not compare what is marked assume-unchanged or skip-worktree, as all outside a sparse checkout is.
  for (const entry of fields("ls-files", "-v", "--stage")) {
    const name = /^[hsS] 100[^\t]*\t(.*)$/s.exec(entry)?.[1];
    if (name !== undefined) differing.set(path.resolve(root, name), name);
  }
  return unstaged.size + differing.size === 0 ? WORK_TREE : overlay(root, unstaged, differing);
}

function overlay(root: string, unstaged: ReadonlySet<string>, differing: ReadonlyMap<string, string>): Files {
  const folders = new Set([...new Set([...differing.keys()].map((file) => path.dirname(file)))].flatMap(upFrom));
  const known = new Set([...unstaged, ...differing.keys(), ...folders]);
  const children = groupBy([...known], (at) => path.dirname(at));
  /** Git knows a file by its own path, and a workspace's packages are reached through links. */
  const realPathOf = (given: string): string => {
    const at = path.resolve(given);
    if (known.has(at) || at === path.dirname(at)) return at;
    return attempt(() => WORK_TREE.real(at)) ?? path.join(realPathOf(path.dirname(at)), path.basename(at));
  };
  const kind = (at: string): Kind =>
    differing.has(at) ? "file" : folders.has(at) ? "folder" : unstaged.has(at) ? "" : WORK_TREE.kind(at);
  const isDeleted = (at: string): boolean => kind(at) !== "" && WORK_TREE.kind(at) !== kind(at);

  return {
    kind: (given) => kind(realPathOf(given)),
    real(given) {
      const at = realPathOf(given);
      return differing.has(at) || isDeleted(at) ? at : WORK_TREE.real(at);
    },
    stamp(given) {
      const at = realPathOf(given);
      return known.has(at) ? undefined : WORK_TREE.stamp(at);
    },
    read(given) {
      const at = realPathOf(given);
      if (unstaged.has(at)) throw Object.assign(new Error(`${given} is not staged`), { code: "ENOENT" });
      const name = differing.get(at);
      return name === undefined ? WORK_TREE.read(at) : git(root, "cat-file", "--filters", `:0:${name}`);
    },
    list(given) {
      const folder = realPathOf(given);
      const entries = new Map(isDeleted(folder) ? [] : WORK_TREE.list(folder));
      // Only the work tree may have lost the target of a link.
      for (const [name, was] of entries) if (was === "") entries.set(name, kind(realPathOf(path.join(folder, name))));
      for (const at of children.get(folder) ?? []) {
        if (kind(at) === "") entries.delete(path.basename(at));
        else if (at !== folder) entries.set(path.basename(at), kind(at));
      }
      return [...entries].sort(([a]: Entry, [b]: Entry) => (a < b ? -1 : 1));
    },
  };
}
