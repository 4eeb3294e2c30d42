// Turns LangGraph's `interrupt` into `run.interrupt`.
import { ts } from "../typescript/index.js";
import { forUnused } from "./edits/imports.js";
import { isHandedOver, runAt } from "./edits/run.js";
import { deletion, nodeAt, replacement } from "./edits/text.js";
import { choice, type Fixer } from "./fixer.js";

export const interruptRun: Fixer<"foreign-interrupt"> = (found, { sources }) => {
  const callee = nodeAt(sources, found);
  const call = callee?.parent;
  if (!call || !ts.isCallExpression(call) || call.expression !== callee || call.arguments.length !== 1) return [];
  const [question, answer] = call.typeArguments ?? [];
  // LangGraph's answer is `any` unless it is given a type, and graphc's is `unknown`.
  const { parent } = call;
  const isTyped =
    ts.isExpressionStatement(parent) || ts.isAsExpression(parent) || (ts.isVariableDeclaration(parent) && parent.type);
  if (question ? !answer : !isTyped) return [];
  const fn = ts.findAncestor(call, ts.isFunctionLike);
  const isRouter = ts.findAncestor(
    fn,
    (at) => ts.isPropertyAssignment(at) && /^(edges|start|onError)$/.test(at.name.getText()),
  );
  const run = fn && !isRouter && isHandedOver(sources, fn) ? runAt(sources, call) : undefined;
  if (!run) return [];
  return choice(
    "Ask with run.interrupt",
    forUnused(sources, call.expression),
    run.edits,
    [replacement(call.expression, `${run.name}.interrupt`)],
    question && answer ? [deletion(call, question.getStart(), answer.getStart())] : [],
    question ? forUnused(sources, question) : [],
  );
};
