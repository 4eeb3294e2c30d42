// The values that JSON lacks, read from their natural forms. Each function gives nothing for any other.

/** Reading digits takes more than linear time. */
const DIGITS = /^-?\d{1,4096}$/;
const ISO_DATE = /^((?:\d{4}|[+-]\d{6})-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:\d\d))?$/;
const BINARY = /^(?:(?:Int|Uint)(?:8|16|32)Array|Uint8ClampedArray|Float(?:16|32|64)Array|Big(?:Int|Uint)64Array)$/;
const BYTES = ["ArrayBuffer", "Buffer"];

interface Binary {
  from(items: readonly unknown[]): ArrayLike<unknown> & { buffer: ArrayBufferLike };
}

export function bigintFrom(json: unknown): bigint | undefined {
  const isWhole = typeof json === "string" ? DIGITS.test(json) : Number.isSafeInteger(json);
  return isWhole ? BigInt(json as string | number) : undefined;
}

export function isBinary(name: string): boolean {
  return BINARY.test(name) || BYTES.includes(name);
}

export function instanceFrom(name: string, json: unknown): object | undefined {
  if (name === "Date") return dateFrom(json);
  return isBinary(name) && Array.isArray(json) ? binaryFrom(name, json) : undefined;
}

/** A time with no zone would mean another moment on each server. */
function dateFrom(json: unknown): Date | undefined {
  const day = typeof json === "string" ? ISO_DATE.exec(json)?.[1] : undefined;
  if (!day) return undefined;
  const date = new Date(json as string);
  // `Date` takes the 30th of February for a day in March.
  return !Number.isNaN(date.getTime()) && new Date(day).toJSON()?.startsWith(day) ? date : undefined;
}

function binaryFrom(name: string, json: readonly unknown[]): object | undefined {
  const type = (globalThis as unknown as Partial<Record<string, Binary>>)[name === "ArrayBuffer" ? "Uint8Array" : name];
  const isBig = name.startsWith("Big");
  const items = isBig ? json.map(bigintFrom) : json;
  if (!type || !items.every((item) => (isBig ? item !== undefined : Number.isFinite(item)))) return undefined;
  const made = type.from(items);
  const isKept = (item: unknown, at: number): boolean =>
    name.startsWith("Float") ? Number.isFinite(made[at]) : made[at] === item;
  return items.every(isKept) ? (name === "ArrayBuffer" ? made.buffer : made) : undefined;
}

/** A minifier or an import can rename a class of the user's, so any instance passes for one of those. */
export function isInstance(name: string, value: object): boolean {
  if (name !== "Date" && !isBinary(name)) return !Array.isArray(value);
  return Object.prototype.toString.call(value) === `[object ${name === "Buffer" ? "Uint8Array" : name}]`;
}

export function wordsForClass(name: string): string {
  if (name === "Date") return 'a date such as "2030-01-31" or "2030-01-31T09:00:00Z"';
  return isBinary(name) ? `a list of numbers that fit a ${name}` : `an instance of ${name} (which JSON cannot give)`;
}
