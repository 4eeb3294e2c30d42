// A node that changed the state in place, as one that changes a copy and returns that.
import { quote } from "../../diagnostics/words.js";
import { sourceKey, ts } from "../../typescript/index.js";
import { functionAround } from "../read/syntax.js";
import type { Copier } from "./copier.js";
import type { ChangedField } from "./in-place.js";
import { keyText, type Snippet } from "./model.js";
import type { Fn } from "./survey.js";

/** A field, as the function names it. */
function held({ parameters: [state] }: Fn, field: string): Snippet {
  const { name } = state!;
  if (ts.isIdentifier(name)) return name.text + (keyText(field) === field ? `.${field}` : `[${JSON.stringify(field)}]`);
  return (name.elements as readonly ts.BindingElement[]).find((one) => sourceKey(one) === field)!.name!.getText();
}

function copyCode(c: Copier, { copy, keys, site }: ChangedField, value: Snippet): Snippet {
  if (copy === "list") return `${value}?.slice()`;
  if (copy === "object") return `${value} ? { ...${value} } : undefined!`;
  if (copy === "deep") return `structuredClone(${value})`;
  const write = (name: Snippet): Snippet =>
    `function ${name}<T extends object>(message: T, ...deepKeys: string[]): T {
const copy = Object.assign(Object.create(Object.getPrototypeOf(message)), message);
for (const key of deepKeys) if (key in copy) copy[key] = structuredClone(copy[key]);
return copy;
}`;
  const list = ["one", ...keys.map((key) => JSON.stringify(key))].join(", ");
  return `${value}.map((one) => ${c.invent("copy", "copyOfMessage", {}, write, site)}(${list}))`;
}

/** The statement that gives a node its copies, if it needs any. */
export function copiesFor(c: Copier, fn: Fn): Snippet | undefined {
  const fields = c.survey.changes.get(fn);
  if (!fields) return undefined;
  for (const { name, site } of fields)
    c.differs(
      site,
      `this changes a copy of ${quote(name)}, which counts once the node returns it; whatever shared the old object no longer changes`,
    );
  const copies = fields.map((field) => [field.name, copyCode(c, field, held(fn, field.name))] as const);
  const { name } = fn.parameters[0]!;
  if (!ts.isIdentifier(name)) return copies.map(([field, code]) => `${held(fn, field)} = ${code};`).join("\n");
  return `${name.text} = { ${[`...${name.text}`, ...copies.map(([field, code]) => `${keyText(field)}: ${code}`)].join(", ")} };`;
}

/** An end of such a node, with the writes that it lacks. */
export function withChanges(c: Copier, end: ts.Node): Snippet | undefined {
  const isEnd = ts.isObjectLiteralExpression(end) || ts.isReturnStatement(end) || ts.isBlock(end);
  const fn = isEnd && c.survey.changes.size > 0 ? functionAround(end) : undefined;
  const fields = fn && c.survey.changes.get(fn)?.filter(({ ends }) => ends.includes(end));
  if (!fields?.length) return undefined;
  const properties = ts.isObjectLiteralExpression(end) ? [...end.properties] : [];
  const writeOf = ({ name }: ChangedField): ts.Node | undefined =>
    properties.find((one) => !ts.isSpreadAssignment(one) && one.name.getText().replace(/["']/g, "") === name);
  const added = fields
    .filter((field) => !writeOf(field))
    .map(({ name, isReduced }) => {
      const value = held(fn!, name);
      return `${keyText(name)}: ${isReduced ? `${c.own("overwrite", end)}(${value})` : value}`;
    })
    .join(", ");
  if (ts.isReturnStatement(end)) return `return { ${added} };`;
  if (ts.isBlock(end)) return `${c.edited(end).slice(0, -1).trimEnd()}\nreturn { ${added} };\n}`;
  // A message that is written again takes the place of the one with its id.
  const edits = fields.flatMap((field) => {
    const write = writeOf(field) as ts.PropertyAssignment | undefined;
    const value = write && (ts.isPropertyAssignment(write) ? write.initializer : (write as ts.PropertyAssignment).name);
    const all = held(fn!, field.name);
    if (!write || !value || value.getText() === all) return [];
    const { checker } = c.survey;
    const isList = ts.isArrayLiteralExpression(value) || checker.isArrayLikeType(checker.getTypeAtLocation(value));
    const rest = isList && !/^(any|unknown)$/.test(checker.typeToString(checker.getTypeAtLocation(value)));
    const code = `${keyText(field.name)}: [...${all}, ...${rest ? `(${c.code(value)})` : `[${c.code(value)}].flat()`}]`;
    return { start: write.getStart(), end: write.end, code };
  });
  const at = properties.at(-1)?.end ?? end.end - 1;
  return c.edited(end, [
    ...edits,
    ...(added ? [{ start: at, end: at, code: (properties.length > 0 ? ", " : "") + added }] : []),
  ]);
}
