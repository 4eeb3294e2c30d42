// Notices a change that is no write: one made in place, by a migration, or to a subgraph's own copy of a field.

/**
 * A hash of some values that is the same once they have been saved and loaded. The insides of a class's instance may come
 * back in another form, so they are left out.
 */
export function fingerprint(values: readonly unknown[]): number {
  let [high, low] = [0x811c9dc5, 0x1505];
  const addNumber = (unit: number): void => {
    high = Math.imul(high ^ unit, 0x01000193);
    low = Math.imul(low ^ unit, 0x5bd1e995) ^ (low >>> 15);
  };
  const addText = (text: string): void => {
    for (let at = 0; at < text.length; at++) addNumber(text.charCodeAt(at));
    addNumber(-1);
  };
  const around = new Set<unknown>();
  const add = (value: unknown): void => {
    if (typeof value === "function" || around.has(value)) return addText("other");
    if (typeof value !== "object" || value === null) return addText(`${typeof value} ${String(value as string)}`);
    if (ArrayBuffer.isView(value))
      return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).forEach(addNumber);
    around.add(value);
    for (const part of partsOf(value)) add(part);
    addText("end");
    around.delete(value);
  };
  add(values);
  return (high >>> 0) * 2 ** 21 + (low >>> 11);
}

function partsOf(object: object): Iterable<unknown> {
  if (Array.isArray(object) || object instanceof Map || object instanceof Set) return object as Iterable<unknown>;
  if (object instanceof Date) return [object.getTime()];
  if (object instanceof URL) return [object.href];
  const prototype: unknown = Object.getPrototypeOf(object);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) return [];
  return Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}
