// Code without its comments and layout.
import { createRequire } from "node:module";
import type * as ts from "./ast.js";
import { server } from "./server.js";

export function printed(node: ts.Node): string {
  return server().printer.printNode(node).replace(/\s+/g, " ");
}

/**
 * As TypeScript 6 prints a file. Paused threads hold marks that are made of this text, and 7 writes literals in another way.
 * Nothing else loads ts-morph, which takes longer than a whole check.
 */
export function printedForMark(file: string, text: string): string {
  const { ts: six } = createRequire(import.meta.url)("ts-morph") as typeof import("ts-morph");
  const printer = six.createPrinter({ removeComments: true, newLine: six.NewLineKind.LineFeed });
  return printer.printFile(six.createSourceFile(file, text, six.ScriptTarget.Latest, true)).replace(/\s+/g, " ");
}
