// The picture of a spec, in a panel beside it.
import path from "node:path";
import { ViewColumn, window, workspace, type Uri, type WebviewPanel } from "vscode";
import { page } from "./page.js";
import type { Servers } from "./servers.js";

interface Preview {
  file: Uri;
  panel: WebviewPanel;
  /** The last picture, which stays while half-typed text has none. */
  svg?: string;
  /** Counts the requests, so that a late answer does not replace a newer one. */
  asked: number;
}

export class Previews {
  readonly #servers: Servers;
  readonly #open = new Map<string, Preview>();

  constructor(servers: Servers) {
    this.#servers = servers;
  }

  async show(file: Uri): Promise<void> {
    const key = file.toString();
    if (this.#open.has(key)) this.#open.get(key)!.panel.reveal(undefined, true);
    else {
      const name = path.basename(file.fsPath);
      const where = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      const options = { enableScripts: false, localResourceRoots: [] };
      const panel = window.createWebviewPanel("graphc.preview", `Picture of ${name}`, where, options);
      panel.onDidDispose(() => this.#open.delete(key));
      panel.webview.html = page(name, undefined, "Drawing…");
      this.#open.set(key, { file, panel, asked: 0 });
    }
    await this.update(file);
  }

  async updateAll(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ file }) => this.update(file)));
  }

  /** Draws a file again, if it has a preview. */
  async update(file: Uri): Promise<void> {
    const preview = this.#open.get(file.toString());
    if (!preview) return;
    const turn = ++preview.asked;
    const { svg, note } = await this.#ask(file);
    if (turn !== preview.asked || this.#open.get(file.toString()) !== preview) return;
    preview.svg = svg ?? preview.svg;
    preview.panel.webview.html = page(path.basename(file.fsPath), preview.svg, note);
  }

  async #ask(file: Uri): Promise<{ svg?: string; note?: string }> {
    if (!workspace.textDocuments.some(({ uri, isClosed }) => !isClosed && uri.toString() === file.toString()))
      return { note: "The spec is closed. Open it to bring this picture up to date." };
    try {
      const server = await this.#servers.of(file);
      const picture = await server.sendRequest<{ svg: string } | null>("graphc/picture", { uri: file.toString() });
      return picture ?? { note: "graphc can read no graph in this file as it stands." };
    } catch (error) {
      return { note: error instanceof Error ? error.message : String(error) };
    }
  }
}
