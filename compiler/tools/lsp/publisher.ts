// Checks what is open after each change, and publishes the diagnostics. A newer change ends a round unheard.
import { setImmediate as nextTurn } from "node:timers/promises";
import type * as lsp from "vscode-languageserver/node";
import { tidy } from "../../diagnostics/diagnostic.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { groupBy, memo } from "../../graph/collections.js";
import type { Located } from "../../project/located.js";
import { notChecked, toProtocol } from "./diagnostics.js";
import { realOf } from "./documents.js";
import { filesOf, type Spec } from "./projects.js";
import type { Session } from "./session.js";

/** Keys come in bursts, and a check cannot be stopped once it has begun. */
const QUIET_MS = 15;
/** The connection takes a few turns of the event loop to read a message and hand it over. */
const TURNS = 12;

interface Listeners {
  /** An open file's result is in. */
  onChecked: (uri: string) => void;
  /** Those of all open files are. */
  onSettled: () => void;
}

export class Publisher {
  readonly #connection: lsp.Connection;
  readonly #session: Session;
  readonly #listeners: Listeners;
  /** What the editor shows, by URI. */
  readonly #shown = new Map<string, string>();
  /** By real path. Absent from a change until its round has ended. */
  #found: Map<string, Located[]> | undefined = new Map();
  #waiting: (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(connection: lsp.Connection, session: Session, listeners: Listeners) {
    this.#connection = connection;
    this.#session = session;
    this.#listeners = listeners;
  }

  schedule(): void {
    this.#found = undefined;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#round().catch((error: unknown) => this.#fail(error));
    }, QUIET_MS);
  }

  /** A file's diagnostics, once they are those of the present text. */
  async settled(real: string): Promise<Located[]> {
    while (!this.#found) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    return this.#found.get(real) ?? [];
  }

  clear(uri: string): void {
    if (this.#shown.delete(uri)) void this.#connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  async #round(): Promise<void> {
    const session = this.#session;
    const { revision, documents, projects } = session;
    const isStale = async (): Promise<boolean> => {
      for (let turn = 0; turn < TURNS; turn++) await nextTurn();
      return session.revision !== revision;
    };
    const homeOf = memo(realOf);
    const announce = memo(this.#listeners.onChecked);
    const found = new Map<string, Located[]>();
    const refusals = new Map<string, lsp.Diagnostic[]>();
    const publish = (real: string): string[] => {
      const own = (found.get(real) ?? []).filter(({ isTypeScripts }) => !isTypeScripts);
      const diagnostics = refusals.get(real) ?? own.map((one) => toProtocol(one, documents));
      const open = documents.open.filter((one) => one.real === real).map(({ document }) => document);
      const closed = diagnostics.length > 0 ? [{ uri: documents.uriOf(real), version: undefined }] : [];
      return (open.length > 0 ? open : closed).map(({ uri, version }) => (this.#send(uri, version, diagnostics), uri));
    };
    const add = (diagnostics: readonly Located[]): void => {
      for (const [real, more] of groupBy(diagnostics, ({ file }) => homeOf(file))) {
        found.set(real, tidy([...(found.get(real) ?? []), ...more]) as Located[]);
        publish(real);
      }
    };

    const closed: Spec[] = [];
    for (const project of projects) {
      const fault = project.snapshot();
      if (fault instanceof UsageError)
        for (const file of project.open) refusals.set(homeOf(file), [notChecked(fault.message)]);
      const specs = groupBy(project.specs(), ({ candidate }) => candidate.real);
      for (const real of documents.texts.keys()) {
        for (const { snapshot, candidate } of specs.get(real) ?? []) {
          const diagnostics = snapshot.diagnostics(candidate);
          const isSpec = snapshot.isSpec(candidate);
          if (await isStale()) return;
          add(diagnostics);
          if (isSpec) publish(real).forEach((uri) => announce(uri));
        }
        specs.delete(real);
      }
      closed.push(...[...specs.values()].flat());
    }
    // A fault in an open helper is found by way of the specs that use it.
    for (const spec of closed) {
      if (!filesOf(spec).some((file) => documents.texts.has(file))) continue;
      const diagnostics = spec.snapshot.diagnostics(spec.candidate);
      if (await isStale()) return;
      add(diagnostics.filter(({ file }) => documents.texts.has(homeOf(file))));
    }
    if (await isStale()) return;
    const current = new Set([...documents.texts.keys(), ...found.keys()].flatMap(publish));
    for (const uri of this.#shown.keys()) if (!current.has(uri)) this.clear(uri);
    for (const uri of session.uris) announce(uri);
    this.#settle(found);
    for (const project of projects) project.watch();
  }

  #settle(found: Map<string, Located[]>): void {
    this.#found = found;
    for (const resolve of this.#waiting.splice(0)) resolve();
    this.#listeners.onSettled();
  }

  #send(uri: string, version: number | undefined, diagnostics: lsp.Diagnostic[]): void {
    const params = { uri, diagnostics, ...(version !== undefined && { version }) };
    const text = JSON.stringify(params);
    if (this.#shown.get(uri) === text) return;
    this.#shown.set(uri, text);
    void this.#connection.sendDiagnostics(params);
  }

  /** A bug of graphc's own must not leave older results in view. */
  #fail(error: unknown): void {
    this.#connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
    const { documents, projects } = this.#session;
    const specs = new Set(projects.flatMap(({ open }) => open.map(realOf)));
    for (const uri of this.#shown.keys()) this.clear(uri);
    for (const { document, real } of documents.open)
      if (specs.has(real)) this.#send(document.uri, document.version, [notChecked(String(error))]);
    this.#settle(new Map());
  }
}
