import { isVague, propertyType, symbolOf, ts, type Type } from "../../typescript/index.js";
import type { Evaluator, Option, Value } from "../../read/evaluate/index.js";

/** A Runnable, which a tool is too, is known by its type alone. */
export function isRunnable({ checker }: Evaluator, type: Type | undefined): boolean {
  return propertyType(checker, type, "lc_id") !== undefined;
}

/** Whether some tool may have `returnDirect`. None does if each is made in plain sight, and the spec never says the word. */
export function mayReturnDirect(ev: Evaluator, list: Value): boolean {
  const isPlain = ([, tool]: Option): boolean => {
    if (tool.kind === "list")
      return !tool.unstable && tool.items.every(({ value }) => ev.options(value).every(isPlain));
    if (tool.kind !== "object" && tool.kind !== "unknown") return false;
    if (!ts.isCallExpression(tool.node) || !tool.node.arguments[1]) return false;
    const maker = symbolOf(ev, tool.node.expression);
    const isCore =
      maker?.name === "tool" && /\/@langchain\/core\//.test(maker.valueDeclaration!.getSourceFile().fileName);
    const settings = ev.checker.getTypeAtLocation(tool.node.arguments[1]);
    return (isCore || maker?.name === "stateTool") && !isVague(settings) && !settings.getProperty("returnDirect");
  };
  return ev.sources.files.some(({ text }) => text.includes("returnDirect")) || !ev.options(list).every(isPlain);
}
