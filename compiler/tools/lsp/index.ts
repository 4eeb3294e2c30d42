// `graphc lsp`: joins the protocol's messages to the session.
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver/node";
import { quote } from "../../diagnostics/words.js";
import { uniqueBy } from "../../graph/collections.js";
import type { Span } from "../../graph/span.js";
import { VERSION } from "../../project/toolchain.js";
import { actionsFor, FIX_ALL } from "./actions.js";
import { CacheFiller } from "./cache-filler.js";
import { pathOf, realOf } from "./documents.js";
import { mentionsAt, namesOf, referencesTo } from "./names/find.js";
import { keyOf } from "./names/places.js";
import { renameEdits, requireRenamable } from "./names/rename.js";
import { pictureOf } from "./picture.js";
import { Publisher } from "./publisher.js";
import { Session } from "./session.js";
import { hoverAt, lensesIn } from "./worst-case.js";

const CAPABILITIES: lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix, FIX_ALL] },
  hoverProvider: true,
  codeLensProvider: {},
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** A URI that is no file's stands for a path that nothing has. */
function fileOf({ uri }: { uri: string }): string {
  const file = pathOf(uri);
  return file === undefined ? "" : realOf(file);
}

export function startServer(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = lsp.createConnection(input, output);
  let client: lsp.ClientCapabilities = {};
  const session: Session = new Session(() => publisher.schedule());
  const publisher = new Publisher(connection, session, {
    onChecked: (uri) => void connection.sendNotification("graphc/checked", { uri }),
    // An editor asks again by itself only for the file that was edited.
    onSettled() {
      if (client.workspace?.codeLens?.refreshSupport)
        connection.sendRequest(lsp.CodeLensRefreshRequest.type).catch(() => {});
    },
  });
  const pathsOf = (folders: readonly { uri: string }[]): string[] => folders.flatMap(({ uri }) => pathOf(uri) ?? []);

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    const paths = (initializationOptions as { paths?: unknown } | null | undefined)?.paths ?? [];
    if (!Array.isArray(paths) || !paths.every((one) => typeof one === "string"))
      return new lsp.ResponseError(lsp.ErrorCodes.InvalidParams, "`paths` must be a list of folders", { retry: false });
    client = capabilities;
    session.paths = paths;
    session.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    return { serverInfo: { name: "graphc", version: VERSION }, capabilities: CAPABILITIES };
  });
  connection.onInitialized(() => {
    if (!client.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      session.folders = [...session.folders.filter((one) => !pathsOf(removed).includes(one)), ...pathsOf(added)];
    });
  });

  followDocuments(connection, session, publisher);
  answerOnNames(connection, session);
  connection.onCodeAction(async (params) => {
    const { uri } = params.textDocument;
    const version = session.documents.at(uri)?.document.version;
    const diagnostics = await publisher.settled(fileOf({ uri }));
    // The range is one of the older text.
    if (session.documents.at(uri)?.document.version !== version) return [];
    return actionsFor(params, diagnostics, session.documents);
  });
  connection.onCodeLens(({ textDocument }) => lensesIn(session, fileOf(textDocument)));
  connection.onRequest("graphc/picture", (params: { uri?: unknown } | undefined) => {
    const uri = params?.uri;
    if (typeof uri !== "string") return new lsp.ResponseError(lsp.ErrorCodes.InvalidParams, "it needs { uri }");
    const file = pathOf(uri);
    return file === undefined ? null : pictureOf(session, file);
  });
  connection.listen();
}

function followDocuments(connection: lsp.Connection, session: Session, publisher: Publisher): void {
  const documents = new lsp.TextDocuments(TextDocument);
  const filler = new CacheFiller((text) => connection.console.log(text));
  documents.onDidChangeContent(({ document }) => session.edit(document));
  documents.onDidClose(({ document }) => {
    session.close(document.uri);
    publisher.clear(document.uri);
  });
  documents.onDidSave(({ document }) => {
    session.save(document);
    const real = fileOf(document);
    for (const project of session.projects) if (project.reads(real)) filler.fill(project);
  });
  connection.onDidChangeWatchedFiles(() => session.look());
  documents.listen(connection);
}

function answerOnNames(connection: lsp.Connection, session: Session): void {
  const cursorOf = ({ textDocument, position }: lsp.TextDocumentPositionParams): Span =>
    session.documents.spanAt(fileOf(textDocument), position);
  const locationsOf = (spans: readonly Span[]): lsp.Location[] | null =>
    spans.length > 0 ? uniqueBy(spans, keyOf).map((span) => session.documents.locationOf(span)) : null;

  connection.onHover((params) => hoverAt(session, cursorOf(params)));
  connection.onDefinition((params) =>
    locationsOf(
      mentionsAt(session, cursorOf(params)).flatMap(({ spec, mention }) =>
        namesOf(spec).mentions.flatMap(({ id, isDeclaration, span }) =>
          isDeclaration && id === mention.id ? span : [],
        ),
      ),
    ),
  );
  connection.onReferences((params) => {
    const nodes = uniqueBy(mentionsAt(session, cursorOf(params)), ({ mention }) => mention.id);
    const all = nodes.flatMap(({ mention }) => referencesTo(session, mention));
    return locationsOf(
      all.filter((one) => params.context.includeDeclaration || !one.isDeclaration).map((one) => one.span),
    );
  });
  connection.onPrepareRename((params) => {
    const [found] = mentionsAt(session, cursorOf(params));
    if (!found) return null;
    requireRenamable(found.spec, found.mention);
    return { range: session.documents.rangeOf(found.mention.span), placeholder: found.mention.node.name };
  });
  connection.onRenameRequest((params) => {
    // An edit must not rest on a file that has changed unseen.
    session.look();
    const [found] = mentionsAt(session, cursorOf(params));
    if (!found) return null;
    const [old, name] = [quote(found.mention.node.name), quote(params.newName)];
    const edits = renameEdits(session, found.spec, found.mention, params.newName);
    const message =
      `Saved threads still know ${name} as ${old}. For them to go on, give its graph migrate: { nodes: { ${old}: ${name} } }. ` +
      "Code that names the node to the generated module is not changed.";
    if (edits.length > 0)
      void connection.sendNotification(lsp.ShowMessageNotification.type, { type: lsp.MessageType.Info, message });
    return session.documents.workspaceEdit(edits);
  });
}
