// The cache's files. One that cannot be read, trusted or written costs time and nothing else.
import { WORK_TREE } from "./disk/facts.js";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const MOST_FILES = 40;

function folderFor(cwd: string): string {
  const modules = path.join(cwd, "node_modules");
  return WORK_TREE.kind(modules) === "folder" ? path.join(modules, ".cache/graphc") : path.join(cwd, ".graphc/cache");
}

/** Keys may share a name, since a file holds its whole key. Loading `node:crypto` would take longer than this does. */
function nameOf(key: string): string {
  let sum = 0;
  for (let at = 0; at < key.length; at++) sum = Math.imul(sum ^ (sum >>> 15) ^ key.charCodeAt(at), 0x01000193);
  return `${(sum >>> 0).toString(16)}.cache`;
}

/** A second copy, backwards, shows any damage. Native code compares it sooner than a script could add up a checksum. */
function mirrored(body: Buffer): Buffer {
  return Buffer.from(body).reverse();
}

/** One value, kept for a folder, a key, and this copy of graphc. */
export class CacheFile<Value> {
  readonly #key: string;
  readonly #file: string;

  constructor(cwd: string, key: unknown) {
    this.#key = JSON.stringify([import.meta.url, process.version, cwd, key]);
    this.#file = path.join(folderFor(cwd), nameOf(this.#key));
  }

  read(): Value | undefined {
    try {
      const bytes = fs.readFileSync(this.#file);
      const body = bytes.subarray(0, bytes.length >> 1);
      if (!mirrored(body).equals(bytes.subarray(body.length))) return undefined;
      const [key, value] = JSON.parse(body.toString()) as [string, Value];
      return key === this.#key ? value : undefined;
    } catch {
      return undefined;
    }
  }

  /** Renamed into place, so a build that runs at the same time sees all of one value or all of another. */
  write(value: Value): void {
    const folder = path.dirname(this.#file);
    const temporary = `${this.#file}.${process.pid}`;
    const body = Buffer.from(JSON.stringify([this.#key, value]));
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
