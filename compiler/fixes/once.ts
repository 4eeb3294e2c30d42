// Keeps what a question shows in `run.once`, so that a replay asks the same.
import { LIBRARIES } from "../integrations/index.js";
import type { Edit } from "../graph/span.js";
import { unsaveablePart } from "../read/spec/saveable.js";
import { descendants, isAccess, isAssignment, isWrapper, methodOf, symbolOf, ts } from "../typescript/index.js";
import type { Sources, Type } from "../typescript/index.js";
import { keyOf } from "./edits/lists.js";
import { isHandedOver, runAt } from "./edits/run.js";
import { freeName, insertion, isInside, nodeAt, stringLiteral, wrapping } from "./edits/text.js";
import { choice, type Fixer, type Setting } from "./fixer.js";

export const keepOnce: Fixer<"unstable-question"> = (found, setting) => {
  const { sources } = setting;
  const calls = (found.params.shown ?? []).map((span) => nodeAt(sources, span));
  const parts = [...new Set(calls.map((call) => call && keptPart(setting, call)))];
  if (parts.length === 0 || !parts.every((part) => part !== undefined)) return [];
  const outermost = parts.filter((part) => !parts.some((other) => other !== part && isInside(part, other)));
  const fn = ts.findAncestor(outermost[0], ts.isFunctionLike);
  // A key stands for one result in a visit, so the code must run at most once in one.
  const runsOnce = (part: ts.Node): boolean =>
    ts.findAncestor(part, (at) => ts.isFunctionLike(at) || ts.isIterationStatement(at, false)) === fn;
  if (!fn || !outermost.every(runsOnce) || !isHandedOver(sources, fn)) return [];
  if (!outermost.every((part) => canMove(sources, part))) return [];
  const runs = outermost.map((part) => runAt(sources, part));
  if (!runs.every((run) => run !== undefined)) return [];

  const keys = new Set<string>();
  const isTaken = (key: string): boolean =>
    keys.has(key) || sources.files.some(({ text }) => ['"', "'", "`"].some((mark) => text.includes(mark + key + mark)));
  const edits = outermost.flatMap((part) => {
    const key = freeName(nameFor(part), isTaken);
    keys.add(key);
    return keeping(part, `${runs[0]!.name}.once(${stringLiteral(key, part)}, `);
  });
  return choice("Keep the first result with run.once", madeAsync(fn), runs[0]!.edits, edits);
};

/** The call, or else the least around it whose value a checkpoint can hold, such as the `text` of a model's result. */
function keptPart({ sources, graph }: Setting, call: ts.Node): ts.Expression | undefined {
  const { checker } = sources;
  const library = LIBRARIES.find(({ integration }) => integration === graph?.integration);
  // What a package declares as an interface may be an instance of a class, as the AI SDK's results are.
  const isOfPackage = (one: ts.Node): boolean =>
    ts.isInterfaceDeclaration(one) && one.getSourceFile().isDeclarationFile && !sources.isLibrary(one);
  const canKeep = (type: Type): boolean =>
    !unsaveablePart(sources, type, library) &&
    !checker.membersOf(type).some(({ symbol }) => symbol?.declarations?.some(isOfPackage));
  for (let part = call; ts.isExpression(part); part = part.parent) {
    const { parent } = part;
    const type = checker.getTypeAtLocation(part);
    const result = checker.getAwaitedType(type);
    if (result !== type && !ts.isAwaitExpression(parent)) return undefined;
    if (result && canKeep(result)) return part;
    const taken = namesTakenFrom(part);
    if (taken) return taken.every((name) => canKeep(checker.getTypeAtLocation(name))) ? part : undefined;
    const isPartOf =
      ts.isAwaitExpression(parent) || isWrapper(parent) || isAccess(parent) || ts.isCallExpression(parent);
    if (!isPartOf || parent.expression !== part) return undefined;
  }
  return undefined;
}

/** The names in `const { text } = await …`. */
function namesTakenFrom(part: ts.Node): ts.Identifier[] | undefined {
  const { parent } = part;
  if (!ts.isAwaitExpression(part) || !ts.isVariableDeclaration(parent) || !ts.isObjectBindingPattern(parent.name))
    return undefined;
  const names = parent.name.elements.map(({ name, propertyName, initializer, dotDotDotToken }) =>
    name && ts.isIdentifier(name) && !propertyName && !initializer && !dotDotDotToken ? name : undefined,
  );
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** Whether code means the same inside a function of its own, where TypeScript forgets what tests have shown. */
function canMove(sources: Sources, part: ts.Node): boolean {
  const { checker } = sources;
  const isNarrowed = (node: ts.Node): boolean => {
    const isName = ts.isIdentifier(node) && !(ts.isPropertyAccessExpression(node.parent) && node.parent.name === node);
    const symbol = isName || ts.isPropertyAccessExpression(node) ? symbolOf(sources, node) : undefined;
    const declaration = symbol?.valueDeclaration;
    if (!declaration || (isName && declaration.getSourceFile().isDeclarationFile)) return false;
    if (isName && ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) return false;
    if (isName && ts.isVariableDeclaration(declaration) && !declaration.initializer) return true;
    const declared = checker.getTypeOfSymbol(symbol);
    const isWide = declared.isUnion() || checker.typeToString(declared) === "unknown";
    return isWide && !checker.isTypeAssignableTo(declared, checker.getTypeAtLocation(node));
  };
  const isBound = (node: ts.Node): boolean =>
    isAssignment(node) || /^(interrupt|once|call)$/.test(methodOf(node)) || isNarrowed(node);
  return descendants(part, isBound).length === 0;
}

function nameFor(part: ts.Node): string {
  const holder = ts.findAncestor(part.parent, (at) => !ts.isAwaitExpression(at) && !isWrapper(at))!;
  if (ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name)) return holder.name.text;
  return (
    (ts.isPropertyAssignment(holder) && keyOf(holder)) || methodOf(part) || namesTakenFrom(part)?.[0]?.text || "result"
  );
}

function keeping(part: ts.Expression, opening: string): Edit[] {
  const { parent } = part;
  const waits = descendants(part, ts.isAwaitExpression).length > 0;
  const call = `${opening}${waits ? "async " : ""}() => `;
  const names = namesTakenFrom(part)?.map(({ text }) => text);
  if (names) {
    const pattern = `{ ${names.join(", ")} }`;
    return wrapping(part, `await ${call}{ const ${pattern} = `, `; return ${pattern}; })`);
  }
  if (ts.isAwaitExpression(parent)) return wrapping(part, call, ")");
  const isOperand =
    ((isAccess(parent) || ts.isCallOrNewExpression(parent)) && parent.expression === part) ||
    ts.isNonNullExpression(parent) ||
    (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.AsteriskAsteriskToken);
  return isOperand ? wrapping(part, `(await ${call}`, "))") : wrapping(part, `await ${call}`, ")");
}

function madeAsync(fn: ts.SignatureDeclaration): Edit[] | undefined {
  if (ts.getCombinedModifierFlags(fn) & ts.ModifierFlags.Async) return [];
  if (fn.type) return undefined;
  const keyword = fn.getChildren().find(({ kind }) => kind === ts.SyntaxKind.FunctionKeyword);
  return [insertion(fn, (keyword ?? fn).getStart(), "async ")];
}
