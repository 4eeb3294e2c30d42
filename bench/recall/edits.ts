// Changes to source text. None moves a line, so the findings before and after a plant can be compared.
import { Node, type ObjectLiteralExpression, type SourceFile } from "ts-morph";
import { entriesOf, stateName, type Entry, type Fn } from "./syntax.js";

export interface Edit {
  file: SourceFile;
  start: number;
  end: number;
  text: string;
}

export const quoted = (text: string): string => JSON.stringify(text);

export function insert(node: Node, at: number, text: string): Edit {
  return { file: node.getSourceFile(), start: at, end: at, text };
}

export function replace(node: Node, text: string, start = node.getStart()): Edit {
  return { file: node.getSourceFile(), start, end: node.getEnd(), text };
}

export function wrap(node: Node, before: string, after: string): Edit[] {
  return [insert(node, node.getStart(), before), insert(node, node.getEnd(), after)];
}

/** Adds a key to an object, after any spread that could hide it. */
export function addEntry(object: ObjectLiteralExpression, text: string): Edit {
  const last = object.getProperties().at(-1);
  return last ? insert(last, last.getEnd(), `, ${text}`) : insert(object, object.getStart() + 1, text);
}

export function setEntry(object: ObjectLiteralExpression, key: string, value: string): Edit {
  const entry = entriesOf(object).find((one) => one.key === key);
  return entry ? replace(entry.property, `${key}: ${value}`) : addEntry(object, `${key}: ${value}`);
}

export function rename({ name, value }: Entry, key: string): Edit {
  return replace(name, name === value ? `${quoted(key)}: ${name.getText()}` : quoted(key));
}

/** Takes an item out of an object or a list, with its comma. */
export function remove(item: Node): Edit {
  const next = item.getNextSibling();
  return { ...replace(item, ""), end: (next?.getText() === "," ? next : item).getEnd() };
}

/** Puts a statement first in a function. */
export function prepend(fn: Fn, statement: string): Edit[] {
  const body = fn.getBody()!;
  return Node.isBlock(body)
    ? [insert(body, body.getStart() + 1, statement)]
    : wrap(body, `{ ${statement} return `, " }");
}

/** An expression for a field of the state in a function, and what must change for it to be in scope. */
export function read(fn: Fn, field: string): { text: string; edits: Edit[] } {
  const pattern = fn.getParameters()[0]?.getNameNode();
  if (Node.isObjectBindingPattern(pattern))
    return { text: `${field}Now`, edits: [insert(pattern, pattern.getStart() + 1, `${field}: ${field}Now, `)] };
  if (pattern) return { text: `${stateName(fn) ?? `${pattern.getText()}[0]`}.${field}`, edits: [] };
  const open = fn.getChildren().find((child) => child.getText() === "(")!;
  return { text: `given.${field}`, edits: [insert(open, open.getEnd(), "given")] };
}

/** What planted code may name, and where that is imported from if its file has not. */
const PACKAGES: [names: RegExp, from: string][] = [
  [/\b(Annotation|Command|END|interrupt|ReducedValue|Send|START|StateGraph)(?=[(<.,\s\])]|$)/g, "@langchain/langgraph"],
  [/\bwithLangGraph\b/g, "@langchain/langgraph/zod"],
  [/\bz(?=\.)/g, "zod"],
];

/** The new text of each file that changes, by its path. */
export function applied(edits: readonly Edit[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const file of new Set(edits.map((edit) => edit.file))) {
    const own = edits.filter((edit) => edit.file === file).sort((a, b) => a.start - b.start || a.end - b.end);
    let text = file.getFullText();
    for (const edit of own.toReversed()) {
      const lines = text.slice(edit.start, edit.end).split("\n").length - edit.text.split("\n").length;
      text = text.slice(0, edit.start) + edit.text + "\n".repeat(Math.max(0, lines)) + text.slice(edit.end);
    }
    const added = own.map((edit) => edit.text).join(" ");
    const bound = new Set(file.getLocals().map((symbol) => symbol.getName()));
    for (const [names, from] of PACKAGES) {
      const missing = [...new Set(added.match(names))].filter((name) => !bound.has(name));
      if (missing.length > 0) text += `\nimport { ${missing.join(", ")} } from "${from}";`;
    }
    texts.set(file.getFilePath(), text);
  }
  return texts;
}
