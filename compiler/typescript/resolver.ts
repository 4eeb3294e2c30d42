// Where an import leads, outside any program.
import type { API, ModuleResolver } from "typescript/sync";
import { ModuleKind, ModuleResolutionKind, type Options } from "./config.js";
import type { FileSystem } from "./files.js";
import { releaseWith, seeing } from "./server.js";

export const DECLARATION_FILE = /\.d\.(?:[cm]?ts|[^/]+\.ts)$/;

/** It follows a bundler's rules whatever the options, since those find the most. */
export class Resolver {
  readonly #files: FileSystem;
  readonly #options: Options;
  readonly #found = new Map<string, string | undefined>();
  #remote: ModuleResolver | undefined;

  constructor(files: FileSystem, options: Options) {
    this.#files = files;
    this.#options = { ...options, module: ModuleKind.Preserve, moduleResolution: ModuleResolutionKind.Bundler };
  }

  /** TypeScript follows links only into packages, so the path need not be a real one. */
  resolve(specifier: string, folder: string): string | undefined {
    const key = `${folder}\0${specifier}`;
    if (!this.#found.has(key)) {
      const found = seeing({ files: this.#files }, (api) => this.#in(api).resolveModuleName(specifier, folder));
      this.#found.set(key, found.resolvedModule?.resolvedFileName);
    }
    return this.#found.get(key);
  }

  #in(api: API): ModuleResolver {
    if (!this.#remote) releaseWith(this, (this.#remote = api.createModuleResolver(this.#options)));
    return this.#remote;
  }
}
