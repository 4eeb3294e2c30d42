// Notices a change that is no write: one made in place, by a migration, or to a subgraph's own copy of a field.

/** Deeper than anything that can be saved, and well within the stack. */
const DEEPEST = 1000;

class Hash {
  private high = 0x811c9dc5;
  private low = 0x1505;

  add(unit: number): void {
    this.high = Math.imul(this.high ^ unit, 0x01000193);
    this.low = Math.imul(this.low ^ unit, 0x5bd1e995) ^ (this.low >>> 15);
  }

  get value(): number {
    return (this.high >>> 0) * 2 ** 21 + (this.low >>> 11);
  }
}

/**
 * A hash of a value that is the same once it has been saved and loaded. The insides of a class's instance may come back in
 * another form, so they are left out.
 */
export function fingerprint(value: unknown): number {
  const known = new Map<object, number>();
  const hashOf = (object: object, depth: number): number => {
    if (known.has(object) || depth > DEEPEST) return known.get(object) ?? 0;
    known.set(object, 0);
    const hash = new Hash();
    const bytes = bytesOf(object);
    bytes?.forEach((byte) => hash.add(byte));
    for (const part of bytes ? [] : partsOf(object)) {
      const isObject = typeof part === "object" && part !== null;
      const text = `${typeof part} ${isObject ? hashOf(part, depth + 1) : String(part as string)}`;
      for (let at = 0; at < text.length; at++) hash.add(text.charCodeAt(at));
      hash.add(-1);
    }
    known.set(object, hash.value);
    return hash.value;
  };
  return hashOf([value], 0);
}

/** `instanceof` would miss the built-in classes of another realm, which a load gives back as those of this one. */
function tagOf(object: object): string {
  return Object.prototype.toString.call(object).slice("[object ".length, -1);
}

function bytesOf(object: object): Uint8Array | undefined {
  if (ArrayBuffer.isView(object)) return new Uint8Array(object.buffer, object.byteOffset, object.byteLength);
  return tagOf(object) === "ArrayBuffer" ? new Uint8Array(object as ArrayBuffer) : undefined;
}

function partsOf(object: object): Iterable<unknown> {
  const tag = tagOf(object);
  if (["Array", "Map", "Set"].includes(tag)) return object as Iterable<unknown>;
  if (tag === "Date") return [(object as Date).getTime()];
  if (tag === "URL") return [(object as URL).href];
  const prototype: unknown = Object.getPrototypeOf(object);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) return [];
  return Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flat();
}
