import type { ShortTemplate } from "../engine/accepts.js";

/** As TypeScript does it: a hole ends where the next text first comes. A regular expression could take polynomial time. */
export function fitsTemplate(value: string, { texts, holes }: ShortTemplate): boolean {
  const [head, tail] = [texts[0]!, texts.at(-1)!];
  if (value.length < head.length + tail.length || !value.startsWith(head) || !value.endsWith(tail)) return false;
  const inner = value.slice(head.length, value.length - tail.length);
  let from = 0;
  return holes.every((hole, at) => {
    const next = at < holes.length - 1 ? texts[at + 1]! : undefined;
    const end = next === undefined ? inner.length : next === "" ? from + 1 : inner.indexOf(next, from);
    if (end < 0 || end > inner.length) return false;
    const text = inner.slice(from, end);
    from = end + (next?.length ?? 0);
    if (hole === "number") return text !== "" && Number.isFinite(Number(text));
    return hole === "string" || /^-?\d+$/.test(text);
  });
}
