// The files that the editor has open, and the translation between its places and the compiler's.
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Location, Position, Range, TextEdit, WorkspaceEdit } from "vscode-languageserver/node";
import { groupBy, memo } from "../../graph/collections.js";
import type { Edit, Span } from "../../graph/span.js";
import { WORK_TREE } from "../../project/disk/dependencies.js";
import { attempt, decode, isWithin, upFrom } from "../../typescript/files.js";

export interface OpenFile {
  document: TextDocument;
  /** As the editor names it, and where that leads. */
  file: string;
  real: string;
  /** When it was last edited or saved. If it has gone since, it was deleted. */
  wasOnDisk: boolean;
}

export function pathOf(uri: string): string | undefined {
  return attempt(() => fileURLToPath(uri));
}

export function realOf(file: string): string {
  return attempt(() => WORK_TREE.real(file)) ?? file;
}

/** Where the compiler's lines start. Unlike an editor's, they also end at U+2028 and U+2029, and skip a byte order mark. */
function lineStarts(text: string): number[] {
  const ends = [...text.matchAll(/\r\n|[\r\n\u2028\u2029]/g)].map((match) => match.index + match[0].length);
  return [Number(text.startsWith("\uFEFF")), ...ends];
}

/** The open files at one moment, the last edited first. */
export class Documents {
  readonly open: readonly OpenFile[];
  /** By real path. */
  readonly texts = new Map<string, string>();
  readonly #read = memo((real: string) => {
    const text = this.texts.get(real) ?? attempt(() => decode(WORK_TREE.read(real))) ?? "";
    return { document: TextDocument.create("", "", 0, text), starts: lineStarts(text) };
  });

  constructor(open: readonly OpenFile[]) {
    this.open = open.filter(({ real, wasOnDisk }) => !wasOnDisk || WORK_TREE.kind(real) === "file");
    for (const { real, document } of this.open.toReversed()) this.texts.set(real, document.getText());
  }

  at(uri: string): OpenFile | undefined {
    return this.open.find(({ document }) => document.uri === uri);
  }

  /** One that is not open is named through the same links as those that are, so the editor does not open it twice. */
  uriOf(given: string): string {
    const real = realOf(given);
    const open = this.open.find((one) => one.real === real);
    if (open) return open.document.uri;
    const folders = this.open.flatMap(({ file }) => upFrom(path.dirname(file)));
    const around = folders.find((folder) => isWithin(realOf(folder), real));
    return pathToFileURL(around === undefined ? real : path.join(around, path.relative(realOf(around), real))).href;
  }

  rangeOf({ file, line, column, endLine, endColumn }: Span): Range {
    const { document, starts } = this.#read(realOf(file));
    const at = (row: number, place: number): Position => document.positionAt((starts[row - 1] ?? Infinity) + place - 1);
    return { start: at(line, column), end: at(endLine, endColumn) };
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file), range: this.rangeOf(span) };
  }

  workspaceEdit(edits: readonly Edit[]): WorkspaceEdit {
    const byFile = [...groupBy(edits, ({ file }) => this.uriOf(file))];
    return { changes: Object.fromEntries(byFile.map(([uri, inFile]) => [uri, this.#textEdits(inFile)])) };
  }

  /** The text that the editor would have after some edits of one file. */
  edited(real: string, edits: readonly Edit[]): string {
    return TextDocument.applyEdits(this.#read(real).document, this.#textEdits(edits));
  }

  #textEdits(edits: readonly Edit[]): TextEdit[] {
    return edits.map((edit) => ({ range: this.rangeOf(edit), newText: edit.text }));
  }

  /** An empty span. */
  spanAt(real: string, position: Position): Span {
    const { document, starts } = this.#read(real);
    const offset = Math.max(document.offsetAt(position), starts[0]!);
    const line = starts.findLastIndex((start) => start <= offset) + 1;
    const column = offset - starts[line - 1]! + 1;
    return { file: real, line, column, endLine: line, endColumn: column };
  }
}
