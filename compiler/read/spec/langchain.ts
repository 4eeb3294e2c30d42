// What the reader knows of LangChain's packages.
import { ts } from "ts-morph";
import type { Sources } from "../../typescript/sources.js";
import { symbolOf } from "../../typescript/uses.js";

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

export function isLangChain(declaration: ts.Node | undefined): boolean {
  return declaration?.getSourceFile().fileName.includes("/@langchain/") ?? false;
}

/** What makes a graph of LangGraph's own, where its `interrupt` works. */
const LANGGRAPH_HOSTS = /\b(StateGraph|createReactAgent|createAgent|entrypoint)\b/;

/** The calls of LangGraph's `interrupt` in the code that a spec names, at any remove. */
export function foreignInterrupts(sources: Sources, spec: ts.Node): ts.Node[] {
  if (!sources.files.some(({ text }) => /@langchain\/langgraph|from ["']langchain["']/.test(text))) return [];
  const calls: ts.Node[] = [];
  const reached = new Set([spec]);
  const visit = (node: ts.Node): void => {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    if (!ts.isIdentifier(node)) return ts.forEachChild(node, visit);
    const symbol = symbolOf(sources, node);
    const declaration = symbol?.declarations?.findLast((one) => !ts.isSourceFile(one));
    if (!declaration) return;
    if (symbol!.name === "interrupt" && declaration.getSourceFile().fileName.includes("/@langchain/langgraph"))
      calls.push(node);
    else if (sources.files.includes(declaration.getSourceFile()) && !LANGGRAPH_HOSTS.test(declaration.getText()))
      reached.add(declaration);
  };
  for (const node of reached) visit(node);
  return [...new Set(calls)];
}
