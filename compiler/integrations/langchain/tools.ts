import { isVague, propertyType, symbolOf, ts, typeOfSchema, type Type } from "../../typescript/index.js";
import { typeOf, uncounted, type Evaluator, type Option, type Single, type Value } from "../../read/evaluate/index.js";
import { DEFINITION, type ToolFacts } from "../agents/index.js";

/** A Runnable, which a tool is too, is known by its type alone. */
export function hasRunnableMark({ checker }: Evaluator, type: Type | undefined): boolean {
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

export function followTool(ev: Evaluator, tool: Single, made: ts.Node): void {
  const { modelCalls } = ev;
  const site = ("node" in tool && tool.node) || made;
  if (modelCalls.reach.isInValue(tool))
    modelCalls.add({ ...uncounted("tool", made), unmetered: modelCalls.unmeteredBehind(tool, site) }, site);
  else if (tool.kind !== "unknown" || !tool.perUse || tool.perUse.assumes)
    ev.now.effects.add({ kind: "foreign" }, site);
}

const HIDDEN: ToolFacts = { name: undefined, args: undefined };

export function factsOf(ev: Evaluator, tools: Value): ToolFacts[] {
  return ev.singles(tools).flatMap((single) => {
    if (single.kind !== "list") return factsOfTool(ev, single);
    return [...single.items.flatMap(({ value }) => factsOf(ev, value)), ...(single.unstable ? [HIDDEN] : [])];
  });
}

/** A stateTool is known by its definition, and any other by its type. */
function factsOfTool(ev: Evaluator, tool: Single): ToolFacts {
  const definition = tool.kind === "object" ? tool.properties.get(DEFINITION)?.value : undefined;
  if (definition?.kind === "object") {
    const [name, schema] = ["name", "schema"].map((key) => definition.properties.get(key));
    return {
      name: name?.value.kind === "constant" ? String(name.value.value) : undefined,
      args: typeOfSchema(ev.checker, schema?.type(), "input"),
    };
  }
  const type = tool.kind === "unknown" ? typeOf(ev, tool) : undefined;
  const named = propertyType(ev.checker, type, "name");
  const name = named && ev.checker.literalOf(named)?.value;
  return typeof name === "string"
    ? { name, args: typeOfSchema(ev.checker, propertyType(ev.checker, type, "schema"), "input") }
    : HIDDEN;
}
