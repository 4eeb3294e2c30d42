// The cache's files. One that cannot be read, trusted or written costs time and nothing else.
import { digest, WORK_TREE } from "../disk/facts.js";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const MOST_FILES = 40;

function folderFor(cwd: string): string {
  const modules = path.join(cwd, "node_modules");
  return WORK_TREE.kind(modules) === "folder" ? path.join(modules, ".cache/graphc") : path.join(cwd, ".graphc/cache");
}

/** One value, kept for a folder, a key, and this copy of graphc. */
export class CacheFile<Value> {
  readonly #name: string;
  readonly #file: string;

  constructor(cwd: string, key: unknown) {
    this.#name = digest(JSON.stringify([import.meta.url, process.version, cwd, key]));
    this.#file = path.join(folderFor(cwd), `${this.#name}.cache`);
  }

  /** The first line seals the rest and its key, so damage shows even where it leaves valid JSON. */
  read(): Value | undefined {
    try {
      const text = fs.readFileSync(this.#file, "utf8");
      const end = text.indexOf("\n");
      const body = text.slice(end + 1);
      return text.slice(0, end) === digest(this.#name + body) ? (JSON.parse(body) as Value) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Renamed into place, so a build that runs at the same time sees all of one value or all of another. */
  write(value: Value): void {
    const folder = path.dirname(this.#file);
    const temporary = `${this.#file}.${process.pid}`;
    const body = JSON.stringify(value);
    try {
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(path.join(folder, ".gitignore"), "*\n");
      fs.writeFileSync(temporary, `${digest(this.#name + body)}\n${body}`);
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
