// LangChain's packages have an `interrupt` of their own, which pauses nothing in a graphc run.
import { symbolOf, ts, type Sources } from "../../typescript/index.js";

/** What makes a graph of LangGraph's own, where its `interrupt` works. */
const LANGGRAPH_HOSTS = /\b(StateGraph|createReactAgent|createAgent|entrypoint)\b/;

/** The calls of LangGraph's `interrupt` in the code that a spec names, at any remove. */
export function foreignInterrupts(sources: Sources, spec: ts.Node): ts.Node[] {
  if (!sources.files.some(({ text }) => /@langchain\/langgraph|from ["']langchain["']/.test(text))) return [];
  const calls: ts.Node[] = [];
  const reached = new Set([spec]);
  const visit = (node: ts.Node): void => {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    if (!ts.isIdentifier(node)) return node.forEachChild(visit);
    const symbol = symbolOf(sources, node);
    const declaration = symbol?.declarations?.findLast((one) => !ts.isSourceFile(one));
    if (!declaration) return;
    if (symbol!.name === "interrupt" && declaration.getSourceFile().fileName.includes("/@langchain/langgraph"))
      calls.push(node);
    else if (sources.files.includes(declaration.getSourceFile()) && !LANGGRAPH_HOSTS.test(declaration.getText()))
      reached.add(declaration);
  };
  for (const node of reached) visit(node);
  return [...new Set(calls)];
}
