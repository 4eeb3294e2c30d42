// Writes that do nothing, where nothing may be what they are for.
import path from "node:path";
import type { Params } from "../../../diagnostics/messages.js";
import type { Span } from "../../../graph/graph.js";
import { descendants, ts, unwrap } from "../../../typescript/index.js";
import type { Lack } from "../../read/payloads.js";
import { writesIn } from "../../read/model.js";
import { callersOf, functionAround, nameOfFunction } from "../../read/syntax.js";
import { gathersBeside } from "./empty.js";
import { actionsOf, inputsOf, nodeNamed, syntaxAt, type Doubt, type Scene } from "./scene.js";
import { isWhereEmpty } from "./where-empty.js";

export function doubtOfEmptyWrite(
  scene: Scene,
  { node: name, field, trims }: Params<"no-op-write">,
  span: Span,
): Doubt {
  const node = nodeNamed(scene, name)!;
  const own = (node.written ?? []).filter((write) => write.field === field);
  const at = syntaxAt(scene, span);
  if (trims || !at || own.some(({ isSaidToClear }) => isSaidToClear) || /clear|reset|wipe/i.test(name))
    return undefined;
  const value = ts.isPropertyAssignment(at) ? unwrap(at.initializer) : at;
  const isCollected = ts.isIdentifier(value) && (ts.isShorthandPropertyAssignment(at.parent) || value !== at);
  const statement = ts.findAncestor(at, ts.isReturnStatement);
  const isStub =
    statement && /\b(TODO|placeholder|stub)\b/i.test(at.getSourceFile().text.slice(statement.pos, statement.end));
  const mayAdd =
    writesIn(node).some((write) => write.field === field && write.guessed) || gathersBeside(scene, name, field);
  return isWhereEmpty(scene, at, field) || isCollected || isStub || mayAdd || own.every(({ form }) => form === "object")
    ? "it may only be meant to add nothing"
    : undefined;
}

export function doubtOfKey(scene: Scene, { field, by }: Params<"unknown-field">, span: Span): Doubt {
  const at = syntaxAt(scene, span);
  const isShort = at !== undefined && [at, at.parent].some(ts.isShorthandPropertyAssignment);
  const fn = isShort ? functionAround(at) : undefined;
  if (fn && actionsOf(scene).includes(fn) && fn.parameters[0]?.name.getText() === field)
    return "its value is the state itself, so the node may be meant to change nothing";
  const entry = at && [at, at.parent].find(ts.isPropertyAssignment);
  if (entry?.initializer.getText() === "undefined") return "its value is `undefined`, so nothing is lost";
  if (at && servesOthers(scene, functionAround(at))) return "the function has other callers, which may want the key";
  const isOfPayload = "node" in by && scene.graph.sends!.some(({ node, keys }) => node === by.node && keys?.has(field));
  return isOfPayload ? "it is a key of the node's payload, which may be wanted only within the task" : undefined;
}

/** Whether code that belongs to no node, and is no test, keeps the result of a function. */
function servesOthers(scene: Scene, fn: ts.Node | undefined): boolean {
  const ofNodes = (call: ts.Node): boolean => {
    const home = functionAround(call);
    const name = home && nameOfFunction(home);
    const named = new RegExp(String.raw`\b${name?.replace(/\W/g, ".")}\b`);
    return actionsOf(scene).some(
      (action) =>
        ts.findAncestor(call, (one) => one === action) || (name && scene.ev.modelCalls.tracer.mentions(action, named)),
    );
  };
  return callersOf(scene.ev, fn).some((call) => {
    const holder = ts.isAwaitExpression(call.parent) ? call.parent.parent : call.parent;
    return (
      ts.isVariableDeclaration(holder) &&
      !/\b(tests?|spec)\b/.test(path.basename(call.getSourceFile().fileName)) &&
      !ofNodes(call)
    );
  });
}

/** A number that the graph works on, where it is no count from nothing, is an input like any other. */
export function doubtOfUnset(scene: Scene, d: { field: string; isInput?: boolean }): Doubt {
  if (!d.isInput) return undefined;
  if (inputsOf(scene, d.field).length > 0) return "a caller is seen to give it";
  const moves = scene.graph.nodes
    .flatMap(writesIn)
    .flatMap(({ field, transfers }) => (field === d.field ? transfers : []))
    .flatMap((transfer) => (transfer.kind === "move" ? transfer : []));
  return moves.some(({ scale, max }) => scale !== 1 || max < 0) &&
    !moves.some(({ scale, max }) => scale === 1 && max === 1)
    ? "it is counted down or multiplied, so each caller may be meant to give it"
    : undefined;
}

export function doubtOfPayload({ throws, meant, isChannel, isPassedOn }: Lack): Doubt {
  return !throws && meant === undefined && !isChannel && isPassedOn
    ? "it is no channel and is only passed on, so it may be an option"
    : undefined;
}

/** A `catch` may rethrow the pause by way of a helper. */
export function doubtOfCatch(scene: Scene, { node }: Params<"caught-interrupt">, span: Span): Doubt {
  const at = syntaxAt(scene, span);
  const around = ts.findAncestor(at, ts.isTryStatement);
  const code = around && at && functionAround(around) === functionAround(at) ? [around] : actionsOf(scene, node);
  const rethrows = (clause: ts.Node): boolean => {
    const error = (clause as ts.CatchClause).variableDeclaration?.name.getText();
    return descendants(clause, ts.isCallExpression).some((call) => {
      const { expression, arguments: args } = call as ts.CallExpression;
      return (
        args.some((arg) => unwrap(arg).getText() === error) &&
        (/throw/i.test(expression.getText()) ||
          [/\bthrow\b/, /Interrupt|BubbleUp/].every((text) => scene.ev.modelCalls.tracer.mentions(expression, text)))
      );
    });
  };
  const clauses = code.flatMap((one) => descendants(one, ts.isCatchClause));
  return clauses.some(rethrows) ? "the catch hands the error to a function that may throw it again" : undefined;
}
