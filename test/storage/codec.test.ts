import { deepStrictEqual } from "node:assert";
import vm from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Codec } from "../../runtime/saving/codec.js";
import { apply, diff } from "../../runtime/saving/patch.js";

class Point {
  x: unknown;
  constructor(x: unknown) {
    this.x = x;
  }
}
class Purse {
  #coins: bigint;
  constructor(coins: bigint) {
    this.#coins = coins;
  }
  get coins() {
    return this.#coins;
  }
}
const codec = new Codec([
  Point,
  { name: "Purse", type: Purse, save: (purse: Purse) => purse.coins, load: (coins: bigint) => new Purse(coins) },
]);
const throughText = (value: unknown): any =>
  codec.decode(JSON.parse(Buffer.from(JSON.stringify(codec.encode(value, "v"))).toString()));

const text = fc.oneof(
  fc.constantFrom(
    "__proto__",
    "$",
    "v",
    "n",
    "toJSON",
    "constructor",
    "Date",
    "class",
    "",
    "0",
    "\0",
    "\ud800",
    "\udc00",
    "한글",
  ),
  fc.string({ unit: "binary" }),
);
const { any } = fc.letrec<{ any: unknown }>((tie) => {
  const pairs = fc.array(fc.tuple(text, tie("any")), { maxLength: 4 });
  return {
    any: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        text,
        fc.double(),
        fc.bigInt(),
        fc.date({ noInvalidDate: true }),
        fc.constantFrom(null, undefined, true, -0, NaN, -Infinity),
        fc.uint8Array(),
        fc.int16Array(),
        fc.float64Array(),
        fc.bigInt64Array(),
      ),
      fc.sparseArray(tie("any"), { maxLength: 5 }),
      fc.array(tie("any"), { maxLength: 4 }),
      pairs.map((all) => Object.fromEntries(all)),
      pairs.map((all) => Object.setPrototypeOf(Object.fromEntries(all), null)),
      pairs.map((all) => new Map(all)),
      fc.array(tie("any"), { maxLength: 3 }).map((all) => new Set(all)),
      tie("any").map((x) => new Point(x)),
    ),
  };
});

test("every supported value comes back, and so does its own encoding taken as data", () => {
  fc.assert(
    fc.property(any, (value) => {
      const json = codec.encode(value, "v");
      deepStrictEqual(throughText(value), value);
      deepStrictEqual(throughText(json), json);
      expect(JSON.stringify(codec.encode(throughText(value), "v"))).toBe(JSON.stringify(json));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a view keeps its own bytes and no others", () => {
  const { buffer } = Uint8Array.from({ length: 16 }, (_, at) => at);
  for (const view of [new Uint16Array(buffer, 2, 3), new DataView(buffer, 1, 3), Buffer.from(buffer, 5, 2), buffer])
    deepStrictEqual(throughText(view), view);
  expect(throughText(new Uint16Array(buffer, 2, 3)).buffer.byteLength).toBe(6);
});

test("an invalid date, a list with added keys and a class with private state come back", () => {
  expect(throughText(new Date(NaN)).getTime()).toBeNaN();
  deepStrictEqual(throughText(/(?<a>b)/.exec("ab")), /(?<a>b)/.exec("ab"));
  expect(throughText(new Purse(3n)).coins).toBe(3n);
});

test("values from another realm are saved", () => {
  const source = "({ a: [1], b: new Map([[1, new Date(2)]]), c: new Uint8Array(2) })";
  deepStrictEqual(throughText(vm.runInNewContext(source)), vm.runInThisContext(source));
});

const circle: any = { a: [] };
circle.a.push(circle);
test.each<[string, unknown]>([
  ["v.a[1] cannot be saved: it is a function", { a: [0, () => {}] }],
  ['v["a b"] cannot be saved: it is a symbol', { "a b": Symbol() }],
  ["v.a[0] cannot be saved: it contains itself", circle],
  ["v.k cannot be saved: it is an instance of RegExp", new Map([["k", /a/]])],
  ["v.x cannot be saved: it is an instance of Promise", new Point(Object.assign(Promise.resolve(), { [Symbol()]: 1 }))],
  ["v cannot be saved: it is an instance of Sub", new (class Sub extends Point {})(1)],
  ["v cannot be saved: it is an instance of Map", new (class Map {})()],
  ["v[0] cannot be saved: it has a symbol", [Object.assign([], { [Symbol()]: 1 })]],
  ["v.a cannot be saved: it is a Set with the added property", { a: Object.assign(new Set(), { b: 1 }) }],
  [
    "v.a cannot be saved: closed",
    {
      a: {
        get b() {
          throw new Error("closed");
        },
      },
    },
  ],
])("%s", (message, value) => {
  expect(() => codec.encode(value, "v")).toThrow(
    expect.objectContaining({ code: "unsaveable", message: expect.stringContaining(message) }),
  );
});

test("what is not too deep to save can be compared and loaded", () => {
  const nested = (depth: number, leaf: number) =>
    Array.from({ length: depth }).reduce((inner) => new Map([[0, inner]]), leaf);
  const [a, b] = [codec.encode(nested(500, 1), "v"), codec.encode(nested(500, 2), "v")];
  const loaded = codec.decode(apply(a, JSON.parse(JSON.stringify(diff(a, b)))));
  expect(JSON.stringify(codec.encode(loaded, "v"))).toBe(JSON.stringify(b));
  expect(() => codec.encode(nested(501, 1), "v")).toThrow("nested more than 500 deep");
});

test.each(["Function", "Point", "constructor", "__proto__"])("loading builds no unregistered %s", (name) => {
  expect(() => new Codec().decode({ $: "class", n: name, v: {} })).toThrow(
    expect.objectContaining({ code: "thread-mismatch" }),
  );
  expect(() => new Codec().decode({ $: name, v: "?" })).toThrow(expect.objectContaining({ code: "storage" }));
});

test("a load that throws is a mismatch", () => {
  const strict = new Codec([
    {
      name: "Point",
      type: Point,
      save: () => 0,
      load: () => {
        throw new Error("too old");
      },
    },
  ]);
  expect(() => strict.decode(codec.encode(new Point(1), "v"))).toThrow(
    expect.objectContaining({ code: "thread-mismatch" }),
  );
});

test("classes that cannot be saved are refused at once", () => {
  for (const classes of [
    Point,
    [undefined],
    [() => {}],
    [Purse],
    [Point, { name: "Point", type: class {} }],
    [{ name: "P", type: Point, save: () => 0 }],
  ])
    expect(() => new Codec(classes as any)).toThrow(expect.objectContaining({ code: "invalid-input" }));
});
