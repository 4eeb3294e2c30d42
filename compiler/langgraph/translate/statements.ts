// The statements that declare nothing and still matter to copied code, such as `tools.push(search)` or `dotenv.config()`.
import path from "node:path";
import { contains, descendants, isAccess, isAssignment, methodOf, ts } from "../../typescript/index.js";
import { functionAround } from "../read/syntax.js";
import type { Copier } from "./copier.js";
import { commentsOf, importIn, isLangGraph, statementOf } from "./names.js";

function isImperative(statement: ts.Statement): boolean {
  const acts =
    ts.isExpressionStatement(statement) ||
    ts.isIfStatement(statement) ||
    ts.isIterationStatement(statement, false) ||
    ts.isTryStatement(statement) ||
    ts.isSwitchStatement(statement) ||
    ts.isBlock(statement);
  return acts && !/^(console\.|["']use |(module\.)?exports\b|super\(|this\.#?\w+ = )/.test(statement.getText());
}

/** The files and the function bodies that some sites are in, and then `more`, each once. */
function scopesAround(sites: ts.Node[], more: (ts.Node | undefined)[] = []): (ts.SourceFile | ts.Block)[] {
  const all = new Set([...sites.flatMap((site) => [site.getSourceFile(), functionAround(site)?.body]), ...more]);
  return [...all].flatMap((scope) => (scope && (ts.isSourceFile(scope) || ts.isBlock(scope)) ? scope : []));
}

/** Copies the statements that go with the declarations so far. Gives those that the spec as a whole needs. */
export function copyStatements(c: Copier): number[] {
  const { survey } = c;
  const sites = survey.buildingSites();
  const scopeOf = (root: ts.Node): ts.Node | undefined =>
    ts.isClassElement(root)
      ? (root.parent as ts.ClassDeclaration).members.find(ts.isConstructorDeclaration)?.body
      : statementOf(root).parent;
  const general: number[] = [];
  for (const scope of scopesAround(sites, [...c.copied.keys()].map(scopeOf))) {
    const file = scope.getSourceFile();
    const built = Math.max(...sites.filter((site) => site.getSourceFile() === file).map(({ end }) => end));
    for (const statement of scope.statements) {
      if (ts.isImportDeclaration(statement) && !statement.importClause) general.push(...bareImport(c, statement));
      if (!isImperative(statement)) continue;
      if (survey.touchesGraph(statement)) {
        if (statement.pos >= built || !changesCopy(c, statement)) continue;
        const problem =
          "this statement builds the graph and also changes a variable that the graph uses; copy that part";
        general.push(c.piece(statement, {}, [statement], () => c.refuse(statement, problem) ?? ""));
        continue;
      }
      const used = [...survey.closureOf(statement)].slice(1);
      const owners = used.filter((root) => !ts.isFunctionLike(root)).flatMap((root) => c.copied.get(root) ?? []);
      const isSetUp = ts.isSourceFile(scope) && (statement.pos < built || (built < 0 && used.length === 0));
      if (owners.length === 0 && !isSetUp) continue;
      const write = (): string => commentsOf(statement) + c.code(statement);
      const piece = c.piece(statement, { floats: !ts.isSourceFile(scope) }, [statement], write);
      for (const list of owners.length > 0 ? owners.map((owner) => c.pieces[owner]!.statements) : [general])
        if (!list.includes(piece)) list.push(piece);
    }
  }
  return general;
}

/** Whether a statement that builds the graph also changes a copied variable, as a loop that fills a table may. */
function changesCopy(c: Copier, statement: ts.Node): boolean {
  const changed = (node: ts.Node): ts.Node | undefined => {
    if (isAssignment(node)) return node.left;
    return /^(push|unshift|set|add)$/.test(methodOf(node)) ? (node as ts.CallExpression).expression : undefined;
  };
  const base = (node: ts.Node): ts.Node => (isAccess(node) ? base(node.expression) : node);
  return descendants(statement, (node) => changed(node) !== undefined)
    .filter((node) => functionAround(node) === functionAround(statement))
    .some((node) => c.survey.lookUp(base(changed(node)!)).declarations.some((one) => c.copied.has(one)));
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
  const sites = survey.buildingSites();
  for (const scope of scopesAround(sites)) {
    const file = scope.getSourceFile();
    for (const statement of scope.statements.filter(isImperative)) {
      const builds = sites.some((site) => contains(statement, site));
      const isCopied = c.pieces.some(
        (one) => one.position === statement.pos && one.file === path.resolve(file.fileName),
      );
      if (!builds && !isCopied && !survey.touchesGraph(statement))
        c.decide(statement, "this statement is not copied, since nothing in the graph is seen to depend on it");
    }
  }
}
