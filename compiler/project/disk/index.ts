// Everything that a verdict depends on is read through a `Disk`, which is how the cache knows what to look at.
import path from "node:path";
import { ask, holds, WORK_TREE, type Entry, type Fact, type Files, type Kind, type Question } from "./facts.js";

/** The file system, as it was when each question was first asked. Paths are absolute. */
export class Disk {
  readonly files: Files;
  /** Counts the changes that could make an import resolve in another way. */
  moves = 0;
  readonly #known = new Map<string, { fact: Fact; value: unknown; text?: string }>();

  constructor(files: Files = WORK_TREE) {
    this.files = files;
  }

  #ask(question: Question, at: string): { fact: Fact; value: unknown; text?: string } {
    const key = `${question} ${at}`;
    let known = this.#known.get(key);
    if (!known) {
      // Stamped first, so that an edit during the read leaves the stamp out of date.
      const stamp = question === "content" ? (this.files.stamp(at) ?? "") : undefined;
      const { value, answer } = ask(this.files, question, at);
      const fact: Fact = stamp === undefined ? [question, at, answer] : [question, at, answer, stamp];
      this.#known.set(key, (known = { fact, value }));
    }
    return known;
  }

  #value(question: Question, at: string): unknown {
    const { value } = this.#ask(question, at);
    if (value instanceof Error) throw value;
    return value;
  }

  /** Throws as `node:fs` does, and so does `list`. */
  bytes(file: string): Buffer {
    return this.#value("content", file) as Buffer;
  }

  /** Where a path leads, which need not exist. One that cannot be followed stays as it is, and fails when it is used. */
  real(at: string): string {
    const { value } = this.#ask("real", at);
    return typeof value === "string" ? value : at;
  }

  /** In a fixed order, and without hidden files. */
  list(folder: string): Entry[] {
    return this.#value("list", folder) as Entry[];
  }

  /** A whole listing, for a caller whose result hangs only on the declaration files in it. */
  declarations(folder: string): Entry[] {
    return this.#value("declarations", folder) as Entry[];
  }

  kind(at: string): Kind {
    return this.#value("kind", at) as Kind;
  }

  /** Without a byte order mark. Nothing if the file cannot be read. */
  text(file: string): string | undefined {
    const known = this.#ask("content", file);
    return Buffer.isBuffer(known.value) ? (known.text ??= decode(known.value)) : undefined;
  }

  digest(file: string): string {
    return this.#ask("content", file).fact[2];
  }

  facts(): Fact[] {
    return [...this.#known.values()].map(({ fact }) => fact);
  }

  isCurrent(): boolean {
    return this.facts().every((fact) => holds(this.files, fact));
  }

  /** Forgets what is no longer true. */
  refresh(): void {
    for (const [key, { fact }] of this.#known) {
      const [question, at] = fact;
      if (question !== "declarations" && holds(this.files, fact)) continue;
      this.#known.delete(key);
      const isEdit = question === "content" && !at.endsWith(".json") && this.files.kind(at) === "file";
      if (question !== "declarations" && !isEdit) this.moves++;
    }
  }
}

function decode(bytes: Buffer): string {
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

/** The top of the git work tree around a folder. */
export function repositoryOf(folder: string, disk = new Disk()): string | undefined {
  return upFrom(folder).find((one) => disk.kind(path.join(one, ".git")) !== "");
}
