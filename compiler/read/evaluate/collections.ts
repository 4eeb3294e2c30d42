// A `Set` is a list of its items, and a `Map` a list of its pairs, so that what is put in comes out again as itself.
import type { ts } from "../../typescript/index.js";
import { callValue } from "./calls.js";
import { equal, sameValue } from "./comparisons.js";
import { adopt } from "./detach.js";
import type { Evaluator } from "./evaluator.js";
import { isOnlyRead } from "./fixed-collections.js";
import { NEVER } from "./guards.js";
import {
  addItems,
  anyNumberOf,
  elementAt,
  exactItems,
  forgetItems,
  isUnrolled,
  itemsOf,
  one,
  pick,
  someItem,
} from "./lists.js";
import { repeatCallback } from "./repeat.js";
import { ofEachItem } from "./stand-ins.js";
import { UNDEFINED, type Item, type ListValue, type Value } from "./values.js";

const SET_OPERATIONS = new Set(["union", "intersection", "difference", "symmetricDifference"]);

export function newCollection(ev: Evaluator, collection: "set" | "map", from: Value, site: ts.Node): ListValue {
  // A text gives its letters.
  const items = from.kind === "constant" && from.value == null ? [] : itemsOf(ev, from, site);
  const keys =
    from.kind === "list"
      ? exactItems(ev, from, site)?.map((item) => (collection === "map" ? partOfPair(ev, item, 0, site) : item))
      : undefined;
  // An item that is there twice is kept once.
  const isExact = new Set(keys?.flatMap((key) => (key.kind === "constant" ? [key.value] : []))).size === items.length;
  return { ...ev.list(site, isExact ? items : items.map(anyNumberOf)), collection };
}

function partOfPair(ev: Evaluator, pair: Value, place: 0 | 1, site: ts.Node): Value {
  const part = (one: Value): Value => {
    if (one.kind !== "unknown") return elementAt(ev, one, place, site);
    return ev.ofType(site, () => undefined, { partOf: one.partOf ?? one.borrows });
  };
  return pair.kind === "choice" ? ev.choose(pair.options.map(([guard, single]) => [guard, part(single)])) : part(pair);
}

/** Returns nothing for a method that has no special meaning. */
export function callCollectionMethod(
  ev: Evaluator,
  self: ListValue,
  method: string,
  args: Item[],
  site: ts.Node,
): Value | undefined {
  const [first = UNDEFINED, second = UNDEFINED] = args.map(({ value }) => value);
  const isMap = self.collection === "map";
  const items = itemsOf(ev, self, site);
  const column = (place: 0 | 1, rows = items): Item[] =>
    isMap ? rows.map((row) => ({ ...row, repeats: undefined, value: partOfPair(ev, row.value, place, site) })) : rows;
  const pair = (key: Value, value: Value): ListValue => ev.list(site, [one(key), one(value)]);
  switch (method) {
    case "set":
    case "add":
      forgetItems(ev, self, []);
      adopt(ev, [isMap ? second : first], self);
      addItems(ev, self, [anyNumberOf(one(isMap ? pair(first, second) : first))]);
      return self;
    case "delete":
    case "clear":
      forgetItems(ev, self, []);
      return ev.unknown(site);
    case "get": {
      const keys = column(0);
      const mayMatch = ({ value: key }: Item): boolean =>
        key.kind !== "constant" ||
        first.kind !== "constant" ||
        Object.is(key.value, first.value) ||
        equal(ev, key, first, site) !== NEVER;
      const found = column(
        1,
        items.filter((_, row) => mayMatch(keys[row]!)),
      );
      const isSure = first.kind === "constant" && !first.soft && found.length === 1 && exactItems(ev, self, site);
      return isSure ? found[0]!.value : pick(ev, found, undefined, site);
    }
    case "keys":
    case "values":
      return ev.list(site, column(method === "keys" ? 0 : 1).map(anyNumberOf));
    case "entries":
      return ev.list(
        site,
        items.map((item) =>
          anyNumberOf(isMap ? item : { ...item, repeats: undefined, value: ofEachItem(pair(item.value, item.value)) }),
        ),
      );
    case "forEach":
      repeatCallback(ev, site, () => {
        // The callback may have added some.
        const rows = itemsOf(ev, self, site);
        callValue(ev, first, [someItem(ev, column(1, rows)), someItem(ev, column(0, rows)), self].map(one), site);
      });
      return UNDEFINED;
    case "has": {
      const rows = ev.dialect ? undefined : exactItems(ev, self, site);
      if (!rows || !isUnrolled(ev, rows) || !isOnlyRead(ev.sources, self.node)) return ev.unknown(site);
      const matches = column(0, rows.map(one)).map(({ value: key }) => sameValue(ev, first, key, site));
      return ev.boolean(matches.reduce((any, match) => ev.guards.or(any, match), NEVER));
    }
    default:
      if (!SET_OPERATIONS.has(method)) return undefined;
      return { ...ev.list(site, [...items, ...itemsOf(ev, first, site)].map(anyNumberOf)), collection: "set" };
  }
}
