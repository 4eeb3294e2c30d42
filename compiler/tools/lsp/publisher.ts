// Checks what is open after each change, and publishes the diagnostics. A newer change ends a round unheard.
import { setImmediate as nextTurn } from "node:timers/promises";
import type * as lsp from "vscode-languageserver/node";
import { tidy } from "../../diagnostics/diagnostic.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { groupBy } from "../../graph/collections.js";
import type { Located } from "../../project/located.js";
import { notChecked, toProtocol } from "./diagnostics.js";
import { realOf } from "./documents.js";
import { filesOf, type Spec } from "./projects.js";
import type { Session } from "./session.js";

/** Keys come in bursts, and a check cannot be stopped once it has begun. */
const QUIET_MS = 25;
/** The connection takes a few turns of the event loop to read a message and hand it over. */
const TURNS = 12;

export class Publisher {
  readonly #connection: lsp.Connection;
  readonly #session: Session;
  readonly #onChecked: (uri: string) => void;
  /** What the editor shows, by URI. */
  readonly #shown = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(connection: lsp.Connection, session: Session, onChecked: (uri: string) => void) {
    this.#connection = connection;
    this.#session = session;
    this.#onChecked = onChecked;
  }

  schedule(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#round().catch((error: unknown) => this.#fail(error));
    }, QUIET_MS);
  }

  async #round(): Promise<void> {
    const session = this.#session;
    const { revision, documents, projects } = session;
    const isStale = async (): Promise<boolean> => {
      for (let turn = 0; turn < TURNS; turn++) await nextTurn();
      return session.revision !== revision;
    };
    const found: Located[] = [];
    const refusals = new Map<string, lsp.Diagnostic[]>();
    const byFile = (): Map<string, Located[]> => groupBy(tidy(found) as Located[], ({ file }) => realOf(file));
    const publish = (real: string, all = byFile()): string[] => {
      const diagnostics = refusals.get(real) ?? (all.get(real) ?? []).map((one) => toProtocol(one, documents));
      const open = documents.open.filter((one) => one.real === real).map(({ document }) => document);
      const targets = open.length > 0 ? open : [{ uri: documents.uriOf(real), version: undefined }];
      for (const { uri, version } of targets) this.#send(uri, version, diagnostics);
      return targets.map(({ uri }) => uri);
    };

    const announced = new Set<string>();
    const announce = (uri: string): void => {
      if (announced.size < announced.add(uri).size) this.#onChecked(uri);
    };

    const closed: Spec[] = [];
    for (const project of projects) {
      try {
        project.snapshot();
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        for (const file of project.open) refusals.set(realOf(file), [notChecked(error.message)]);
        continue;
      }
      const specs = groupBy(project.specs(), ({ candidate }) => candidate.real);
      for (const { real } of documents.open) {
        const own = specs.get(real) ?? [];
        specs.delete(real);
        const before = found.length;
        for (const { snapshot, candidate } of own) found.push(...snapshot.diagnostics(candidate));
        if (await isStale()) return;
        const isSpec = own.some(({ snapshot, candidate }) => snapshot.isSpec(candidate));
        if (isSpec) publish(real).forEach(announce);
        for (const file of new Set(found.slice(before).map((one) => realOf(one.file)))) publish(file);
      }
      closed.push(...[...specs.values()].flat());
    }
    // A fault in an open helper is found by way of the specs that use it.
    for (const spec of closed) {
      if (!filesOf(spec).some((file) => documents.texts.has(file))) continue;
      const inOpen = spec.snapshot.diagnostics(spec.candidate).filter(({ file }) => documents.texts.has(realOf(file)));
      found.push(...inOpen);
      if (await isStale()) return;
      for (const file of new Set(inOpen.map((one) => realOf(one.file)))) publish(file);
    }
    if (await isStale()) return;
    const all = byFile();
    const current = new Set([...documents.texts.keys(), ...all.keys()].flatMap((real) => publish(real, all)));
    for (const uri of this.#shown.keys()) if (!current.has(uri)) this.clear(uri);
    for (const uri of session.uris) announce(uri);
    for (const project of projects) project.watch();
  }

  #send(uri: string, version: number | undefined, diagnostics: lsp.Diagnostic[]): void {
    const params = { uri, diagnostics, ...(version !== undefined && { version }) };
    const text = JSON.stringify(params);
    if (this.#shown.get(uri) === text) return;
    this.#shown.set(uri, text);
    void this.#connection.sendDiagnostics(params);
  }

  clear(uri: string): void {
    if (!this.#shown.delete(uri)) return;
    void this.#connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  #fail(error: unknown): void {
    this.#connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
    for (const { document } of this.#session.documents.open)
      this.#send(document.uri, document.version, [notChecked(String(error))]);
  }
}
