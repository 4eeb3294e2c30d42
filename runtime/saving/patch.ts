// The difference between two JSON values, in about the size of what has changed: `apply(a, diff(a, b))` equals `b`, with
// its keys in the same order.
import type { Json } from "../dsl/saved.js";
import { keysSet } from "./double-buffer.js";

type JsonObject = { [key: string]: Json };

export type Patch =
  /** A new value. */
  | [Json]
  /** An object with the keys in `r` removed, and then those in `o` changed or added. */
  | { o: Record<string, Patch>; r?: string[] }
  /** A list made of pieces. */
  | { l: Piece[] }
  /** The first `s` units of the old text, a new text, and the last `e` units of the old. */
  | { s: number; t: string; e?: number };

/** A new item, a run of old items as its start and length, or an old item with changes. No old item is used twice. */
type Piece = [Json] | [number, number] | { i: number; p: Patch };

const SHORTEST_SHARED_TEXT = 32;
/** How many equal items are tried as the start of a run, which keeps a list of repeats from taking quadratic time. */
const MOST_TRIES = 32;
const LONGEST_OUTLINE = 2048;

function isObject(json: Json | undefined): json is JsonObject {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

/** How many items two lists begin with that are the very same. */
export function sharedStart(a: readonly unknown[], b: readonly unknown[]): number {
  const most = Math.min(a.length, b.length);
  let shared = 0;
  // `===` is the quicker test, and errs only for numbers.
  while (shared < most && ((a[shared] === b[shared] && a[shared] !== 0) || Object.is(a[shared], b[shared]))) shared++;
  return shared;
}

export function same(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  const set = typeof a === "object" && typeof b === "object" && a && b && keysSet(a, b);
  if (set) return set.every((key) => Object.hasOwn(a, key) && same((a as JsonObject)[key], (b as JsonObject)[key]));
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
  const room = Math.min(before.length, after.length) - shared;
  let end = 0;
  while (end < room && before.charCodeAt(before.length - 1 - end) === after.charCodeAt(after.length - 1 - end)) end++;
  if (shared + end < SHORTEST_SHARED_TEXT) return [after];
  return { s: shared, t: after.slice(shared, after.length - end), ...(end > 0 && { e: end }) };
}

/** The keys that must be removed and added again to come in their new order. Array indexes sort themselves. */
function movedKeys(before: string[], after: string[]): Set<string> {
  const named = after.filter((key) => !(/^(0|[1-9]\d*)$/.test(key) && Number(key) < 2 ** 32 - 1));
  let inOrder = 0;
  for (const key of before) if (key === named[inOrder]) inOrder++;
  return new Set(named.slice(inOrder));
}

function diffObject(before: JsonObject, after: JsonObject): Patch | undefined {
  const set = keysSet(before, after) as string[] | undefined;
  const [oldKeys, keys] = set ? [[], set] : [Object.keys(before), Object.keys(after)];
  const moved = oldKeys.every((key, at) => key === keys[at]) ? undefined : movedKeys(oldKeys, keys);
  const removed = oldKeys.filter((key) => !Object.hasOwn(after, key) || moved?.has(key));
  if (removed.length > 0 && removed.length === oldKeys.length) return [after];
  const changes = keys.flatMap((key) => {
    const patch = diff(Object.hasOwn(before, key) && !moved?.has(key) ? before[key] : undefined, after[key]!);
    return patch ? [[key, patch] as const] : [];
  });
  if (changes.length + removed.length === 0) return undefined;
  return { o: Object.fromEntries(changes), ...(removed.length > 0 && { r: removed }) };
}

/** A text that equal values share, made from their start alone, since an item may be a whole history. */
function outline(json: Json): string {
  let text = "";
  const add = (part: Json | undefined): boolean => {
    if (typeof part === "string") text += `${part.length}"${part.slice(0, LONGEST_OUTLINE)}`;
    else if (typeof part !== "object" || part === null) text += `${part},`;
    else {
      const items = Array.isArray(part) ? part : Object.entries(part);
      text += `${items.length}[`;
      items.every(add);
    }
    return text.length < LONGEST_OUTLINE;
  };
  add(json);
  return text;
}

/** Items of two lists get the same number only if they are equal. An object that is in both is not looked into. */
function numbered(before: Json[], after: Json[]): [number[], number[]] {
  const old = new Set(before);
  const inBoth = new Set(after.filter((item) => typeof item === "object" && old.has(item)));
  const alike = new Map<Json, { item: Json; number: number }[]>();
  let count = 0;
  const numberOf = (item: Json): number => {
    const key = inBoth.has(item) ? item : typeof item === "object" ? outline(item) : JSON.stringify(item);
    const seen = alike.get(key) ?? [];
    const equal = seen.slice(-MOST_TRIES).find((one) => same(one.item, item));
    if (equal) return equal.number;
    seen.push({ item, number: count });
    alike.set(key, seen);
    return count++;
  };
  return [before.map(numberOf), after.map(numberOf)];
}

/** For each item of `after`, the place of an equal one in `before`, in runs as long as can be found. None is given twice. */
function sourcesOf(before: Json[], after: Json[]): (number | undefined)[] {
  // One item in place of another is known to differ, and so is a field whose next version stands in its place.
  const isNext = (item: Json, at: number): boolean => {
    const [old, value] = [before[at], item].map((pair) => (Array.isArray(pair) ? pair[1] : undefined));
    return isObject(old) && isObject(value) && keysSet(old, value) !== undefined;
  };
  if (before.length * after.length <= 1 || after.some(isNext)) return [];
  const [old, wanted] = numbered(before, after);
  const places = new Map<number, number[]>();
  for (let at = old.length - 1; at >= 0; at--) if (!places.get(old[at]!)?.push(at)) places.set(old[at]!, [at]);
  const USED = -1;
  const sources: (number | undefined)[] = [];
  while (sources.length < wanted.length) {
    const at = sources.length;
    const free = places.get(wanted[at]!) ?? [];
    while (free.length > 0 && old[free.at(-1)!] === USED) free.pop();
    let [best, longest] = [0, 0];
    for (const from of [at, ...free.slice(-MOST_TRIES).reverse()]) {
      let length = 0;
      while (at + length < wanted.length && old[from + length] === wanted[at + length]) length++;
      if (length > longest) [best, longest] = [from, length];
    }
    if (longest === 0) sources.push(undefined);
    for (let from = best; from < best + longest; from++) sources.push(from);
    old.fill(USED, best, best + longest);
  }
  return sources;
}

/** The difference of two lists whose items stay in their places, and differ at most at `places`. */
function diffPlaces(before: Json[], after: Json[], places: number[]): Patch | undefined {
  const pieces: Piece[] = [];
  let kept = 0;
  const keepUpTo = (end: number): void => {
    if (end > kept) pieces.push([kept, end - kept]);
  };
  for (const at of places.toSorted((a, b) => a - b)) {
    const patch = diff(before[at], after[at]!);
    if (!patch) continue;
    keepUpTo(Math.min(at, before.length));
    pieces.push(Array.isArray(patch) ? patch : { i: at, p: patch });
    kept = at + 1;
  }
  if (pieces.length === 0) return undefined;
  keepUpTo(before.length);
  return { l: pieces };
}

function diffList(before: Json[], after: Json[]): Patch | undefined {
  const places = keysSet(before, after) as number[] | undefined;
  if (places) return diffPlaces(before, after, places);
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [sharedStart(before, after), 0];
  while (start < shorter && same(before[start], after[start])) start++;
  if (start === before.length && start === after.length) return undefined;
  while (end < shorter - start && same(before.at(-1 - end), after.at(-1 - end))) end++;

  // What lies between may have moved, as in a window that slides, so it is looked up by content.
  const sources = sourcesOf(before.slice(start, before.length - end), after.slice(start, after.length - end));
  const used = new Set(sources);

  const pieces: Piece[] = [];
  const keep = (from: number, count: number): void => {
    const last = pieces.at(-1);
    if (Array.isArray(last) && last.length === 2 && last[0] + last[1] === from) last[1] += count;
    else if (count > 0) pieces.push([from, count]);
  };
  keep(0, start);
  // An item with no equal is taken for a changed copy of the old one that comes next, if that is free.
  for (let at = 0, next = 0; start + at < after.length - end; at++) {
    const [source, item] = [sources[at], after[start + at]!];
    const from = source ?? next;
    next = from + 1;
    const isFree = start + from < before.length - end && !used.has(from);
    used.add(from);
    const patch: Patch | undefined =
      source !== undefined ? undefined : isFree ? diff(before[start + from], item) : [item];
    if (patch) pieces.push(Array.isArray(patch) ? patch : { i: start + from, p: patch });
    else keep(start + from, 1);
  }
  keep(before.length - end, end);
  return pieces.every((piece) => Array.isArray(piece) && piece.length === 1) ? [after] : { l: pieces };
}

/** With `inPlace`, `before` and the patch are used up, so that a long run of small changes takes linear time. */
export function apply(before: Json | undefined, patch: Patch, inPlace = false): Json {
  if (Array.isArray(patch)) return patch[0];
  if ("s" in patch) {
    const text = before as string;
    return text.slice(0, patch.s) + patch.t + (patch.e ? text.slice(-patch.e) : "");
  }
  if ("o" in patch) {
    const object = inPlace ? (before as JsonObject) : { ...(before as JsonObject) };
    for (const key of patch.r ?? []) delete object[key];
    for (const key of Object.keys(patch.o)) {
      const value = apply(object[key], patch.o[key]!, inPlace);
      // To assign a new key could set the prototype.
      if (Object.hasOwn(object, key)) object[key] = value;
      else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
    }
    return object;
  }
  const old = before as Json[];
  if (inPlace && keepsPlaces(patch.l)) {
    let at = 0;
    for (const piece of patch.l) {
      if (!Array.isArray(piece)) old[at++] = apply(old[piece.i], piece.p, true);
      else if (piece.length === 1) old[at++] = piece[0];
      else at += piece[1];
    }
    if (old.length !== at) old.length = at;
    return old;
  }
  // Most lists have only grown, and one copy of the old items then makes the new list.
  const [first] = patch.l;
  const start = Array.isArray(first) && first.length === 2 && first[0] === 0 ? first[1] : 0;
  const rest: Json[] = [];
  for (const piece of start > 0 ? patch.l.slice(1) : patch.l) {
    if (!Array.isArray(piece)) rest.push(apply(old[piece.i], piece.p, inPlace));
    else if (piece.length === 1) rest.push(piece[0]);
    else for (let at = piece[0]; at < piece[0] + piece[1]; at++) rest.push(old[at]!);
  }
  return start === 0 ? rest : (start === old.length ? old : old.slice(0, start)).concat(rest);
}

/** Whether each old item that a list keeps stays where it was. */
function keepsPlaces(pieces: readonly Piece[]): boolean {
  let at = 0;
  return pieces.every((piece) => {
    const [from, count] = !Array.isArray(piece) ? [piece.i, 1] : piece.length === 1 ? [at, 1] : piece;
    at += count;
    return from === at - count;
  });
}
