// The cache has one rule: a value is served only under the key that it was stored with, and while each of its
// dependencies is unchanged. A file that cannot be read, trusted or written costs time and nothing else.
import { isUnchanged, WORK_TREE, type Dependency, type Files } from "./disk/dependencies.js";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const MOST_FILES = 40;

function folderFor(cwd: string): string {
  const modules = path.join(cwd, "node_modules");
  return WORK_TREE.kind(modules) === "folder" ? path.join(modules, ".cache/graphc") : path.join(cwd, ".graphc/cache");
}

/** Scopes may share a name, since a file holds its whole scope. Loading `node:crypto` would take longer than this does. */
function nameOf(scope: string): string {
  let sum = 0;
  for (let at = 0; at < scope.length; at++) sum = Math.imul(sum ^ (sum >>> 15) ^ scope.charCodeAt(at), 0x01000193);
  return `${(sum >>> 0).toString(16)}.cache`;
}

/** A second copy, backwards, shows any damage. Native code compares it sooner than a script could add up a checksum. */
function mirrored(body: Buffer): Buffer {
  return Buffer.from(body).reverse();
}

interface Stored<Value> {
  file: string;
  key: string;
  value: Value;
  dependencies: Dependency[];
}

export interface CacheEntry<Value> {
  get(): Stored<Value> | undefined;
  set(value: Value, dependencies?: Dependency[]): void;
}

/** The entries for one scope, folder and copy of graphc. They live in memory, between `load` and `save`. */
export class Cache {
  readonly #scope: string;
  readonly #file: string;
  readonly #files: Files;
  #entries = new Map<string, Stored<unknown>>();
  #isSaved = true;

  constructor(cwd: string, scope: unknown, files = WORK_TREE) {
    this.#scope = JSON.stringify([import.meta.url, process.version, cwd, scope]);
    this.#file = path.join(folderFor(cwd), nameOf(this.#scope));
    this.#files = files;
  }

  /** There is room for one value of each kind for each file. */
  entry<Value>(kind: string, key = "", file = ""): CacheEntry<Value> {
    const name = `${kind} ${file}`;
    return {
      get: () => {
        const stored = this.#entries.get(name) as Stored<Value> | undefined;
        const stamps = stored?.dependencies.map((one) => one[3]);
        if (stored?.key !== key || !stored.dependencies.every((one) => isUnchanged(this.#files, one))) return undefined;
        // A file that was only touched has a new stamp, and need not be read next time.
        this.#isSaved &&= stored.dependencies.every((one, at) => one[3] === stamps![at]);
        return stored;
      },
      set: (value, dependencies = []) => {
        this.#entries.set(name, { file, key, value, dependencies });
        this.#isSaved = false;
      },
    };
  }

  /** Drops the entries of all other files. */
  retain(files: ReadonlySet<string>): void {
    for (const [name, { file }] of this.#entries) if (file !== "" && !files.has(file)) this.#entries.delete(name);
  }

  load(): void {
    try {
      const bytes = fs.readFileSync(this.#file);
      const body = bytes.subarray(0, bytes.length >> 1);
      if (!mirrored(body).equals(bytes.subarray(body.length))) return;
      const [scope, entries] = JSON.parse(body.toString()) as [string, [string, Stored<unknown>][]];
      if (scope === this.#scope) this.#entries = new Map(entries);
    } catch {
      // Then it starts empty.
    }
  }

  /** Renamed into place, so a build that runs at the same time sees all of one file or all of another. */
  save(): void {
    if (this.#isSaved) return;
    this.#isSaved = true;
    const folder = path.dirname(this.#file);
    const temporary = `${this.#file}.${process.pid}`;
    const body = Buffer.from(JSON.stringify([this.#scope, [...this.#entries]]));
    try {
      fs.mkdirSync(folder, { recursive: true });
      const ignore = path.join(folder, ".gitignore");
      if (!fs.statSync(ignore, { throwIfNoEntry: false })?.size) fs.writeFileSync(ignore, "*\n");
      fs.writeFileSync(temporary, Buffer.concat([body, mirrored(body)]));
      fs.renameSync(temporary, this.#file);
      prune(folder);
    } catch {
      fs.rm(temporary, () => {});
    }
  }
}

function prune(folder: string): void {
  const names = fs.readdirSync(folder).filter((name) => name.includes(".cache"));
  if (names.length <= MOST_FILES) return;
  const files = names.map((name) => path.join(folder, name)).map((file) => ({ file, at: fs.statSync(file).mtimeMs }));
  for (const { file } of files.sort((a, b) => b.at - a.at).slice(MOST_FILES)) fs.rmSync(file, { force: true });
}
