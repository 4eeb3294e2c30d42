// The work tree, with an editor's text in the place of some files.
import path from "node:path";
import { attempt, isWithin, type Entry } from "../../typescript/files.js";
import { digest, WORK_TREE, type Files } from "./dependencies.js";

/** `texts` is by real path, and is read anew for each query. A file in it need not be on disk yet. */
export function unsavedFiles(texts: () => ReadonlyMap<string, string>): Files {
  const realOf = (at: string): string => attempt(() => WORK_TREE.real(at)) ?? at;
  const inside = (folder: string): string[][] =>
    [...texts().keys()]
      .filter((file) => file !== folder && isWithin(folder, file))
      .map((file) => path.relative(folder, file).split(path.sep));
  /** Most of what is missing is a guess at an import, and following links for each would be slow. */
  const mayBeNew = (at: string): boolean => {
    const name = path.sep + path.basename(at);
    return [...texts().keys()].some((file) => file.endsWith(name) || file.includes(name + path.sep));
  };
  const textOf = (file: string): string | undefined =>
    texts().get(path.resolve(file)) ?? (mayBeNew(file) ? texts().get(realOf(file)) : undefined);

  return {
    real: WORK_TREE.real,
    read(file) {
      const text = textOf(file);
      return text === undefined ? WORK_TREE.read(file) : Buffer.from(text);
    },
    stamp(file) {
      const text = textOf(file);
      return text === undefined ? WORK_TREE.stamp(file) : digest(text);
    },
    kind(at) {
      const kind = WORK_TREE.kind(at);
      if (kind !== "" || !mayBeNew(at)) return kind;
      return textOf(at) !== undefined ? "file" : inside(realOf(at)).length > 0 ? "folder" : "";
    },
    list(folder) {
      const added = inside(realOf(folder)).map(([name, below]): Entry => [name!, below ? "folder" : "file"]);
      if (added.length === 0) return WORK_TREE.list(folder);
      const entries = new Map([...added, ...(attempt(() => WORK_TREE.list(folder)) ?? [])]);
      return [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
    },
  };
}
