// `graphc lsp`: joins the protocol's messages to the session.
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver/node";
import { VERSION } from "../../project/toolchain.js";
import { pathOf, realOf } from "./documents.js";
import { pictureOf } from "./picture.js";
import { Publisher } from "./publisher.js";
import { Session } from "./session.js";

export function startServer(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = lsp.createConnection(input, output);
  const documents = new lsp.TextDocuments(TextDocument);
  const session: Session = new Session(() => publisher.schedule());
  const publisher = new Publisher(connection, session, (uri) => {
    void connection.sendNotification("graphc/checked", { uri });
  });

  connection.onInitialize(() => ({
    serverInfo: { name: "graphc", version: VERSION },
    capabilities: {
      textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
    },
  }));
  documents.onDidChangeContent(({ document }) => session.edit(document));
  documents.onDidClose(({ document }) => {
    session.close(document.uri);
    publisher.clear(document.uri);
  });
  connection.onDidChangeWatchedFiles(() => session.look());
  connection.onRequest("graphc/picture", ({ uri }: { uri: string }) => {
    const file = pathOf(uri);
    return file === undefined ? null : pictureOf(session, realOf(file));
  });
  documents.listen(connection);
  connection.listen();
}
