// What TypeScript may ask of the file system. Paths are absolute.
import fs from "node:fs";
import path from "node:path";

export type Kind = "file" | "folder" | "";
export type Entry = [name: string, kind: Kind];

export interface FileSystem {
  /** Changes whenever an import could resolve in another way. */
  readonly layout: number | string;
  kind(at: string): Kind;
  /** Without a byte order mark. Nothing if the file cannot be read. */
  text(file: string): string | undefined;
  /** Whether another process that read a file now would find the same `text`. */
  isAsOnDisk?(file: string): boolean;
  /** Where a path leads through its links. It need not exist. */
  real(at: string): string;
  /** In a fixed order. It may throw. */
  list(folder: string): Entry[];
  /** A whole listing, for a caller whose result depends only on the declaration files in it. */
  declarations(folder: string): Entry[];
}

/** The files as they are now, with some more that are held in memory. */
export function liveFiles(added: ReadonlyMap<string, string> = new Map()): FileSystem {
  const addedIn = (folder: string): string[] =>
    [...added.keys()]
      .filter((file) => isWithin(folder, file))
      .map((file) => path.relative(folder, file).split(path.sep)[0]!);
  const kind = (at: string): Kind => {
    const stats = attempt(() => fs.statSync(at, { throwIfNoEntry: false }));
    if (stats?.isFile() || added.has(path.resolve(at))) return "file";
    return stats?.isDirectory() || addedIn(at).length > 0 ? "folder" : "";
  };
  const real = (at: string): string =>
    attempt(() => fs.realpathSync.native(at)) ??
    (at === path.dirname(at) ? at : path.join(real(path.dirname(at)), path.basename(at)));
  const list = (folder: string): Entry[] =>
    [...new Set([...(attempt(() => fs.readdirSync(folder)) ?? []), ...addedIn(folder)])]
      .sort()
      .map((name) => [name, kind(path.join(folder, name))]);
  return {
    get layout() {
      return [...added.keys()].join();
    },
    kind,
    text: (file) => added.get(path.resolve(file)) ?? attempt(() => decode(fs.readFileSync(file))),
    real,
    list,
    declarations: list,
  };
}

/** Nothing if `work` throws. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function decode(bytes: Buffer): string {
  const mark = bytes.toString("hex", 0, 2);
  if (mark === "fffe" || mark === "feff")
    return new TextDecoder(mark === "fffe" ? "utf-16le" : "utf-16be").decode(bytes);
  return bytes.toString("utf8", mark === "efbb" ? 3 : 0);
}

/** A folder and those above it, nearest first. */
export function upFrom(folder: string): string[] {
  const above = path.dirname(folder);
  return above === folder ? [folder] : [folder, ...upFrom(above)];
}

export function isWithin(folder: string, file: string): boolean {
  const route = path.relative(folder, file);
  return route !== ".." && !route.startsWith(`..${path.sep}`) && !path.isAbsolute(route);
}

/** Whether Node would find graphc from a file. */
export function isInstalled(file: string, files: FileSystem): boolean {
  return upFrom(path.dirname(file)).some((folder) => files.kind(path.join(folder, "node_modules/graphc")) !== "");
}

export function nearestConfig(file: string, files: FileSystem): string | undefined {
  return upFrom(path.dirname(file))
    .map((folder) => path.join(folder, "tsconfig.json"))
    .find((one) => files.kind(one) === "file");
}

interface Manifest {
  name?: string;
  version?: string;
  type?: string;
  exports?: Record<string, { types?: string }>;
}

export function readManifest(folder: string, files: FileSystem): Manifest | undefined {
  return attempt(() => JSON.parse(files.text(path.join(folder, "package.json")) ?? "") as object);
}
