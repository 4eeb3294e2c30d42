// TypeScript runs as a native process, one for each of ours. It sees files only through the `FileSystem` of the moment.
import { createRequire } from "node:module";
import path from "node:path";
import { serverFS, type FileSystemCallbacks } from "typescript/fs";
import { API, type APIRequestGenerator } from "typescript/sync";
import { UsageError } from "../diagnostics/usage-error.js";
import { lazy } from "../graph/collections.js";
import { attempt, liveFiles, type Entry, type FileSystem, type Kind } from "./files.js";
import { nestingRefusal } from "./nesting.js";

/** The folder of the program and the standard library. The package `typescript` itself would bring a `tsc` command with it. */
const home = lazy((): string => {
  const name = `@typescript/typescript-${process.platform}-${process.arch}`;
  const manifest = attempt(() => createRequire(import.meta.url).resolve(`${name}/package.json`));
  if (manifest === undefined)
    throw new UsageError(`graphc needs ${name}, which is not installed; install again with optional dependencies`);
  return slashed(path.join(manifest, "../lib"));
});

/** A path as TypeScript writes it. */
export function slashed(at: string): string {
  return at.replaceAll(path.sep, "/");
}

export function isStandardLibrary(file: string): boolean {
  return file.startsWith(`${home()}/lib.`);
}

export interface View {
  files: FileSystem;
  /** Takes the place of `files.list`. */
  list?: (folder: string) => Entry[];
  /** Takes the place of `files.real`. */
  real?: (at: string) => string;
  /** Takes what TypeScript reads. */
  texts?: Map<string, string | undefined>;
  /** Takes the paths that it finds to lead elsewhere. */
  links?: Map<string, string>;
}

let view: View = { files: liveFiles() };
let api: API | undefined;
let refusal: UsageError | undefined;

function namesOf(entries: readonly Entry[], wanted: Kind): string[] {
  return entries.filter(([, kind]) => kind === wanted).map(([name]) => name);
}

const CALLBACKS: FileSystemCallbacks = {
  fileExists: (file) => (isStandardLibrary(file) ? serverFS.useOS : view.files.kind(file) === "file"),
  directoryExists: (folder) => view.files.kind(folder) === "folder",
  readFile(file) {
    if (isStandardLibrary(file)) return serverFS.useOS;
    const text = view.files.text(file);
    view.texts?.set(file, text);
    // Declarations come to megabytes, which TypeScript reads sooner than they can be sent.
    if (text && file.includes("/node_modules/") && view.files.isAsOnDisk?.(file)) return serverFS.useOS;
    const refused = text === undefined ? undefined : nestingRefusal(file, text);
    // A callback that throws would end the connection.
    refusal ??= refused;
    return refused ? "" : text;
  },
  getAccessibleEntries(folder) {
    const entries = attempt(() => (view.list ? view.list(folder) : view.files.list(folder))) ?? [];
    return { files: namesOf(entries, "file"), directories: namesOf(entries, "folder"), symlinks: undefined };
  },
  realpath(at) {
    const real = slashed(view.real ? view.real(at) : view.files.real(at));
    if (real !== at) view.links?.set(at, real);
    return real;
  },
  stat: serverFS.fakeStat,
  writeFile: serverFS.error,
  removeFile: serverFS.error,
};

/** The process ends with ours, and does not keep ours alive. */
export function server(): API {
  return (api ??= new API({
    tsserverPath: `${home()}/${process.platform === "win32" ? "tsc.exe" : "tsc"}`,
    cwd: path.parse(home()).root,
    useCaseSensitiveFileNames: true,
    fs: CALLBACKS,
  }));
}

/** Lets the next `server` start a new process if the last has died, which a watcher must outlive. */
export function forgetDeadServer(): void {
  if (!api || attempt(() => api!.parseCommandLine([]))) return;
  attempt(() => api!.close());
  api = undefined;
}

export function seeing<T>(given: View, work: (api: API) => T): T {
  const before = view;
  view = given;
  try {
    const result = work(server());
    if (refusal) throw refusal;
    return result;
  } finally {
    view = before;
    refusal = undefined;
  }
}

/** Asks many questions at the price of one. A call takes only so many arguments. */
export function inBatches<T>(questions: readonly APIRequestGenerator<T>[]): T[] {
  const answers: T[] = [];
  for (let at = 0; at < questions.length; at += 5000)
    answers.push(...(server().batch(...questions.slice(at, at + 5000)) as T[]));
  return answers;
}

const releases = new FinalizationRegistry<{ dispose(): void }>((held) => attempt(() => held.dispose()));

/** Frees what the process keeps for `owner`, once that is garbage here. */
export function releaseWith(owner: object, held: { dispose(): void }): void {
  releases.register(owner, held);
}
