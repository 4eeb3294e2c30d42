// The type that a zod schema describes.
import { ts, unwrap } from "../../typescript/index.js";
import type { Copier } from "./copier.js";
import { keyText, type Snippet } from "./model.js";
import { propertiesOf, sidesOf } from "./names.js";

const PLAIN = new Map([
  ...["string", "number", "boolean", "any", "unknown", "null", "bigint"].map((name) => [name, name] as const),
  ["int", "number"],
  ["date", "Date"],
]);
/** The methods that leave the type as it is. */
const NEUTRAL =
  /^(describe|meta|register|min|max|length|int|positive|nonnegative|email|url|uuid|regex|trim|refine|catch|reducer|metadata)$/;

/** Nothing if the expression is no schema. `write` is the type of an update, where one is declared. */
export function zodType(c: Copier, made: ts.Expression): { holds: Snippet; write: Snippet | undefined } | undefined {
  const node = unwrap(made);
  const call = ts.isCallExpression(node) || ts.isNewExpression(node) ? node : undefined;
  const [first, second] = call?.arguments ?? [];
  const isWrapped = call && /^(ReducedValue|withLangGraph)$/.test(c.survey.lookUp(call.expression).library ?? "");
  if (ts.isObjectLiteralExpression(node) || node.kind === ts.SyntaxKind.NullKeyword || node.getText() === "undefined")
    return undefined;
  const options = propertiesOf(second);
  const update =
    options?.get("inputSchema") ??
    propertiesOf(options?.get("reducer"))?.get("schema") ??
    (call && sidesOf(call.expression)?.[1].text === "reducer" ? second : undefined);
  if (isWrapped && !first) return undefined;
  return { holds: typeOf(c, isWrapped ? first! : node), write: update && typeOf(c, update) };
}

function typeOf(c: Copier, given: ts.Expression): Snippet {
  const node = unwrap(given);
  const zod = (): Snippet => c.use("z", { from: "zod", imported: "z", isType: true });
  if (ts.isIdentifier(node)) return `${zod()}.infer<typeof ${c.apart(node)}>`;
  if (ts.isPropertyAccessExpression(node) && node.name.text === "langgraph") return typeOf(c, node.expression);
  const written = ts.isCallExpression(node) ? typeOfCall(c, node) : undefined;
  if (written) return written;
  const about = { file: node.getSourceFile().fileName, position: node.pos };
  const { given: variables } = c.scope;
  return `${zod()}.infer<typeof ${c.invent(node, "schema", about, (name) => `const ${name} = ${c.apart(node, variables)};`)}>`;
}

function typeOfCall(
  c: Copier,
  { expression, arguments: [first, second], typeArguments }: ts.CallExpression,
): Snippet | undefined {
  const [owner, { text: method = "" } = {}] = sidesOf(expression) ?? [];
  if (!owner) return undefined;
  const of = (schema: ts.Node): Snippet => typeOf(c, schema as ts.Expression);
  if (!/^zod\b/.test(c.survey.lookUp(owner).via?.from ?? "")) {
    if (NEUTRAL.test(method)) return of(owner);
    if (/^(default|prefault)$/.test(method)) return of(owner).replace(/ \| undefined$/, "");
    if (method === "array") return `(${of(owner)})[]`;
    const more = { optional: "undefined", nullable: "null", nullish: "null | undefined" }[method];
    return typeof more === "string" ? `${of(owner)} | ${more}` : undefined;
  }
  if (PLAIN.has(method)) return PLAIN.get(method);
  if (method === "custom") return typeArguments?.[0] ? c.apart(typeArguments[0]) : "any";
  if (!first) return undefined;
  const items = ts.isArrayLiteralExpression(first) ? [...first.elements] : undefined;
  if (method === "array") return /^\w+$/.test(of(first)) ? `${of(first)}[]` : `(${of(first)})[]`;
  if (method === "record")
    return second && of(first) !== "string" ? undefined : `Record<string, ${of(second ?? first)}>`;
  if (method === "literal" && ts.isLiteralExpression(first)) return first.getText();
  if (method === "enum" && items?.every(ts.isStringLiteral)) return items.map((item) => item.getText()).join(" | ");
  if (method === "union" && items && !items.some(ts.isSpreadElement)) return items.map(of).join(" | ");
  const shape = method === "object" ? propertiesOf(first) : undefined;
  const entries =
    shape &&
    [...shape].map(([key, schema]) => `${keyText(key)}${of(schema).endsWith("| undefined") ? "?" : ""}: ${of(schema)}`);
  return entries && `{ ${entries.join("; ")} }`;
}
