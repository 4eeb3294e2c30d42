// Makes programs, and after an edit loads only the files that have changed.
import path from "node:path";
import type * as remote from "typescript/sync";
import type { Options } from "./config.js";
import { attempt, type FileSystem } from "./files.js";
import { Program } from "./program.js";
import { DECLARATION_FILE } from "./resolver.js";
import { releaseWith, seeing, server, slashed, type View } from "./server.js";

/** An import that is told where it leads. */
export interface Redirect {
  specifier: string;
  folder: string;
  to: string;
}

interface Made {
  program: Program;
  snapshot: remote.Snapshot;
  id: remote.SyntheticProjectId;
  api: remote.API;
}

function create(
  roots: readonly string[],
  options: Options,
  view: View,
  resolutions?: remote.ModuleResolutionSpec,
): Made {
  return seeing(view, (api) => {
    const moduleResolver = resolutions && api.createModuleResolver(options, { moduleResolutions: resolutions });
    const snapshot = api.createSnapshot({
      createPrograms: [{ rootFiles: roots, compilerOptions: options, options: { moduleResolver } }],
    });
    // The snapshot has its own hold on the resolver.
    moduleResolver?.dispose();
    return madeOf(snapshot, snapshot.operation.createdPrograms[0].id, options, view);
  });
}

function madeOf(snapshot: remote.Snapshot, id: remote.SyntheticProjectId, options: Options, view: View): Made {
  const program = new Program(snapshot.getProgram(id)!, options, view);
  releaseWith(program.checker, snapshot);
  return { program, snapshot, id, api: server() };
}

function resolutionsOf(
  redirects: readonly Redirect[],
  fallback: "resolve" | "unresolved",
): remote.ModuleResolutionSpec {
  const unique = new Map(redirects.map((one) => [`${one.folder}\0${one.specifier}`, one]));
  const entries = [...unique.values()].map(({ specifier, folder, to }) => ({
    moduleName: specifier,
    containingDirectory: folder,
    result: { resolvedFileName: to },
  }));
  return { fallback, entries };
}

/** A program whose imports lead where `redirects` say, and otherwise nowhere. */
export function programOf(
  roots: readonly string[],
  options: Options,
  files: FileSystem,
  redirects: readonly Redirect[],
): Program {
  return create(roots, options, { files }, resolutionsOf(redirects, "unresolved")).program;
}

/** The programs of one project, one after another. Each takes the place of the last, which then answers no more. */
export class ProgramMaker {
  readonly #files: FileSystem;
  /** All that TypeScript has read for the last program, which it does not read again until it is told of a change. */
  readonly texts = new Map<string, string | undefined>();
  readonly links = new Map<string, string>();
  readonly #view: View;
  #last: (Made & { key: string }) | undefined;

  constructor(files: FileSystem) {
    this.#files = files;
    this.#view = { files, texts: this.texts, links: this.links };
  }

  /** `roots` are real paths. */
  make(roots: readonly string[], options: Options): Program {
    // Resolved imports hold only while no file has come or gone.
    const key = JSON.stringify([roots, options, this.#files.layout]);
    const last = this.#last;
    // If this load fails, the next starts afresh.
    this.#last = undefined;
    let made = last?.key === key && last.api === server() ? this.#update(last) : undefined;
    if (!made) for (const read of [this.texts, this.links]) read.clear();
    made ??= create(roots, options, this.#view);
    const redirects: Redirect[] = [];
    for (let more; (more = this.#throughLinks(made.program)).length > 0;) {
      redirects.push(...more);
      made.snapshot.dispose();
      made = create(roots, options, this.#view, resolutionsOf(redirects, "resolve"));
    }
    if (last?.snapshot !== made.snapshot) attempt(() => last?.snapshot.dispose());
    this.#last = { ...made, key };
    return made.program;
  }

  release(): void {
    attempt(() => this.#last?.snapshot.dispose());
    this.#last = undefined;
  }

  #update(last: Made): Made {
    const changed = [...this.texts].filter(([file, text]) => this.#files.text(file) !== text).map(([file]) => file);
    if (changed.length === 0) return last;
    for (const file of changed) this.texts.set(file, this.#files.text(file));
    return seeing(this.#view, () => {
      const snapshot = last.snapshot.update({ fileNotifications: { changed }, ensurePrograms: true });
      return snapshot === last.snapshot ? last : madeOf(snapshot, last.id, last.program.options, this.#view);
    });
  }

  /** TypeScript follows links only into packages. Node follows them all, and reads a file's imports beside the real one. */
  #throughLinks(program: Program): Redirect[] {
    // The declarations of packages are too many to ask about, and hold no code to prove anything from.
    const own = program.fileNames.filter((file) => !(file.includes("/node_modules/") && DECLARATION_FILE.test(file)));
    const linked = new Set(own.filter((file) => slashed(this.#files.real(file)) !== file));
    if (linked.size === 0) return [];
    return program
      .importsOf(own.map((file) => program.getSourceFile(file)!))
      .flat()
      .filter(({ resolved }) => resolved && linked.has(resolved.resolvedFileName))
      .map(({ specifier, resolved }) => ({
        specifier: specifier.text,
        folder: path.posix.dirname(specifier.getSourceFile().fileName),
        to: this.#files.real(resolved!.resolvedFileName),
      }));
  }
}
