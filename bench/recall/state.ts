// The fields of a graph's state, as far as syntax shows them, and how to add one in the state's own style.
import { Node, type ObjectLiteralExpression } from "ts-morph";
import { addEntry, wrap, type Edit } from "./edits.js";
import { entriesOf, functionOf, isNew, origin, results, valueAt } from "./syntax.js";

export interface Field {
  name: string;
  /** What it does with a write: takes one a step, appends it, keeps the last, or something else. */
  kind: "plain" | "append" | "last" | "other";
  reducer?: Node | undefined;
}

export interface NewField {
  type: "string" | "number" | "string[]";
  reducer?: string;
  initial?: string;
}

export interface State {
  schema: Node;
  fields: Field[];
  /** Absent if the state's declaration was not found. */
  add: ((name: string, field: NewField) => Edit[]) | undefined;
}

const ZOD = { string: "z.string()", number: "z.number()", "string[]": "z.array(z.string())" };
const STYLES = {
  annotation: ({ type, reducer, initial }: NewField) =>
    `Annotation<${type}>(${reducer ? `{ reducer: ${reducer}, default: () => ${initial} }` : ""})`,
  channels: ({ reducer, initial }: NewField) =>
    reducer ? `{ reducer: ${reducer}, default: () => ${initial} }` : "null",
  zod: ({ type, reducer, initial }: NewField) =>
    reducer
      ? `withLangGraph(${ZOD[type]}, { reducer: { fn: ${reducer} }, default: () => ${initial} })`
      : `${ZOD[type]}.optional()`,
  schema: ({ type, reducer, initial }: NewField) =>
    reducer
      ? `new ReducedValue(${ZOD[type]}.default(() => ${initial}), { reducer: ${reducer} })`
      : `${ZOD[type]}.optional()`,
};

export function stateOf(argument: Node): State {
  const given = valueAt(argument, "stateSchema") ?? valueAt(argument, "state") ?? argument;
  if (origin(given).getText() === "MessagesAnnotation") {
    const add: State["add"] = (name, field) =>
      wrap(given, "Annotation.Root({ ...", `.spec, ${name}: ${STYLES.annotation(field)} })`);
    return { schema: given, fields: [], add };
  }
  const found = declarationOf(given);
  return {
    schema: given,
    fields: found ? fieldsIn(found.object) : [],
    add: found && ((name, field) => [addEntry(found.object, `${name}: ${STYLES[found.style](field)}`)]),
  };
}

function declarationOf(given: Node): { object: ObjectLiteralExpression; style: keyof typeof STYLES } | undefined {
  const node = origin(given);
  const isCall = Node.isCallExpression(node) || isNew(node, "StateSchema");
  const first = isCall ? node.getArguments()[0] : valueAt(node, "channels");
  const object = first && origin(first);
  if (!Node.isObjectLiteralExpression(object)) return undefined;
  if (!Node.isCallExpression(node)) return { object, style: isCall ? "schema" : "channels" };
  const callee = node.getExpression().getText();
  if (callee.endsWith("Annotation.Root")) return { object, style: "annotation" };
  return /\.(object|extend)$/.test(callee) ? { object, style: "zod" } : undefined;
}

function fieldsIn(object: ObjectLiteralExpression): Field[] {
  const spread = object.getProperties().flatMap((property) => {
    const from = Node.isSpreadAssignment(property) ? property.getExpression() : undefined;
    const found = Node.isPropertyAccessExpression(from) ? declarationOf(from.getExpression()) : undefined;
    return found ? fieldsIn(found.object) : [];
  });
  const own = entriesOf(object).map(({ key, value }) => ({ name: key, ...kindOf(origin(value)) }));
  return [...new Map([...spread, ...own].map((field) => [field.name, field])).values()];
}

function kindOf(channel: Node): Omit<Field, "name"> {
  const options =
    Node.isCallExpression(channel) || Node.isNewExpression(channel) ? channel.getArguments().at(-1) : channel;
  const given = valueAt(options, "reducer") ?? valueAt(options, "value");
  const reducer = valueAt(given, "fn") ?? given;
  const fn = functionOf(reducer);
  if (!fn) {
    const isPlain = /^(null$|Annotation(<[^]*>)?(\(\))?$|z\.(?![^]*(register|langgraph)))/.test(channel.getText());
    return { kind: isPlain && !reducer ? "plain" : "other" };
  }
  const [old, next] = fn.getParameters().map((parameter) => parameter.getName());
  const [only, ...others] = results(fn).map((result) => result.getText().replace(/\s|(\?\?|\|\|)\s*\[\]|[()]/g, ""));
  const isOneOf = (...forms: string[]): boolean => others.length === 0 && forms.includes(only ?? "");
  if (isOneOf(`${old}.concat${next}`, `[...${old},...${next}]`)) return { kind: "append", reducer };
  return { kind: isOneOf(`${next}`, `${next}??${old}`) ? "last" : "other", reducer };
}
