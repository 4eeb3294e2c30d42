// The work tree, with some files taken from git and some left out.
import path from "node:path";
import { groupBy } from "../../graph/collections.js";
import { attempt, upFrom, type Entry, type Kind } from "../../typescript/files.js";
import { WORK_TREE, type Files } from "./dependencies.js";
import { git } from "./git.js";

/** `differing` has git's name for the content of each file that it gives, such as `HEAD:a.ts`. */
export function overlay(root: string, absent: ReadonlySet<string>, differing: ReadonlyMap<string, string>): Files {
  if (absent.size + differing.size === 0) return WORK_TREE;
  const folders = new Set([...new Set([...differing.keys()].map((file) => path.dirname(file)))].flatMap(upFrom));
  const known = new Set([...absent, ...differing.keys(), ...folders]);
  const children = groupBy([...known], (at) => path.dirname(at));
  /** Git knows a file by its own path, and a workspace's packages are reached through links. */
  const realPathOf = (given: string): string => {
    const at = path.resolve(given);
    if (known.has(at) || at === path.dirname(at)) return at;
    return attempt(() => WORK_TREE.real(at)) ?? path.join(realPathOf(path.dirname(at)), path.basename(at));
  };
  const kind = (at: string): Kind =>
    differing.has(at) ? "file" : folders.has(at) ? "folder" : absent.has(at) ? "" : WORK_TREE.kind(at);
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
      if (absent.has(at)) throw Object.assign(new Error(`${given} is not in git`), { code: "ENOENT" });
      const name = differing.get(at);
      return name === undefined ? WORK_TREE.read(at) : git(root, "cat-file", "--filters", name);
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
