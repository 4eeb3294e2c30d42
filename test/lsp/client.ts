// An editor's side of the protocol, on a real `graphc lsp --stdio`. The benchmark uses it too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver/node";

const CLI = fileURLToPath(new URL("../../dist/compiler/tools/cli/main.js", import.meta.url));

export async function until<T>(find: () => T, what: () => string = () => String(find)) {
  for (const end = Date.now() + 100_000; Date.now() < end; await sleep(2)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what()}`);
}

export async function startEditor(folder: string, initialize: object = {}, nodeFlags: string[] = [], cli = CLI) {
  const server = spawn(process.execPath, [...nodeFlags, cli, "lsp", "--stdio"], { cwd: path.parse(folder).root });
  const reader = new lsp.StreamMessageReader(server.stdout);
  const connection = lsp.createMessageConnection(reader, new lsp.StreamMessageWriter(server.stdin));
  const published: lsp.PublishDiagnosticsParams[] = [];
  const [checked, messages, log, errors]: string[][] = [[], [], [], []];
  const open = new Map<string, { text: string; version: number }>();
  let [edits, refreshes] = [0, 0];
  server.stderr.on("data", (chunk) => errors!.push(String(chunk)));
  connection.onError(([error]) => errors!.push(String(error)));
  connection.onNotification("textDocument/publishDiagnostics", (params) => void published.push(params));
  connection.onNotification("graphc/checked", ({ uri }) => void checked!.push(uri));
  connection.onNotification("window/logMessage", ({ type, message }) => void (type > 1 ? log : errors)!.push(message));
  connection.onNotification("window/showMessage", ({ message }) => void messages!.push(message));
  connection.onRequest("window/showMessageRequest", ({ message }) => void messages!.push(message));
  connection.onRequest("workspace/codeLens/refresh", () => {
    refreshes++;
  });
  connection.listen();

  const uri = (name: string) => pathToFileURL(path.resolve(folder, name)).href;
  const { capabilities } = await connection.sendRequest<lsp.InitializeResult>("initialize", {
    processId: process.pid,
    rootUri: null,
    workspaceFolders: [{ uri: uri("."), name: "project" }],
    capabilities: { workspace: { workspaceFolders: true, codeLens: { refreshSupport: true } } },
    ...initialize,
  });
  await connection.sendNotification("initialized", {});

  const notify = (method: string, params: object) => void connection.sendNotification(method, params);
  const textOf = (name: string) => open.get(name)?.text ?? fs.readFileSync(path.resolve(folder, name), "utf8");
  const latest = (name: string) => published.findLast((one) => one.uri === uri(name));
  const editor = {
    server,
    capabilities,
    published,
    checked: checked!,
    messages: messages!,
    log: log!,
    errors: errors!,
    refreshes: () => refreshes,
    uri,
    textOf,
    notify,
    request: (method: string, params: object): Promise<any> => connection.sendRequest(method, params),
    /** Opens a file or changes it. */
    type(name: string, text = textOf(name)) {
      const [version, isOpen] = [++edits, open.has(name)];
      open.set(name, { text, version });
      const textDocument = { uri: uri(name), version };
      if (isOpen) notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
      else notify("textDocument/didOpen", { textDocument: { ...textDocument, languageId: "typescript", text } });
    },
    save(name: string) {
      fs.writeFileSync(path.resolve(folder, name), textOf(name));
      notify("textDocument/didSave", { textDocument: { uri: uri(name) } });
    },
    close(...names: string[]) {
      for (const name of names.length > 0 ? names : open.keys()) {
        open.delete(name);
        notify("textDocument/didClose", { textDocument: { uri: uri(name) } });
      }
    },
    /** Waits until a file's present text has diagnostics with just these codes. */
    async shows(name: string, ...codes: string[]) {
      const isIt = (one = latest(name)) =>
        one?.version === open.get(name)?.version && one?.diagnostics.map(({ code }) => code).join() === codes.join();
      await until(isIt, () => `[${codes.join()}] in ${name}: ${JSON.stringify([latest(name), errors])}`);
      return latest(name)!.diagnostics;
    },
    /** The place of the `|` in some text of a file. */
    at(name: string, marked: string) {
      const start = textOf(name).indexOf(marked.replace("|", ""));
      if (start < 0) throw new Error(`${name} lacks ${marked}`);
      const position = TextDocument.create("", "", 0, textOf(name)).positionAt(start + marked.indexOf("|"));
      return { textDocument: { uri: uri(name) }, position };
    },
    textAt(name: string, range: lsp.Range) {
      return TextDocument.create("", "", 0, textOf(name)).getText(range);
    },
    /** The text that each file would have. */
    applied({ changes = {} }: lsp.WorkspaceEdit) {
      const entries = Object.entries(changes).map(([at, edits]) => {
        const name = path.relative(folder, fileURLToPath(at));
        return [name, TextDocument.applyEdits(TextDocument.create("", "", 0, textOf(name)), edits)];
      });
      return Object.fromEntries(entries) as Record<string, string>;
    },
    /** Gives the exit status. */
    async stop() {
      const exit = once(server, "exit");
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      const [status] = await exit;
      connection.dispose();
      return status as number;
    },
  };
  return editor;
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;
