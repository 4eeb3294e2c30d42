// The SDK's tools, which come as a record.
import { propertyType, ts, typeOfSchema, type Type } from "../../typescript/index.js";
import {
  ALWAYS,
  declarationOf,
  isLeftOut,
  NEVER,
  objectOf,
  one,
  typeOf,
  UNDEFINED,
} from "../../read/evaluate/index.js";
import type { Evaluator, ObjectValue, Single, Unknown, Value } from "../../read/evaluate/index.js";
import { DEFINITION, RUN, type ToolFacts } from "../agents/index.js";
import { mentions } from "./models.js";

export interface NamedTool {
  /** Absent where it stands for any number of tools that are out of sight. */
  name: string | undefined;
  tool: Single;
  /** Where it is put into the record. */
  node: ts.Node;
}

export function isTool({ checker }: Evaluator, type: Type | undefined): boolean {
  return propertyType(checker, type, "inputSchema") !== undefined;
}

export function toolsIn(ev: Evaluator, records: readonly Single[]): NamedTool[] {
  return records.flatMap((record) =>
    record.kind === "object" ? ofObject(ev, record) : record.kind === "unknown" ? ofType(ev, record) : [],
  );
}

/** A stateTool is there twice: as itself, and as a plain tool for what else its definition has, such as `needsApproval`. */
export function listOf(ev: Evaluator, tools: Value, site: ts.Node): Value {
  const all = toolsIn(ev, ev.singles(tools)).flatMap(({ tool }) =>
    tool.kind === "object" && tool.properties.has(RUN) ? [tool, without(tool, [RUN])] : tool,
  );
  return ev.list(site, all.map(one));
}

/** Tools as a model is only told of them. */
export function withoutExecute(ev: Evaluator, tools: Value, site: ts.Node): Value {
  const unused = [RUN, DEFINITION, "execute", "needsApproval", "onInputAvailable", "toModelOutput"];
  const known = toolsIn(ev, ev.singles(tools)).flatMap(({ name, tool }) =>
    name !== undefined && tool.kind === "object" ? [[name, offered(without(tool, unused))] as const] : [],
  );
  return objectOf(ev, site, Object.fromEntries(known));
}

/** It has no `execute`, whatever other keys are out of sight. */
function offered(tool: ObjectValue): ObjectValue {
  const execute = { value: UNDEFINED, node: tool.node, born: tool.born, type: () => undefined };
  return { ...tool, properties: new Map(tool.properties).set("execute", execute) };
}

function without(tool: ObjectValue, keys: readonly string[]): ObjectValue {
  return { ...tool, properties: new Map([...tool.properties].filter(([key]) => !keys.includes(key))) };
}

/** None has `returnDirect` if each is made in plain sight or by a provider, and the spec never says the word. */
export function mayReturnDirect(ev: Evaluator, list: Value): boolean {
  const isHidden = (tool: Single): boolean =>
    tool.kind !== "object" && !isFromProvider(ev, tool, tool.kind === "unknown" ? typeOf(ev, tool) : undefined);
  const tools = list.kind === "list" ? list.items.flatMap(({ value }) => ev.singles(value)) : [];
  const hasHiddenKeys = (tool: Single): boolean =>
    tool.kind === "object" &&
    (tool.properties.has(DEFINITION)
      ? ev.singles(tool.properties.get(DEFINITION)!.value, ALWAYS).some((own) => isHidden(own) || hasHiddenKeys(own))
      : tool.open !== NEVER);
  return mentions(ev, /\breturnDirect\b/) || tools.some((tool) => isHidden(tool) || hasHiddenKeys(tool));
}

function ofObject(ev: Evaluator, record: ObjectValue): NamedTool[] {
  const isOpen = record.open !== NEVER;
  const known = [...record.properties].flatMap(([name, { value, node, getter }]) =>
    (getter ? [ev.unknown(node)] : ev.singles(value, ALWAYS))
      // What a later spread may have put in a tool's place is among the tools that are out of sight.
      .filter((tool) => !isLeftOut(tool) && !(isOpen && tool.kind === "unknown" && ts.isSpreadAssignment(tool.node)))
      .map((tool) => ({ name, tool, node })),
  );
  if (!isOpen && !record.unstable) return [...known, ...toolsIn(ev, record.others ?? [])];
  const spreads = ts.isObjectLiteralExpression(record.node) ? record.node.properties.filter(ts.isSpreadAssignment) : [];
  const spread = spreads.flatMap(({ expression }) => ofType(ev, ev.unknown(expression))).filter(({ name }) => !name);
  // What is stored in it later is looked for in the code around its variable.
  const isFilled = record.unstable !== undefined || spread.length === 0 || record.others !== undefined;
  const rest = isFilled ? [...(record.others ?? []), ev.ofType(declarationOf(record.node), () => undefined)] : [];
  return [...known, ...spread, ...rest.map((tool) => ({ name: undefined, tool, node: record.node }))];
}

