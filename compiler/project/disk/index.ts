// Everything that a result depends on is read through a `Disk`, which is how the cache and the watcher know of it.
import path from "node:path";
import { decode, upFrom, type Entry, type FileSystem, type Kind } from "../../typescript/files.js";
import { ask, isUnchanged, WORK_TREE, type Dependency, type Files, type Query } from "./dependencies.js";

interface QueryResult {
  dependency: Dependency;
  value: unknown;
  text?: string;
  isTracked?: boolean;
}

/** The file system, as it was when each query was first made. Paths are absolute. */
export class Disk implements FileSystem {
  readonly files: Files;
  layout = 0;
  readonly #answers = new Map<string, QueryResult>();
  #isTracking = false;

  constructor(files: Files = WORK_TREE) {
    this.files = files;
  }

  /** For what Node and Prettier read for themselves, whatever `files` is. */
  get workTree(): Disk {
    return this.files === WORK_TREE ? this : new Disk();
  }

  /** Throws as `node:fs` does, and so does `list`. */
  bytes(file: string): Buffer {
    return this.#value("content", file) as Buffer;
  }

  text(file: string): string | undefined {
    const answer = this.#ask("content", file);
    return Buffer.isBuffer(answer.value) ? (answer.text ??= decode(answer.value)) : undefined;
  }

  isAsOnDisk(file: string): boolean {
    const [, , , stamp] = this.#ask("content", file).dependency;
    return Boolean(stamp) && stamp === WORK_TREE.stamp(file);
  }

  digest(file: string): string {
    return this.#ask("content", file).dependency[2];
  }

  /** A path that cannot be followed stays as it is, and fails when it is used. */
  real(at: string): string {
    const { value } = this.#ask("real", at);
    return typeof value === "string" ? value : at;
  }

  /** Without hidden files. */
  list(folder: string): Entry[] {
    return this.#value("list", folder) as Entry[];
  }

  declarations(folder: string): Entry[] {
    return this.#value("declarations", folder) as Entry[];
  }

  kind(at: string): Kind {
    return this.#value("kind", at) as Kind;
  }

  /** Marks what `work` reads. The mark lasts as long as the answer, since TypeScript does not ask twice. */
  track<T>(work: () => T): T {
    const before = this.#isTracking;
    this.#isTracking = true;
    try {
      return work();
    } finally {
      this.#isTracking = before;
    }
  }

  dependencies(which: "all" | "tracked" = "all"): Dependency[] {
    return [...this.#answers.values()].filter((one) => which === "all" || one.isTracked).map((one) => one.dependency);
  }

  hasChanged(): boolean {
    return !this.dependencies().every((one) => isUnchanged(this.files, one));
  }

  /** Forgets what is no longer true. */
  refresh(): void {
    for (const [key, { dependency, isTracked }] of this.#answers) {
      const [query, at] = dependency;
      if (query !== "declarations" && isUnchanged(this.files, dependency)) continue;
      this.#answers.delete(key);
      const isEdit = query === "content" && !at.endsWith(".json") && this.files.kind(at) === "file";
      if (isTracked && query !== "declarations" && !isEdit) this.layout++;
    }
  }

  /** Reads again what graphc itself has written. That counts as a change only where it is tracked. */
  reread(paths: ReadonlySet<string>): void {
    for (const [query, at] of this.dependencies()) {
      const key = `${query} ${at}`;
      if (paths.has(at) && !this.#answers.get(key)!.isTracked && this.#answers.delete(key))
        this.#ask(query as Query, at);
    }
  }

  #ask(query: Query, at: string): QueryResult {
    const key = `${query} ${at}`;
    let known = this.#answers.get(key);
    if (!known) {
      // Stamped first, so that an edit during the read leaves the stamp out of date.
      const stamp = query === "content" ? (this.files.stamp(at) ?? "") : undefined;
      const { value, answer } = ask(this.files, query, at);
      known = { dependency: stamp === undefined ? [query, at, answer] : [query, at, answer, stamp], value };
      this.#answers.set(key, known);
    }
    known.isTracked ||= this.#isTracking;
    return known;
  }

  #value(query: Query, at: string): unknown {
    const { value } = this.#ask(query, at);
    if (value instanceof Error) throw value;
    return value;
  }
}

/** The top of the git work tree around a folder. */
export function repositoryOf(folder: string, disk = new Disk()): string | undefined {
  return upFrom(folder).find((one) => disk.kind(path.join(one, ".git")) !== "");
}
