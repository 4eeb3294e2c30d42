import { commands, Uri, window, workspace, type ExtensionContext, type TextDocument } from "vscode";
import { Previews } from "./previews.js";
import { LANGUAGES, Servers } from "./servers.js";

const IMPORTS_GRAPHC = /\bfrom\s*["']graphc["']/;

const log = window.createOutputChannel("graphc", { log: true });
const servers = new Servers(log);
const previews = new Previews(servers);
/** What the user has been told since the last restart. */
const said = new Set<string>();

function isCode(document: TextDocument): boolean {
  return document.uri.scheme === "file" && LANGUAGES.includes(document.languageId);
}

async function warn(message: string): Promise<void> {
  if (said.has(message)) return;
  said.add(message);
  const actions: Record<string, () => unknown> = workspace.isTrusted
    ? { Restart: restart, "Show Output": () => log.show() }
    : { "Manage Trust": () => commands.executeCommand("workbench.trust.manage") };
  log.warn(message);
  const chosen = await window.showWarningMessage(message, ...Object.keys(actions));
  if (chosen) await actions[chosen]?.();
}

/** Starts a document's server. Only who imports graphc is told that there is none. */
async function serve(document: TextDocument): Promise<void> {
  if (!isCode(document)) return;
  try {
    await servers.of(document.uri);
  } catch (error) {
    if (IMPORTS_GRAPHC.test(document.getText())) void warn(error instanceof Error ? error.message : String(error));
  }
}

async function restart(): Promise<void> {
  await servers.stop();
  said.clear();
  await Promise.all(workspace.textDocuments.map(serve));
  await previews.updateAll();
}

async function preview(target: unknown): Promise<void> {
  const file = target instanceof Uri ? target : window.activeTextEditor?.document.uri;
  if (file) await previews.show(file);
  else void window.showInformationMessage("Open a spec to preview its picture.");
}

/** The editor's title has the preview's button for the files in this list. */
function offerPreview(): void {
  const documents = window.visibleTextEditors.map(({ document }) => document);
  const specs = documents.filter((one) => isCode(one) && IMPORTS_GRAPHC.test(one.getText()));
  void commands.executeCommand(
    "setContext",
    "graphc.specs",
    specs.map(({ uri }) => uri.fsPath),
  );
}

export function activate({ subscriptions }: ExtensionContext): void {
  subscriptions.push(
    commands.registerCommand("graphc.preview", preview),
    commands.registerCommand("graphc.restart", restart),
    workspace.onDidOpenTextDocument(serve),
    workspace.onDidSaveTextDocument(serve),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("graphc") && restart()),
    window.onDidChangeVisibleTextEditors(offerPreview),
    workspace.onDidCloseTextDocument(({ uri }) => previews.update(uri)),
    servers.onChecked((file) => previews.update(file)),
    servers.onChecked(offerPreview),
  );
  for (const document of workspace.textDocuments) void serve(document);
  offerPreview();
}

export async function deactivate(): Promise<void> {
  await servers.stop();
}
