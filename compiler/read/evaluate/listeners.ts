// The listeners of an emitter. They are found by syntax, since any code may add one, at any time.
import { descendants, symbolOf, ts, unwrap } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import type { Single } from "./values.js";

export const EMITS = /^(emit|dispatchEvent)$/;
const LISTENS = /^(on|once|add(Event)?Listener|prepend(Once)?Listener)$/;

type MethodCall = ts.CallExpression & { expression: ts.PropertyAccessExpression };

function addsListener(node: ts.Node): node is MethodCall {
  return (
    ts.isCallExpression(node) &&
    ts.isPropertyAccessExpression(node.expression) &&
    LISTENS.test(node.expression.name.text)
  );
}

const additions = new WeakMap<ts.SourceFile, MethodCall[]>();

function additionsIn(file: ts.SourceFile): MethodCall[] {
  if (!additions.has(file)) additions.set(file, descendants(file, addsListener) as MethodCall[]);
  return additions.get(file)!;
}

/** A listener of the emitter at `site` that can call a model. */
export function askingListener(ev: Evaluator, emitter: Single, site: ts.Node): ts.Node | undefined {
  const { sources, modelCalls } = ev;
  const named =
    ts.isCallExpression(site) && ts.isPropertyAccessExpression(site.expression) ? [site.expression.expression] : [];
  const own = new Set(
    [...named, ...("node" in emitter && emitter.node ? [emitter.node] : [])].flatMap((node) => originsOf(ev, node)),
  );
  return sources.files
    .flatMap(additionsIn)
    .filter((call) => originsOf(ev, call).some((origin) => own.has(origin)))
    .flatMap((call) => call.arguments.slice(1))
    .find(modelCalls.reach.holdsCaller);
}

/** The variables that an emitter has come through, and the expression that has made it. */
function originsOf(ev: Evaluator, expression: ts.Node, seen: readonly ts.Node[] = []): ts.Node[] {
  const node = unwrap(expression as ts.Expression);
  // A method that adds a listener returns its emitter.
  if (addsListener(node)) return originsOf(ev, node.expression.expression, seen);
  if (node.kind === ts.SyntaxKind.ThisKeyword) return [ts.findAncestor(node, ts.isClassLikeDeclaration) ?? node];
  if (ts.isNewExpression(node)) {
    const type = symbolOf(ev, node.expression)?.valueDeclaration;
    return type && !type.getSourceFile().isDeclarationFile ? [node, type] : [node];
  }
  const isName = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
  const declaration = isName ? symbolOf(ev, node)?.valueDeclaration : undefined;
  if (!declaration || seen.includes(declaration)) return [node];
  const { initializer } = declaration as ts.VariableDeclaration;
  return [declaration, ...(initializer ? originsOf(ev, initializer, [...seen, declaration]) : [])];
}
