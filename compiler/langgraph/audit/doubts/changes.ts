// A change in place is a fault only where something would see that it is lost, or that it is kept.
import type { Params } from "../../../diagnostics/messages.js";
import type { Span } from "../../../graph/graph.js";
import { descendants, isAccess, isAssignment, isWrapper, ts, unwrap } from "../../../typescript/index.js";
import { callsOf, writesIn } from "../../read/model.js";
import { functionAround } from "../../read/syntax.js";
import { isLogged } from "../../read/uses.js";
import { isRead, nodeNamed, syntaxAt, type Doubt, type Scene } from "./scene.js";

/** These store a channel only in a step that writes it. The others store the whole state each time. */
const SAVES_WRITES = /\b(Postgres|Redis)Saver\b/;

export function doubtOfChange(scene: Scene, { owner, field }: Params<"state-mutation">, span: Span): Doubt {
  const at = syntaxAt(scene, span);
  if (!at || owner.kind === "reducer") return undefined;
  const target = targetOf(at);
  const from = "node" in owner ? owner.node : undefined;
  if (target && keyOf(target) === field && !isCalled(target)) {
    const isLocal = !isRead(scene, field, from) || isTidied(target);
    return isLocal && !isCounted(target) && isUsedAfter(target, field)
      ? "the function goes on to use the new value, and may want it for nothing else"
      : undefined;
  }
  if (field === "messages" && target && isCalled(target) && isPrompt(target)) return undefined;
  const isLost =
    target !== undefined &&
    !(isCalled(target) && /^(sort|reverse)$/.test(keyOf(target) ?? "")) &&
    (owner.kind === "node"
      ? isSavedByWrites(scene) && isRead(scene, field, from) && !isUsedAfter(target, undefined)
      : isRoutersOwn(scene, from, field));
  return isLost
    ? undefined
    : "later steps share the object and see the change; it is missing from streamed updates, and from a checkpointer that stores only written channels";
}

/** The member that is assigned, or the method that is called. */
function targetOf(at: ts.Node): ts.AccessExpression | undefined {
  const isUnary = ts.isPrefixUnaryExpression(at) || ts.isPostfixUnaryExpression(at);
  const part = isAssignment(at) ? at.left : isUnary ? at.operand : ts.isDeleteExpression(at) ? at.expression : at;
  const target = unwrap(part as ts.Expression);
  return isAccess(target) ? target : undefined;
}

function keyOf(access: ts.AccessExpression): string | undefined {
  if (ts.isPropertyAccessExpression(access)) return access.name.text;
  return ts.isStringLiteral(access.argumentExpression) ? access.argumentExpression.text : undefined;
}

function isCalled(target: ts.Node): boolean {
  return ts.isCallExpression(target.parent) && target.parent.expression === target;
}

/** A count or a sum is there to outlast its step. */
function isCounted({ parent }: ts.Node): boolean {
  if (!isAssignment(parent)) return !ts.isDeleteExpression(parent);
  return /^[-+]=$/.test(parent.operatorToken.getText()) || /[-+]\s*1\b/.test(parent.right.getText());
}

/** It gets a default, or a form of its own value that adds nothing to it. */
function isTidied(target: ts.Node): boolean {
  const { parent } = target;
  if (!isAssignment(parent)) return false;
  const name = target.getText();
  const value = parent.right.getText();
  const test = ts.findAncestor(parent, ts.isIfStatement)?.expression.getText();
  const isOwn = value.includes(name) && !/\.\.\.|\.concat\(|\+|\bawait\b/.test(value);
  return isOwn || /^(\?\?|\|\|)=$/.test(parent.operatorToken.getText()) || test === `!${name}`;
}

/** Whether the changed object is later handed to a call, or has `key` read. */
function isUsedAfter(target: ts.AccessExpression, key: string | undefined): boolean {
  const holder = unwrap(target.expression).getText();
  const end = ts.findAncestor(target, ts.isExpressionStatement)?.end ?? target.end;
  const isUse = (node: ts.Node): boolean => {
    const { parent } = node;
    if (isWrapper(parent) || ts.isSpreadAssignment(parent)) return !isWrapper(parent) || isUse(parent);
    if (isAccess(parent))
      return keyOf(parent) === key && !(isAssignment(parent.parent) && parent.parent.left === parent);
    return ts.isCallOrNewExpression(parent) || ts.isObjectLiteralElement(parent) || ts.isVariableDeclaration(parent);
  };
  const isHolder = (node: ts.Node): boolean =>
    node.pos >= end && (ts.isIdentifier(node) || isAccess(node)) && node.getText() === holder;
  const fn = functionAround(target);
  return fn !== undefined && descendants(fn, isHolder).some((node) => isUse(node) && !isLogged(node));
}

/** A prompt that is made in the list of messages itself stays in the history. */
function isPrompt(method: ts.AccessExpression): boolean {
  return keyOf(method) === "unshift" || /SystemMessage|["']system["']/.test(method.parent.getText());
}

function isSavedByWrites({ builder, texts }: Scene): boolean {
  const hasThreads = callsOf(builder, "compile").some(({ options }) => options.has("checkpointer"));
  return hasThreads && [...texts.values()].some((text) => SAVES_WRITES.test(text));
}

/** A router's view of a channel that its node has written is reduced apart, so a reducer that builds a value builds two. */
function isRoutersOwn(scene: Scene, from: string | undefined, name: string): boolean {
  const node = from === undefined ? undefined : nodeNamed(scene, from);
  const field = scene.graph.fields.find((one) => one.name === name);
  const isBuilt = field?.combine === "merge" || field?.combine === "concat";
  return isBuilt && node !== undefined && writesIn(node).some((write) => write.field === name && !write.guessed);
}
