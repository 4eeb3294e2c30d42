// What the reader knows of LangChain's packages.
import { ts } from "ts-morph";
import type { Sources } from "./sources.js";

/** Whether a spec loads LangChain when it runs. If it imports only types, its module must not load it either. */
export function loadsLangChain({ files }: Sources): boolean {
  return files.some((file) => file.statements.some(importsLangChain));
}

function importsLangChain(statement: ts.Statement): boolean {
  if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) return false;
  const from = (statement.moduleSpecifier as ts.StringLiteral | undefined)?.text ?? "";
  if (!/^(graphc\/langchain$|@langchain\/|langchain(\/|$))/.test(from)) return false;
  const isImport = ts.isImportDeclaration(statement);
  if (isImport ? statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword : statement.isTypeOnly)
    return false;
  const names = isImport ? statement.importClause?.namedBindings : statement.exportClause;
  if (!names || !("elements" in names) || (isImport && statement.importClause?.name)) return true;
  return names.elements.length === 0 || [...names.elements].some(({ isTypeOnly }) => !isTypeOnly);
}

/** Whether a class is one of LangChain's own messages, or its `Document`. */
export function isMessageClass({ name, declarations }: ts.Symbol): boolean {
  const file = declarations?.[0]?.getSourceFile().fileName ?? "";
  return /Message(Chunk)?$|^Document$/.test(name) && file.includes("/@langchain/core/");
}
