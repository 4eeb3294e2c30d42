// Labels that no run may ever return, and nodes that are left out of a run on purpose.
import type { Params } from "../../../diagnostics/messages.js";
import { meansEnd, nearest } from "../../../diagnostics/words.js";
import { END, type Span } from "../../../graph/graph.js";
import { descendants, hasBody, isAccess, literalsOf, symbolOf, ts, unwrap } from "../../../typescript/index.js";
import type { Value } from "../../../read/evaluate/values.js";
import { callsOf } from "../../read/model.js";
import { actionsOf, nodeNamed, routersOf, syntaxAt, type Doubt, type Scene } from "./scene.js";

/** `known` are the labels that would do. One that is spelt almost like them is a slip wherever it stands. */
export function doubtOfLabel(scene: Scene, label: string, known: readonly string[], span: Span, from?: string): Doubt {
  if (label !== END && meansEnd(label)) return from === undefined ? doubtOfEnd(scene, label) : undefined;
  if (nearest(label, known) !== undefined) return undefined;
  if (isAfterAllCases(scene, syntaxAt(scene, span)))
    return "it is the `default` of a switch that has a case for each value of its type";
  const code = from === undefined ? [...actionsOf(scene), ...routersOf(scene)] : routersOf(scene, from);
  const isOnlyListed =
    label !== END &&
    !nodeNamed(scene, label) &&
    code.some((fn) => looksUp(scene, fn, label)) &&
    !code.some((fn) => names(scene, fn, label));
  return isOnlyListed
    ? "it comes from a table of names by a key that only a run can tell, and that key may never come"
    : undefined;
}

/** A name that is no node ends its branch, unless the builder is given it, which refuses it. */
export function doubtOfEnd({ builder }: Scene, label: string): Doubt {
  const given = builder.calls.flatMap((call) => {
    if (call.kind === "edge") return [...call.from, call.to];
    if (call.kind === "router") return [call.from, ...(call.paths ?? []).map(({ to }) => to)];
    return call.kind === "node" ? call.ends : [];
  });
  return meansEnd(label) && !given.some(({ text }) => text === label)
    ? "LangGraph ends a branch at any name that it does not know, so this works as END does"
    : undefined;
}

function isAfterAllCases({ graph, ev: { checker } }: Scene, at: ts.Node | undefined): boolean {
  const clause = ts.findAncestor(
    at,
    (node) => ts.isDefaultClause(node) || ts.isCaseClause(node) || ts.isFunctionLike(node),
  );
  const choice = clause && ts.isDefaultClause(clause) ? ts.findAncestor(clause, ts.isSwitchStatement) : undefined;
  if (!choice) return false;
  const subject = unwrap(choice.expression);
  const name = (ts.isPropertyAccessExpression(subject) ? subject.name : subject).getText();
  const values =
    literalsOf(checker, checker.getTypeAtLocation(subject)) ??
    graph.fields.find((field) => field.name === name)?.literals;
  const cases = choice.caseBlock.clauses.flatMap((one) =>
    ts.isCaseClause(one) ? [checker.literalOf(checker.getTypeAtLocation(one.expression))?.value] : [],
  );
  return values !== undefined && values.length > 0 && values.every((value) => cases.includes(value));
}

/** Whether a function indexes a table that holds a label, and that is also used by the names of its entries. */
function looksUp({ ev, texts }: Scene, fn: ts.Node, label: string): boolean {
  return descendants(fn, ts.isElementAccessExpression).some((node) => {
    const { expression, argumentExpression } = node as ts.ElementAccessExpression;
    const table = ts.isStringLiteral(argumentExpression)
      ? undefined
      : symbolOf(ev, unwrap(expression))?.valueDeclaration;
    if (!table || !descendants(table, (one) => ts.isStringLiteral(one) && one.text === label).length) return false;
    const member = `${unwrap(expression).getText()}.`;
    return [fn.getSourceFile().text, ...texts.values()].some((text) => text.includes(member));
  });
}

/** Whether a function has a label as a literal, or by the name of a constant. */
function names({ ev }: Scene, fn: ts.Node, label: string): boolean {
  const isLiteral = (node: ts.Node | undefined): boolean => !!node && ts.isStringLiteral(node) && node.text === label;
  const isIt = (node: ts.Node): boolean =>
    isLiteral(node) || ((ts.isIdentifier(node) || isAccess(node)) && isLiteral(initializerOf({ ev }, node)));
  return descendants(fn, isIt).length > 0;
}

function initializerOf({ ev }: Pick<Scene, "ev">, name: ts.Node): ts.Node | undefined {
  const declaration = symbolOf(ev, name)?.valueDeclaration;
  const hasOne =
    declaration &&
    (ts.isVariableDeclaration(declaration) || ts.isPropertyAssignment(declaration) || ts.isEnumMember(declaration));
  return hasOne && declaration.initializer ? unwrap(declaration.initializer) : undefined;
}

export function doubtOfUnreachable(
  scene: Scene,
  { node, namedBy }: Pick<Params<"unreachable-node">, "node" | "namedBy">,
): Doubt {
  const quoted = `["'\`]${node.replace(/\W/g, ".")}["'\`]`;
  const fromOutside = new RegExp(
    String.raw`\.(invoke|stream\w*)\(\s*new Command\(\{[^;]{0,300}\bgoto:\s*${quoted}|\.updateState\([^;]{0,500},\s*${quoted},?\s*\)|\basNode:\s*${quoted}`,
  );
  if ([...scene.texts.values()].some((text) => fromOutside.test(text)))
    return "a caller names it, in a `Command` or in `updateState`";
  const isSwitch = (name: ts.Node): boolean => {
    const value = ts.isIdentifier(name) ? initializerOf(scene, name) : undefined;
    return value !== undefined && /^(true|false)$/.test(value.getText()) && !ts.findAncestor(value, ts.isFunctionLike);
  };
  const label = scene.graph
    .leaving!.flatMap(({ edge }) => edge.table)
    .find(({ route }) => route.targets[0]?.node === node)?.label;
  const isOff = (fn: ts.Node): boolean => names(scene, fn, label ?? node) && descendants(fn, isSwitch).length > 0;
  if (routersOf(scene, namedBy).some(isOff)) return "the way to it is switched off by a constant";
  const naming = callsOf(scene.builder, "router").filter(({ paths }) => paths?.some(({ to }) => to.text === node));
  return naming.length > 0 && naming.every(({ router }) => hasOneAnswer(scene, router.value))
    ? "its router has one fixed answer, which may be meant to switch it off"
    : undefined;
}

/** Whether a router gives a constant and tests nothing first. One that tests, and gives the same either way, has a slip. */
function hasOneAnswer(scene: Scene, router: Value): boolean {
  if (router.kind !== "function" || !hasBody(router.node)) return false;
  const { body } = router.node;
  const isPlain = (one: ts.Node): boolean => ts.isExpressionStatement(one) || ts.isVariableStatement(one);
  const exit = ts.isBlock(body) ? body.statements.find((one) => !isPlain(one)) : body;
  const result = exit && ts.isReturnStatement(exit) ? exit.expression : ts.isBlock(body) ? undefined : body;
  if (!result) return false;
  const answer = unwrap(result);
  return answer.getText() === "END" || ts.isStringLiteralLikeNode(initializerOf(scene, answer) ?? answer);
}
