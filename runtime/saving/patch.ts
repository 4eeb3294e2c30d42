// The difference between two JSON values, in about the size of what has changed: `apply(a, diff(a, b))` equals `b`, with
// its keys in the same order.
import type { Json } from "./codec.js";

type JsonObject = { [key: string]: Json };

export type Patch =
  /** A new value. */
  | [Json]
  /** An object with these keys changed, and those removed. */
  | { o: Record<string, Patch>; r?: string[] }
  /** A list made of pieces. */
  | { l: Piece[] }
  /** The start of the old text, and then some more. */
  | { s: number; t: string };

/** A new item, a run of old items as its start and length, or an old item with changes. No old item is used twice. */
type Piece = [Json] | [number, number] | { i: number; p: Patch };

const SHORTEST_SHARED_TEXT = 32;

function isObject(json: Json | undefined): json is JsonObject {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

export function same(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => same(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  return keys.length === others.length && keys.every((key, at) => key === others[at] && same(a[key], b[key]));
}

/** Nothing if they are the same. */
export function diff(before: Json | undefined, after: Json): Patch | undefined {
  if (before === after) return undefined;
  if (typeof before === "string" && typeof after === "string") return diffText(before, after);
  if (Array.isArray(before) && Array.isArray(after)) return diffList(before, after);
  return isObject(before) && isObject(after) ? diffObject(before, after) : [after];
}

function diffText(before: string, after: string): Patch {
  let shared = after.startsWith(before) ? before.length : 0;
  while (shared < before.length && before.charCodeAt(shared) === after.charCodeAt(shared)) shared++;
  return shared < SHORTEST_SHARED_TEXT ? [after] : { s: shared, t: after.slice(shared) };
}

function diffObject(before: JsonObject, after: JsonObject): Patch | undefined {
  const keys = Object.keys(after);
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  const order = Object.keys({ ...before, ...after }).filter((key) => Object.hasOwn(after, key));
  if (order.some((key, at) => key !== keys[at])) return [after];
  const changes = keys.flatMap((key) => {
    const patch = diff(Object.hasOwn(before, key) ? before[key] : undefined, after[key]!);
    return patch ? [[key, patch] as const] : [];
  });
  if (changes.length + removed.length === 0) return undefined;
  return { o: Object.fromEntries(changes), ...(removed.length > 0 && { r: removed }) };
}

function diffList(before: Json[], after: Json[]): Patch | undefined {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && same(before[start], after[start])) start++;
  if (start === before.length && start === after.length) return undefined;
  while (end < shorter - start && same(before.at(-1 - end), after.at(-1 - end))) end++;

  // What lies between may have moved, as in a window that slides, so it is looked up by content.
  const sources = new Map<number, number>();
  const unused = new Set<number>();
  for (let at = start; at < before.length - end; at++) {
    if (at < after.length - end && before[at] === after[at]) sources.set(at, at);
    else unused.add(at);
  }
  const byText = new Map<string, number[]>();
  for (const at of [...unused].reverse()) {
    const text = JSON.stringify(before[at]);
    if (!byText.get(text)?.push(at)) byText.set(text, [at]);
  }
  for (let at = start; at < after.length - end && unused.size > 0; at++) {
    const source = sources.has(at) ? undefined : byText.get(JSON.stringify(after[at]))?.pop();
    if (source !== undefined && unused.delete(source)) sources.set(at, source);
  }

  const pieces: Piece[] = [];
  const keep = (from: number, count: number): void => {
    const last = pieces.at(-1);
    if (Array.isArray(last) && last.length === 2 && last[0] + last[1] === from) last[1] += count;
    else if (count > 0) pieces.push([from, count]);
  };
  keep(0, start);
  for (let at = start; at < after.length - end; at++) {
    const patch = sources.has(at)
      ? undefined
      : unused.has(at)
        ? diff(before[at], after[at]!)
        : ([after[at]!] satisfies Patch);
    if (patch) pieces.push(Array.isArray(patch) ? patch : { i: at, p: patch });
    else keep(sources.get(at) ?? at, 1);
  }
  keep(before.length - end, end);
  return pieces.every((piece) => Array.isArray(piece) && piece.length === 1) ? [after] : { l: pieces };
}

/** With `inPlace`, `before` and the patch are used up, which makes a long run of additions take linear time. */
export function apply(before: Json | undefined, patch: Patch, inPlace = false): Json {
  if (Array.isArray(patch)) return patch[0];
  if ("s" in patch) return (before as string).slice(0, patch.s) + patch.t;
  if ("o" in patch) {
    const object = inPlace ? (before as JsonObject) : { ...(before as JsonObject) };
    for (const key of patch.r ?? []) delete object[key];
    for (const [key, change] of Object.entries(patch.o)) {
      const value = apply(object[key], change, inPlace);
      Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
    }
    return object;
  }
  const old = before as Json[];
  const [first] = patch.l;
  const grows = inPlace && Array.isArray(first) && first.length === 2 && first[0] === 0 && first[1] === old.length;
  const list = grows ? old : [];
  for (const piece of patch.l.slice(grows ? 1 : 0)) {
    if (!Array.isArray(piece)) list.push(apply(old[piece.i], piece.p, inPlace));
    else if (piece.length === 1) list.push(piece[0]);
    else for (let at = piece[0]; at < piece[0] + piece[1]; at++) list.push(old[at]!);
  }
  return list;
}
