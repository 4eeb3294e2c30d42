/** A replacer for what JSON would drop or refuse. */
export function asJson(_key: string, value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
  if (value instanceof DataView) return [...new Uint8Array(value.buffer)];
  const isList = value instanceof Map || value instanceof Set || ArrayBuffer.isView(value);
  return isList ? [...(value as Iterable<unknown>)] : value;
}
