// The statements that declare nothing and still matter to copied code, such as `tools.push(search)` or `dotenv.config()`.
import path from "node:path";
import { ts } from "ts-morph";
import { descendants, functionAround } from "../langgraph/syntax.js";
import type { Copier } from "./copier.js";
import { commentsOf, importIn, isLangGraph, rootOf, statementOf } from "./names.js";

function isEffect(statement: ts.Statement): boolean {
  const acts =
    ts.isExpressionStatement(statement) ||
    ts.isIfStatement(statement) ||
    ts.isIterationStatement(statement, false) ||
    ts.isTryStatement(statement) ||
    ts.isSwitchStatement(statement) ||
    ts.isBlock(statement);
  return acts && !/^(console\.|["']use |(module\.)?exports\b|super\(|this\.#?\w+ = )/.test(statement.getText());
}

/** Copies the statements that go with the declarations so far. Gives those that the spec as a whole needs. */
export function copyEffects(c: Copier): number[] {
  const { survey } = c;
  const sites = survey.builders.flatMap(({ site, calls }) => [site, ...calls.map((call) => call.site)]);
  const scopeOf = (root: ts.Node): ts.Node | undefined =>
    ts.isClassElement(root)
      ? (root.parent as ts.ClassDeclaration).members.find(ts.isConstructorDeclaration)?.body
      : statementOf(root).parent;
  const around = sites.flatMap((site) => [site.getSourceFile(), functionAround(site)?.body]);
  const general: number[] = [];
  for (const scope of new Set([...around, ...[...c.copied.keys()].map(scopeOf)])) {
    if (!scope || (!ts.isSourceFile(scope) && !ts.isBlock(scope))) continue;
    const file = scope.getSourceFile();
    const built = Math.max(...sites.filter((site) => site.getSourceFile() === file).map(({ end }) => end));
    for (const statement of scope.statements) {
      if (ts.isImportDeclaration(statement) && !statement.importClause) general.push(...bareImport(c, statement));
      if (!isEffect(statement) || survey.touchesGraph(statement)) continue;
      const used = usedIn(c, statement);
      const owners = used.filter((root) => !ts.isFunctionLike(root)).flatMap((root) => c.copied.get(root) ?? []);
      const isSetUp = ts.isSourceFile(scope) && (used.length === 0 ? built < 0 || statement.pos < built : statement.pos < built);
      if (owners.length === 0 && !isSetUp) continue;
      const piece = c.piece(statement, { floats: !ts.isSourceFile(scope) }, [statement], () => {
        return commentsOf(statement) + c.code(statement);
      });
      for (const list of owners.length > 0 ? owners.map((owner) => c.pieces[owner]!.effects) : [general])
        if (!list.includes(piece)) list.push(piece);
    }
  }
  return general;
}

function usedIn({ survey }: Copier, statement: ts.Node): ts.Node[] {
  const members = descendants(statement, ts.isPropertyAccessExpression) as ts.PropertyAccessExpression[];
  return [
    ...[...survey.closureOf(statement)].slice(1),
    ...members
      .filter(({ expression }) => expression.kind === ts.SyntaxKind.ThisKeyword)
      .flatMap(({ name }) => survey.checker.getSymbolAtLocation(name)?.declarations?.map(rootOf) ?? []),
  ];
}

function bareImport(c: Copier, statement: ts.ImportDeclaration): number[] {
  const { text } = statement.moduleSpecifier as ts.StringLiteral;
  if (isLangGraph(text)) return [];
  const file = statement.getSourceFile();
  const about = { file: path.resolve(file.fileName), floats: false };
  return [c.piece(statement, about, [], () => c.use("", importIn(file, text, "")))];
}

/** Lists the statements beside the builder's calls that have no part in the spec. */
export function noteLeftBehind(c: Copier): void {
  const { survey } = c;
  const sites = survey.builders.flatMap(({ site, calls }) => [site, ...calls.map((call) => call.site)]);
  for (const scope of new Set(sites.flatMap((site) => [site.getSourceFile(), functionAround(site)?.body]))) {
    if (!scope || (!ts.isSourceFile(scope) && !ts.isBlock(scope))) continue;
    for (const statement of scope.statements.filter(isEffect)) {
      const builds = sites.some((site) => site.getSourceFile() === scope.getSourceFile() && statement.pos <= site.pos && site.end <= statement.end);
      const isCopied = c.pieces.some(({ file, position }) => position === statement.pos && file === path.resolve(scope.getSourceFile().fileName));
      if (!builds && !isCopied && !survey.touchesGraph(statement))
        c.note("decide", statement, "this statement is not copied, since nothing in the graph is seen to depend on it");
    }
  }
}
