// The names that a fix needs from graphc, and the names that it leaves with no use.
import type { Edit } from "../../graph/span.js";
import { descendants, symbolOf, ts, type Sources } from "../../typescript/index.js";
import { appending, removing } from "./lists.js";
import { freeName, indentOf, insertion, isInside, lineBreakOf, pastComments } from "./text.js";
import { statementEndOf, stringLiteral } from "./text.js";

/** How to write something at some place, and what must be added for that to work. */
export interface Named {
  name: string;
  edits: Edit[];
}

/** An export of one of graphc's entries. It is imported under another name if the user has taken its own. */
export function imported(sources: Sources, name: string, entry: string, place: ts.Node): Named {
  const { checker } = sources;
  const file = place.getSourceFile();
  const imports = file.statements.filter(ts.isImportDeclaration);
  const bindings = imports.flatMap(({ importClause: clause, moduleSpecifier }) =>
    clause?.namedBindings && clause.phaseModifier === undefined
      ? { names: clause.namedBindings, isEntry: (moduleSpecifier as ts.StringLiteral).text === entry }
      : [],
  );
  const isVisible = (local: ts.Identifier): boolean =>
    checker.bindingAt(local.text, place, "value") === checker.getSymbolAtLocation(local);
  const isIt = ({ name: local, isTypeOnly }: ts.ImportSpecifier): boolean => {
    const target = checker.targetOf(checker.getSymbolAtLocation(local)!);
    const declaration = target.valueDeclaration;
    return !isTypeOnly && target.name === name && !!declaration && sources.isGraphc(declaration) && isVisible(local);
  };
  for (const { names, isEntry } of bindings) {
    const local = ts.isNamedImports(names) ? names.elements.find(isIt)?.name : undefined;
    if (local) return { name: local.text, edits: [] };
    if (isEntry && ts.isNamespaceImport(names) && isVisible(names.name))
      return { name: `${names.name.text}.${name}`, edits: [] };
  }

  const local = freeName(name, (one) => checker.bindingAt(one, place, "any") !== undefined);
  const specifier = local === name ? name : `${name} as ${local}`;
  const list = bindings.flatMap(({ names, isEntry }) => (isEntry && ts.isNamedImports(names) ? names : []))[0];
  if (list) return { name: local, edits: inOrder(list, specifier) };
  const statement = `import { ${specifier} } from ${stringLiteral(entry, file)}${statementEndOf(file)}`;
  const [last, lineBreak] = [imports.at(-1), lineBreakOf(file)];
  const edit = last
    ? insertion(file, pastComments(file, last.end), lineBreak + statement)
    : insertion(file, topOf(file), statement + lineBreak);
  return { name: local, edits: [edit] };
}

/** Below the comments that speak of the file, and above those of its first statement. */
function topOf(file: ts.SourceFile): number {
  const start = file.getStart();
  const comments = ts.getLeadingCommentRanges(file.text, 0) ?? [];
  const own = comments.find(({ pos, end }) =>
    /^\/\*\*|graphc-ignore|@ts-(ignore|expect)/.test(file.text.slice(pos, end)),
  );
  return own?.pos ?? start;
}

function inOrder(list: ts.NamedImports, specifier: string): Edit[] {
  const next = list.elements.find((one) => one.isTypeOnly || one.getText().toLowerCase() > specifier.toLowerCase());
  if (!next) return appending(list, [specifier]);
  const indent = indentOf(next);
  return [insertion(list, next.getStart(), `${specifier},${indent === undefined ? " " : lineBreakOf(list) + indent}`)];
}

/**
 * What must change beside taking some code out, in a project whose tsconfig forbids unused names. Nothing if that would
 * be more than marking a parameter or dropping an import.
 */
export function forUnused(sources: Sources, removed: ts.Node): Edit[] | undefined {
  const { noUnusedLocals, noUnusedParameters } = sources.program.options;
  if (!noUnusedLocals && !noUnusedParameters) return [];
  const { checker } = sources;
  const file = removed.getSourceFile();
  const declarationOf = (name: ts.Node): ts.Declaration | undefined =>
    (checker.getShorthandAssignmentValueSymbol(name.parent) ?? checker.getSymbolAtLocation(name))?.declarations?.[0];
  const edits: Edit[] = [];
  for (const declaration of new Set(descendants(removed, ts.isIdentifier).map(declarationOf))) {
    const name = declaration?.getSourceFile() === file ? ts.getNameOfDeclaration(declaration) : undefined;
    if (!declaration || !name || isInside(declaration, removed)) continue;
    const text = name.getText();
    const isUse = (node: ts.Node): boolean =>
      ts.isIdentifier(node) && node.text === text && node !== name && declarationOf(node) === declaration;
    if (descendants(file, isUse).some((use) => !isInside(use, removed))) continue;
    if (ts.isParameterDeclaration(declaration)) {
      if (!noUnusedParameters || text.startsWith("_")) continue;
      if (new RegExp(`\\b_${text.replaceAll("$", "\\$")}\\b`).test(declaration.parent.getText())) return undefined;
      edits.push(insertion(name, name.getStart(), "_"));
    } else if (ts.isImportSpecifier(declaration)) {
      if (noUnusedLocals) edits.push(...removing(declaration.parent as ts.NamedImports, declaration));
    } else if (!ts.isObjectLiteralElement(declaration) && !ts.isTypeElement(declaration)) return undefined;
  }
  return edits;
}

/** Whether an expression names one of graphc's own functions or constants. */
export function isGraphcs(sources: Sources, name: ts.Node): boolean {
  const declaration = symbolOf(sources, name)?.declarations?.[0];
  return declaration !== undefined && sources.isGraphc(declaration);
}
