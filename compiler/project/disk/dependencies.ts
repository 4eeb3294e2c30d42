// What was asked of the file system and what it answered, so that a later run can tell whether it would answer alike.
import type { Stats } from "node:fs";
import type { Entry, Kind } from "../../typescript/files.js";

// An unchanged check loads little more than this file, and `import` would load every lazy part of the module.
const fs = process.getBuiltinModule("node:fs");

export type Query = "content" | "kind" | "real" | "list" | "declarations";
/** `lacks` stands for several answers of `kind`: the folder has none of some names. */
export type Dependency = [query: Query | "lacks", path: string, answer: string, stamp?: string];

/** Where the answers come from. All but `kind` throw as `node:fs` does. */
export interface Files {
  read: (file: string) => Buffer;
  kind: (path: string) => Kind;
  /** Where a path leads through all its links, whether or not anything is there yet. */
  real: (path: string) => string;
  list: (folder: string) => Entry[];
  /** Changes whenever the content does. Absent when that cannot be promised. */
  stamp: (file: string) => string | undefined;
}

export function digest(content: string | Buffer): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", content, "base64url").slice(0, 22);
}

function stat(path: string): Stats | undefined {
  try {
    return fs.statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function kindOf(stats: Pick<Stats, "isFile" | "isDirectory"> | undefined): Kind {
  return stats?.isFile() ? "file" : stats?.isDirectory() ? "folder" : "";
}

function realOf(given: string, hops = 0): string {
  try {
    return fs.realpathSync.native(given);
  } catch (error) {
    const path = process.getBuiltinModule("node:path");
    const above = path.dirname(given);
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || above === given || hops > 40) throw error;
    const at = path.join(realOf(above, hops), path.basename(given));
    const isLink = fs.lstatSync(at, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realOf(path.resolve(path.dirname(at), fs.readlinkSync(at)), hops + 1) : at;
  }
}

export const WORK_TREE: Files = {
  read: (file) => fs.readFileSync(file),
  kind: (path) => kindOf(stat(path)),
  real: (path) => realOf(path),
  list: (folder) =>
    fs
      .readdirSync(folder, { withFileTypes: true })
      .map((entry): Entry => [entry.name, kindOf(entry.isSymbolicLink() ? stat(`${folder}/${entry.name}`) : entry)])
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  // An edit can keep the size and restore the time of modification, but it always moves the time of change.
  stamp(file) {
    const stats = stat(file);
    if (!stats) return undefined;
    const { ino, size, mtimeMs, ctimeMs } = stats;
    // A second edit within one tick of the file system's clock would leave the same times.
    const isCoarse = ctimeMs % 10 === 0;
    if (Date.now() - ctimeMs < (isCoarse ? 2500 : 100)) return undefined;
    // FAT and its kin, known by their coarse clock, keep no time of change.
    return isCoarse && !file.includes("node_modules")
      ? undefined
      : `${ino} ${size} ${Math.floor(mtimeMs)} ${Math.floor(ctimeMs)}`;
  },
};

const DECLARATION = /\.d\.(?:[cm]?ts|[^/]+\.ts)$/;

/** The part of a listing that a tsconfig's `include` can turn into global types. A source hides its declaration. */
function declarationsAmong(entries: readonly Entry[]): string[] {
  const stems = entries.filter(([name]) => DECLARATION.test(name)).map(([name]) => name.replace(DECLARATION, "."));
  return entries.filter(([name]) => stems.some((stem) => name.startsWith(stem))).map(([name]) => name);
}

function foldersAmong(entries: readonly Entry[]): string[] {
  return entries
    .filter(([name, kind]) => kind === "folder" && !/^(node_modules|\.git)$/.test(name))
    .map(([name]) => name);
}

function entriesOf(files: Files, folder: string): Entry[] {
  try {
    return files.list(folder);
  } catch {
    return [];
  }
}

/** The value is the error, if there is one. */
export function ask(files: Files, query: Query, path: string): { value: unknown; answer: string } {
  try {
    if (query === "content") {
      const value = files.read(path);
      return { value, answer: digest(value) };
    }
    if (query === "list") {
      const value = files.list(path).filter(([name]) => !name.startsWith("."));
      return { value, answer: value.join("/") };
    }
    if (query === "declarations") {
      const value = entriesOf(files, path);
      return { value, answer: `${declarationsAmong(value).join("/")}\0${foldersAmong(value).join("/")}` };
    }
    const value = files[query](path);
    return { value, answer: value };
  } catch (error) {
    return { value: error, answer: `!${(error as NodeJS.ErrnoException).code}` };
  }
}

/** A folder that has come or gone, such as the output folder, is no news unless it holds a declaration file. */
function hasSameDeclarations(files: Files, folder: string, answer = "\0", depth = 0): boolean {
  const [declarations, folders] = answer.split("\0");
  const [entries, known] = [entriesOf(files, folder), new Set(folders!.split("/"))];
  return (
    depth < 20 &&
    declarationsAmong(entries).join("/") === declarations &&
    foldersAmong(entries).every(
      (name) => known.has(name) || hasSameDeclarations(files, `${folder}/${name}`, undefined, depth + 1),
    )
  );
}

/** Whether a query still has its answer. One that has a stamp is read only if that has changed, and then gets the new one. */
export function isUnchanged(files: Files, dependency: Dependency): boolean {
  const [query, path, answer, stamp] = dependency;
  const now = stamp === undefined ? undefined : files.stamp(path);
  if (now !== undefined && now === stamp) return true;
  if (query === "declarations") return hasSameDeclarations(files, path, answer);
  if (query === "lacks") return answer.split("/").every((name) => files.kind(`${path}/${name}`) === "");
  if (ask(files, query, path).answer !== answer) return false;
  if (now !== undefined && query === "content") dependency[3] = now;
  return true;
}

/** The default export of a module, as JSON. Code may read anything, so only running it tells whether that has changed. */
export function exportOf(file: string): Promise<string> {
  return import(process.getBuiltinModule("node:url").pathToFileURL(file).href)
    .then((module: { default: unknown }) => JSON.stringify(module.default ?? null))
    .catch(() => "");
}
