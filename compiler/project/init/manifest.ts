// Adds to a package.json as its author would: every byte that is there stays.

/** Where each value of an object starts, and where the object closes. `text` is valid JSON. */
function scan(text: string, open: number): { values: Map<string, number>; close: number } {
  const values = new Map<string, number>();
  let depth = 0;
  for (const { 0: token, 1: key, index } of text
    .slice(open)
    .matchAll(/("(?:[^"\\]|\\.)*")\s*:\s*|"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (key !== undefined && depth === 1) values.set(JSON.parse(key) as string, open + index + token.length);
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) return { values, close: open + index };
  }
  throw new Error("an object is not closed");
}

/** Sets an entry of a top-level object such as `scripts`. A new entry or object goes at the end, and an old entry must hold text. */
export function withEntry(text: string, section: string, key: string, value: string): string {
  const top = text.indexOf("{");
  const { values } = scan(text, top);
  const first = /^\{\s*?(\r?\n)([ \t]*)"/.exec(text.slice(top));
  const lineEnd = first?.[1] ?? (values.size > 0 ? "" : text.includes("\r\n") ? "\r\n" : "\n");
  const indent = first?.[2] ?? (lineEnd && "  ");

  const append = (open: number, depth: number, entry: string): string => {
    const { close } = scan(text, open);
    const inside = text.slice(open + 1, close);
    const end = open + 1 + inside.trimEnd().length;
    if (inside.trim() !== "") return `${text.slice(0, end)},${/^\s*/.exec(inside)![0]}${entry}${text.slice(end)}`;
    const line = (level: number): string => lineEnd + indent.repeat(level);
    return text.slice(0, end) + line(depth) + entry + line(depth - 1) + text.slice(close);
  };
  const open = values.get(section);
  if (open === undefined) return withEntry(append(top, 1, `${JSON.stringify(section)}: {}`), section, key, value);
  const old = scan(text, open).values.get(key);
  if (old === undefined) return append(open, 2, `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return text.slice(0, old) + text.slice(old).replace(/^"(?:[^"\\]|\\.)*"/, () => JSON.stringify(value));
}