function ofType(ev: Evaluator, record: Unknown): NamedTool[] {
  const { node, perUse } = record;
  const whole = typeOf(ev, record)?.getNonNullableType();
  const item = (name: string | undefined, type: Type | undefined): NamedTool => ({
    name,
    tool: ev.ofType(node, () => type, { perUse, owner: record }),
    node,
  });
  if (!whole) return [item(undefined, undefined)];
  return ev.checker.membersOf(whole).flatMap((type) => {
    const named = type.getProperties().map((property) => item(property.name, ev.checker.getTypeOfSymbol(property)));
    const others = type.getStringIndexType();
    return others || named.length === 0 ? [...named, item(undefined, others)] : named;
  });
}

export function factsOf(ev: Evaluator, tools: Value): ToolFacts[] {
  return toolsIn(ev, ev.singles(tools)).map(({ name, tool, node }): ToolFacts => {
    if (tool.kind !== "object") {
      const type = tool.kind === "unknown" ? typeOf(ev, tool) : undefined;
      return { name, args: argsOfType(ev, type), asksAt: isFromProvider(ev, tool, type) ? undefined : node };
    }
    const own = tool.properties.get(DEFINITION)?.value;
    const parts = own ? [tool, ...ev.singles(own, ALWAYS)] : [tool];
    const schemas = parts.flatMap(
      (part) => (part.kind === "object" && (part.properties.get("inputSchema") ?? part.properties.get("schema"))) || [],
    );
    const asks = parts.some((part) => (part === tool && own ? saysSo(ev, tool) : mayAsk(ev, part)));
    return { name, args: argsOfSchema(ev, schemas[0]?.type()), asksAt: asks ? node : undefined };
  });
}

function saysSo(ev: Evaluator, { properties }: ObjectValue): boolean {
  const flag = properties.get("needsApproval");
  return (
    !!flag && ev.singles(flag.value, ALWAYS).some((it) => (it.kind === "constant" ? it.value : it.kind !== "absent"))
  );
}

function mayAsk(ev: Evaluator, tool: Single): boolean {
  if (tool.kind !== "object") return true;
  const isChanged = tool.unstable === true || tool.unstable?.has("needsApproval") === true;
  return saysSo(ev, tool) || isChanged || (tool.open !== NEVER && !tool.properties.has("needsApproval"));
}

/** The tools of an MCP server and of a provider need no approval unless the spec says so. */
function isFromProvider({ checker }: Evaluator, tool: Single, type: Type | undefined): boolean {
  if (tool.kind !== "unknown" || tool.node.getText().includes("needsApproval")) return false;
  if (type?.aliasSymbol?.name === "McpToolBase") return true;
  const callee = ts.isCallExpression(tool.node) ? tool.node.expression : undefined;
  const maker = callee && checker.getTypeAtLocation(callee).getCallSignatures()[0]?.declaration?.getSourceFile();
  return (
    !!maker?.isDeclarationFile && maker.text.includes("@ai-sdk/provider") && /\.tools(\.\w+)?$/.test(callee!.getText())
  );
}

function argsOfSchema(ev: Evaluator, schema: Type | undefined): Type | undefined {
  return typeOfSchema(ev.checker, schema, "input") ?? propertyType(ev.checker, schema, "_type");
}

/** Its `inputSchema` is one of several kinds of schema, and the SDK's own has the type as a property. */
function argsOfType(ev: Evaluator, tool: Type | undefined): Type | undefined {
  const schema = propertyType(ev.checker, tool, "inputSchema");
  return (
    schema &&
    ev.checker
      .membersOf(schema)
      .map((kind) => propertyType(ev.checker, kind, "_type"))
      .find(Boolean)
  );
}
