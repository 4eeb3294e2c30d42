// One language server for each installed graphc that an open file belongs to.
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import { EventEmitter, Uri, workspace, type LogOutputChannel } from "vscode";
import { LanguageClient, type Middleware } from "vscode-languageclient/node";
import { findInstallation, AS_NODE, nodeFor, type Installation } from "./installation.js";

export const LANGUAGES = ["typescript", "typescriptreact", "javascript", "javascriptreact"];

export class Servers {
  readonly #log: LogOutputChannel;
  /** By folder. It stands until a restart, so that the server which saw a file open also sees it close. */
  readonly #installations = new Map<string, Installation | undefined>();
  /** By project. One that failed to start is not tried again until a restart. */
  readonly #clients = new Map<string, Promise<LanguageClient>>();
  readonly #checked = new EventEmitter<Uri>();
  /** Fires when a server has checked a spec again. */
  readonly onChecked = this.#checked.event;

  constructor(log: LogOutputChannel) {
    this.#log = log;
  }

  /** The server of a file, started if need be. Where there can be none, the error says what to do. */
  async of(file: Uri): Promise<LanguageClient> {
    if (!workspace.isTrusted)
      throw new Error("graphc is a program of this project's, so it starts only once you trust the workspace.");
    const folder = file.scheme === "file" ? workspace.getWorkspaceFolder(file) : undefined;
    if (!folder) throw new Error("graphc checks the files of an open folder. Open this file's project as a folder.");
    const installation = this.#installationOf(file);
    if (!installation)
      throw new Error(
        `graphc is not installed in ${folder.uri.fsPath}. Install it in the spec's package, then restart.`,
      );

    const { project } = installation;
    if (!this.#clients.has(project)) this.#clients.set(project, this.#start(installation));
    return this.#clients.get(project)!;
  }

  async stop(): Promise<void> {
    const clients = [...this.#clients.values()];
    this.#clients.clear();
    this.#installations.clear();
    const stopped = Promise.allSettled(clients.map(async (client) => (await client).dispose()));
    // One that is stuck in starting must not hold up a restart.
    await Promise.race([stopped, setTimeout(3000, undefined, { ref: false })]);
  }

  #installationOf(file: Uri): Installation | undefined {
    const folder = path.dirname(file.fsPath);
    if (!this.#installations.has(folder)) this.#installations.set(folder, findInstallation(folder));
    return this.#installations.get(folder);
  }

  async #start(installation: Installation): Promise<LanguageClient> {
    const { project, script, version } = installation;
    try {
      const node = await nodeFor(installation);
      this.#log.info(`Starting graphc ${version}: ${node} ${script}`);
      const client = new LanguageClient(
        "graphc",
        { command: node, args: [script, "lsp", "--stdio"], options: { cwd: project, env: AS_NODE } },
        {
          documentSelector: LANGUAGES.map((language) => ({ scheme: "file", language })),
          initializationOptions: { paths: workspace.getConfiguration("graphc").get<string[]>("paths") },
          outputChannel: this.#log,
          middleware: this.#keepTo(project),
        },
      );
      client.onNotification("graphc/checked", ({ uri }: { uri: string }) => this.#checked.fire(Uri.parse(uri)));
      await client.start();
      return client;
    } catch (error) {
      this.#log.error(inspect(error));
      throw error;
    }
  }

  /** Keeps a server from the files of another graphc. A file with no graphc may be anyone's helper, so all hear of it. */
  #keepTo(project: string): Middleware {
    const isForeign = (params: unknown): boolean => {
      const uri = (params as { textDocument?: { uri: string } } | undefined)?.textDocument?.uri;
      return uri !== undefined && (this.#installationOf(Uri.parse(uri))?.project ?? project) !== project;
    };
    return {
      sendNotification: async (type, next, params) => (isForeign(params) ? undefined : next(type, params)),
      sendRequest: async (type, params, token, next) =>
        isForeign(params) ? (null as never) : next(type, params, token),
    };
  }
}
