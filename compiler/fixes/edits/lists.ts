// Adds to and takes from what is written between brackets, and leaves its layout and comments alone.
import type { Edit } from "../../graph/span.js";
import { spanIn, ts } from "../../typescript/index.js";
import { deletion, indentOf, insertion, lineBreakOf, pastComments, replacement } from "./text.js";

type List = ts.ObjectLiteralExpression | ts.ArrayLiteralExpression | ts.NamedImports;
type Entry = ts.ObjectLiteralElement & { parent: ts.ObjectLiteralExpression };

function itemsOf(list: List): ts.NodeArray<ts.Node> {
  return ts.isObjectLiteralExpression(list) ? list.properties : list.elements;
}

/** Nothing for a spread, or for a key that is worked out. */
export function keyOf({ name }: ts.ObjectLiteralElement): string | undefined {
  const key = name && ts.isComputedPropertyName(name) ? name.expression : name;
  return key && (ts.isLiteralExpression(key) || (key === name && ts.isIdentifier(key))) ? key.text : undefined;
}

/** The entry whose key a node is. */
export function entryNamedBy(key: ts.Node | undefined): Entry | undefined {
  const entry = key?.parent;
  const isKey = entry && ts.isObjectLiteralElement(entry) && entry.name === key;
  return isKey && ts.isObjectLiteralExpression(entry.parent) ? (entry as Entry) : undefined;
}

export function valueOf(entry: ts.Node | undefined): ts.Expression | undefined {
  if (entry && ts.isPropertyAssignment(entry)) return entry.initializer;
  return entry && ts.isShorthandPropertyAssignment(entry) ? entry.name : undefined;
}

/** Puts text around an entry's value. A shorthand is written out. */
export function wrappingValue(value: ts.Expression, before: string, after: string): Edit[] {
  return ts.isShorthandPropertyAssignment(value.parent)
    ? [insertion(value, value.end, `: ${before}${value.getText()}${after}`)]
    : [insertion(value, value.getStart(), before), insertion(value, value.end, after)];
}

export function appending(list: List, texts: readonly string[]): Edit[] {
  const items = itemsOf(list);
  const last = items.at(-1);
  const file = list.getSourceFile();
  if (!last) {
    const pad = ts.isArrayLiteralExpression(list) ? "" : " ";
    const isBlank = /^ *$/.test(file.text.slice(items.pos, list.end - 1));
    const text = pad + texts.join(", ") + (isBlank ? pad : "");
    return [{ ...spanIn(file, items.pos, isBlank ? list.end - 1 : items.pos), text }];
  }
  const indent = indentOf(last);
  if (indent === undefined) return [insertion(list, last.end, `, ${texts.join(", ")}`)];
  const lines = texts.map((text) => lineBreakOf(list) + indent + text).join(",");
  const at = pastComments(list, items.end);
  if (items.hasTrailingComma) return [insertion(list, at, `${lines},`)];
  return at === last.end
    ? [insertion(list, at, `,${lines}`)]
    : [insertion(list, last.end, ","), insertion(list, at, lines)];
}

/** Gives a key a value, after any spread that could have it too. */
export function setting(object: ts.ObjectLiteralExpression, key: string, text: string): Edit[] | undefined {
  const own = object.properties.find((one) => keyOf(one) === key);
  if (!own) return appending(object, [`${key}: ${text}`]);
  const isFinal = !object.properties.some((one) => one.pos > own.pos && ts.isSpreadAssignment(one));
  const isPlain = ts.isPropertyAssignment(own) && /^(false|undefined)$/.test(own.initializer.getText());
  return isFinal && isPlain ? [replacement(own.initializer, text)] : undefined;
}

/** Takes out an item with its comma, and its line if nothing else is on that. */
export function removing(list: List, item: ts.Node): Edit[] {
  const items = itemsOf(list);
  const { text } = list.getSourceFile();
  const at = items.indexOf(item);
  const [start, previous] = [item.getStart(), items[at - 1]];
  const hasComma = at < items.length - 1 || items.hasTrailingComma;
  const afterComma = hasComma ? (items[at + 1]?.pos ?? items.end) : item.end;
  const isTight = /^\s*,?$/.test(text.slice(item.end, afterComma));
  if (!isTight) return [deletion(list, start, item.end), deletion(list, afterComma - 1, afterComma)];
  const [rest = "", lineBreak] = /^[ \t]*(\r\n|\n|\r)?/.exec(text.slice(afterComma, list.end)) ?? [];
  const indent = indentOf(item);
  if (indent !== undefined && lineBreak) return [deletion(list, start - indent.length, afterComma + rest.length)];
  if (!hasComma && previous && /^,\s*$/.test(text.slice(previous.end, start)))
    return [deletion(list, previous.end, item.end)];
  if (items.length === 1 && /^ *$/.test(text.slice(items.pos, start) + text.slice(afterComma, list.end - 1)))
    return [deletion(list, items.pos, list.end - 1)];
  return [deletion(list, start, lineBreak ? afterComma : afterComma + rest.length)];
}
