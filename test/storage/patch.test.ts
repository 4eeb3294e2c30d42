import fc from "fast-check";
import { expect, test } from "vitest";
import { apply, diff } from "../../runtime/saving/patch.js";

const copy = (json: unknown) => JSON.parse(JSON.stringify(json));
const LONG = "😀".repeat(20);
const key = fc.constantFrom("a", "b", "c", "0", "7", "4294967294", "4294967295", "__proto__", "constructor", "s", "o");
const { json } = fc.letrec<{ json: any }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, "1", "", LONG, `${LONG}😀`, `${LONG}😁`, `x${LONG}`, `${LONG}x${LONG}`),
    fc.array(tie("json"), { maxLength: 6 }),
    fc.array(fc.tuple(key, tie("json")), { maxLength: 5 }).map((pairs) => Object.fromEntries(pairs)),
  ),
}));

/** Shares what it leaves alone, as a step does. */
function edited(old: any, [choice, ...rest]: number[], fresh: any): any {
  if (choice === undefined || typeof old !== "object" || old === null) return fresh;
  const entries = Object.entries(old);
  const at = (choice >> 3) % (entries.length || 1);
  const [entry = ["a", 0] as [string, unknown]] = entries.splice(at, 1);
  if (choice % 8 === 0) entries.push(entry);
  else if (choice % 8 === 1) entries.unshift(entry, ["new", entry[1]]);
  else if (choice % 8 === 2) entries.splice(at, 0, ["new", fresh], entry);
  else if (choice % 8 > 3) entries.splice(at, 0, [entry[0], edited(entry[1], rest, fresh)]);
  return Array.isArray(old) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function checkChain(versions: any[]) {
  let [kept, usedUp] = [copy(versions[0]), copy(versions[0])];
  for (let at = 1; at < versions.length; at++) {
    const patch = diff(versions[at - 1], versions[at]);
    const before = kept;
    if (patch) [kept, usedUp] = [apply(kept, copy(patch)), apply(usedUp, copy(patch), true)];
    expect(JSON.stringify([before, kept, usedUp])).toBe(JSON.stringify([versions[at - 1], versions[at], versions[at]]));
  }
}

test("a patch turns any value into any other", () => {
  fc.assert(fc.property(fc.array(json, { minLength: 2 }), checkChain), { seed: 1, numRuns: 1000 });
});

test("patches follow a chain of edits", () => {
  const edits = fc.array(
    fc.array(fc.tuple(fc.array(fc.nat(255), { minLength: 1, maxLength: 4 }), json), { maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(json), edits, (first, steps) => {
      const versions = [first];
      for (const step of steps)
        versions.push(step.reduce((old, [path, fresh]) => edited(old, path, fresh), versions.at(-1)!));
      checkChain(versions);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test("equal values have no patch", () => {
  fc.assert(
    fc.property(json, (value) => diff(value, copy(value)) === undefined),
    { seed: 3 },
  );
});

const list = Array.from({ length: 500 }, (_, id) => ({ id, text: `${id} `.repeat(100) }));
const prose = list.map(({ text }) => text).join("");
const flags = list.map(({ id }) => ((id * id) % 37) % 2);
const byName = list.map((item) => [`k${item.id}`, item.id]);
test.each<[string, any, any]>([
  ["an append", list, [...list, { id: -1 }]],
  ["a sliding window", list, [...list.slice(3), { id: -1 }]],
  ["a sliding window of repeats", flags, [...flags.slice(3), 1]],
  ["a window that slides while an item changes", list, [...list.with(250, { ...list[250]!, id: -1 }).slice(1), 0]],
  ["an edit in the middle", list, list.with(250, { ...list[250]!, id: -1 })],
  ["a growing text", prose, `${prose}more`],
  ["a text that grows at its start", prose, `more${prose}`],
  ["an edit in the middle of a text", prose, prose.replace("250", "two hundred and fifty")],
  ["a key that moves to the end", Object.fromEntries(byName), Object.fromEntries([...byName.slice(1), byName[0]!])],
])("the patch is small for %s", (_name, before, after) => {
  for (const version of [after, copy(after)]) {
    checkChain([before, version]);
    expect(JSON.stringify(diff(before, version)).length).toBeLessThan(100);
  }
});
