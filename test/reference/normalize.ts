// Takes out of a result what is free to differ between two servers: ids, times, and keys with nothing in them.
const ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;
const MESSAGE_TYPES = ["human", "ai", "tool", "system"];

function isEmpty(value: unknown) {
  return value == null || (typeof value === "object" && Object.keys(value).length === 0);
}

/** Each id becomes the number of its first use, so it still shows which two are the same. */
export function normalize(result: unknown) {
  const ids = new Map<string, string>();
  const numbered = (id: string) => ids.get(id) ?? ids.set(id, `#${ids.size + 1}`).get(id);
  const walk = (value: any, key = ""): any => {
    if (/(_at|At)$/.test(key)) return Number.isNaN(Date.parse(value)) ? value : "time";
    if (typeof value === "string")
      return key === "id" || key === "interrupt_id" || ID.test(value) ? numbered(value) : value;
    if (Array.isArray(value)) return value.map((item) => walk(item));
    if (typeof value !== "object" || value === null) return value;
    const isMessage = MESSAGE_TYPES.includes(value.type);
    const entries = Object.entries(value).filter(([, inner]) => !(isMessage && isEmpty(inner)));
    return Object.fromEntries(
      entries.sort(([a], [b]) => a.localeCompare(b)).map(([name, inner]) => [name, walk(inner, name)]),
    );
  };
  return walk(JSON.parse(JSON.stringify(result ?? null)));
}
