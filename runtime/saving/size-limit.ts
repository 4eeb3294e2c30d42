// The limit on a saved value. An object that occurs twice is stored twice, so a value that is small in memory can be
// too large to store: `a = [a, a]`, 30 times, has a billion lists.
import type { Json } from "../dsl/saved.js";

/** About the most that the driver of PostgreSQL can read back as one row. */
const MOST_BYTES = 250_000_000;
/** Each takes far more room once loaded than its two brackets do. */
const MOST_OBJECTS = 5_000_000;

/** An object that weighs less is written again when it recurs, which costs less than remembering every one. */
const HEAVY_BYTES = 4096;

export class TooLarge extends Error {}

/** About the length of a value's JSON, with its comma and without its parts. */
function bytesOf(value: unknown): number {
  switch (typeof value) {
    case "string":
      return value.length + 3;
    case "number":
      return !Number.isInteger(value) || Math.abs(value) >= 1e7 ? 20 : Math.abs(value) < 1000 ? 4 : 8;
    case "bigint":
      return String(value).length + 22;
    case "undefined":
      return 18;
    default:
      return 5;
  }
}

/** Weighs one value as it is encoded. */
export class SizeLimit {
  private bytes = 0;
  private objects = 0;
  private heavy: Map<object, { json: Json; depth: number; bytes: number; objects: number }> | undefined;

  copy(): SizeLimit {
    const copy = new SizeLimit();
    [copy.bytes, copy.objects] = [this.bytes, this.objects];
    return copy;
  }

  add(value: unknown): void {
    this.addBytes(bytesOf(value));
  }

  addBytes(bytes: number): void {
    if ((this.bytes += bytes) > MOST_BYTES) throw new TooLarge(`it takes more than ${MOST_BYTES / 1e6} MB`);
  }

  /** Keeps the weight alone, since the objects may change before it is used again. */
  forgetObjects(): void {
    this.heavy = undefined;
  }

  private addObjects(objects: number): void {
    if ((this.objects += objects) <= MOST_OBJECTS) return;
    throw new TooLarge(`it holds more than ${MOST_OBJECTS / 1e6} million objects and lists, counting each repeat`);
  }

  /** A heavy object that recurs is counted and not walked, so a refusal costs what the value takes in memory. */
  object(value: object, depth: number, write: () => Json): Json {
    const known = this.heavy?.get(value);
    // Further down than before, it may be nested too deep.
    if (known && depth <= known.depth) {
      this.addObjects(known.objects);
      this.addBytes(known.bytes);
      return known.json;
    }
    const { bytes, objects } = this;
    this.addObjects(1);
    const json = write();
    if (this.bytes - bytes >= HEAVY_BYTES)
      (this.heavy ??= new Map()).set(value, {
        json,
        depth,
        bytes: this.bytes - bytes,
        objects: this.objects - objects,
      });
    return json;
  }
}
