// What cannot work in a tool that the SDK's own loop runs: a pause, and a stateTool.
import type { Fix } from "../../diagnostics/diagnostic.js";
import { insertion } from "../../fixes/edits/text.js";
import { finding } from "../../diagnostics/messages.js";
import { descendants, propertyType, spanOf, symbolOf, ts } from "../../typescript/index.js";
import { ALWAYS, capturedBy, typeOf } from "../../read/evaluate/index.js";
import type { Closure, Evaluator, Single, Value } from "../../read/evaluate/index.js";
import { RUN } from "../agents/index.js";
import { mentions } from "./models.js";
import type { NamedTool } from "./tools.js";

export function checkSdkTools(ev: Evaluator, tools: readonly NamedTool[], steps: number): void {
  const { findings } = ev.now;
  // The SDK leaves the call of a stateTool open, which is just what a tool node after one step needs.
  const isLeftToNode = steps === 1 && mentions(ev, /\btoolNode\(/);
  for (const { name, tool, node } of tools) {
    if (isStateTool(ev, tool) && !isLeftToNode)
      findings.push(finding("sdk-tool", spanOf(node), { stateTool: name ?? node.getText() }));
    const execute =
      tool.kind === "object" && mentions(ev, /\b(interrupt|call)\b/) ? tool.properties.get("execute") : undefined;
    for (const fn of execute ? ev.singles(execute.value, ALWAYS) : []) {
      const closures = closuresOf(fn);
      for (const call of usesOfRun(ev, closures, "call"))
        ev.now.ifCalleePauses.set(call, finding("sdk-tool", spanOf(call), { isCall: true }));
      for (const call of usesOfRun(ev, closures, "interrupt")) {
        const fix = askingFirst(ev, call, closures[0]!.node);
        findings.push({ ...finding("sdk-tool", spanOf(call), {}), ...(fix && { fixes: [fix] }) });
      }
    }
  }
}

function closuresOf(fn: Value): Closure[] {
  if (fn.kind === "native") return fn.binds ? closuresOf(fn.binds[0]!) : [];
  return fn.kind === "function" ? [fn] : fn.kind === "unknown" ? (fn.wraps ?? []) : [];
}

function isStateTool(ev: Evaluator, tool: Single): boolean {
  if (tool.kind === "object") return tool.properties.has(RUN);
  return tool.kind === "unknown" && propertyType(ev.checker, typeOf(ev, tool), RUN) !== undefined;
}

/** The calls of one function of `run` in some functions, and in those that they name. `run` may have come by any way. */
function usesOfRun(ev: Evaluator, closures: readonly Closure[], name: "interrupt" | "call"): ts.CallExpression[] {
  const { checker, sources } = ev;
  const all = new Set(closures);
  for (const closure of all)
    for (const { value } of capturedBy(closure).values())
      for (const held of ev.singles(value, ALWAYS)) if (held.kind === "function") all.add(held);
  const reached = new Set<ts.Node>([...all].map(({ node }) => node));
  const found = new Set<ts.CallExpression>();
  for (const fn of reached) {
    for (const call of descendants(fn, ts.isCallExpression) as ts.CallExpression[]) {
      const callee = checker.getTypeAtLocation(call.expression).getCallSignatures()[0]?.declaration;
      if (!callee) continue;
      if (
        sources.isGraphc(callee) &&
        ts.isGetAccessorDeclaration(callee.parent) &&
        callee.parent.name.getText() === name
      )
        found.add(call);
      else if (sources.files.includes(callee.getSourceFile())) reached.add(callee);
    }
  }
  return [...found];
}

/** A question that needs nothing of the tool's call can be asked before the model is. It is then always asked. */
function askingFirst(ev: Evaluator, call: ts.CallExpression, tool: ts.Node): Fix | undefined {
  const statement = ts.findAncestor(tool, (at) => ts.isStatement(at) && ts.isBlock(at.parent));
  const home = ts.findAncestor(tool.parent, ts.isFunctionLike);
  if (!statement || ts.findAncestor(statement.parent, ts.isFunctionLike) !== home) return undefined;
  if (ts.findAncestor(call, ts.isFunctionLike) !== tool) return undefined;
  const file = call.getSourceFile();
  const isTooLate = (node: ts.Node): boolean => {
    if (ts.isAwaitExpression(node) || node.kind === ts.SyntaxKind.ThisKeyword) return true;
    const declaration = ts.isIdentifier(node) ? symbolOf(ev, node)?.valueDeclaration : undefined;
    if (declaration?.getSourceFile() !== file || (declaration.pos >= call.pos && declaration.end <= call.end))
      return false;
    return declaration.pos >= statement.pos && declaration.end <= home!.end;
  };
  if (descendants(call, isTooLate).length > 0) return undefined;
  let name = "answer";
  for (let count = 2; new RegExp(`\\b${name}\\b`).test(file.text); count++) name = `answer${count}`;
  const before = file.text.slice(statement.pos, statement.getStart());
  const gap = /\r?\n[ \t]*$/.exec(before)?.[0] ?? " ";
  const asking = insertion(file, statement.getStart(), `const ${name} = ${call.getText()};${gap}`);
  return { title: "Ask before the model is called", safe: false, edits: [asking, { ...spanOf(call), text: name }] };
}
