// A promise holds back a throw, and the credit for a pause, until it is awaited.
import type { ts } from "ts-morph";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER } from "./guards.js";
import { itemsOf, one } from "./lists.js";
import { UNDEFINED, type Promised, type Single, type Value } from "./values.js";

export function promised(ev: Evaluator, work: () => Value): Promised {
  const { now, guards } = ev;
  const before = now.paused;
  let value: Value = UNDEFINED;
  now.paused = NEVER;
  const rejected = ev.catching(() => (value = awaited(ev, work())));
  const { paused } = now;
  now.paused = before;
  now.guard = guards.or(now.guard, rejected);
  return { kind: "promise", value, rejected, paused };
}

export function awaited(ev: Evaluator, value: Value): Value {
  return ev.each(value, (single) => {
    if (single.kind === "promise") {
      ev.now.paused = ev.guards.or(ev.now.paused, ev.guards.and(ev.now.guard, single.paused));
      ev.raise(single.rejected);
      return single.value;
    }
    if (single.kind !== "unknown") return single;
    const type = typeOf(ev, single);
    const settled = type && ev.checker.getAwaitedType(type);
    if (type && settled === type) return single;
    ev.mayThrow();
    return ev.ofType(single.node, () => settled);
  });
}

export function callPromiseMethod(ev: Evaluator, promise: Single, method: string, args: Value[], site: ts.Node): Value {
  const [first = UNDEFINED, second = UNDEFINED] = args;
  const isGiven = (handler: Value): boolean => handler.kind !== "constant";
  const onRejected = method === "catch" ? first : second;
  const settle = (): Value => {
    const { now } = ev;
    let value: Value = UNDEFINED;
    const thrown = ev.catching(() => (value = awaited(ev, promise)));
    now.guard = ev.guards.or(now.guard, thrown);
    if (method === "finally") callValue(ev, first, [], site);
    return ev.fork(
      thrown,
      () => {
        if (isGiven(onRejected)) return callValue(ev, onRejected, [one(ev.ofType(site, () => undefined))], site);
        ev.raise(thrown);
        return UNDEFINED;
      },
      () => (method === "then" && isGiven(first) ? callValue(ev, first, [one(value)], site) : value),
    );
  };
  return promised(ev, settle);
}

/** `Promise.all`. */
export function awaitAll(ev: Evaluator, list: Value, site: ts.Node): Value {
  const settle = (): Value => {
    const items = itemsOf(ev, list, site).map((item) => {
      if (!item.many)
        return {
          ...item,
          value: ev.fork(
            item.when,
            () => awaited(ev, item.value),
            () => UNDEFINED,
          ),
        };
      // The list may be empty, so awaiting this item must neither end a path nor count as a pause.
      const { guard, paused } = ev.now;
      ev.mayThrow();
      const after = ev.now.guard;
      let value: Value = UNDEFINED;
      ev.now.guard = guard;
      ev.catching(() => (value = awaited(ev, item.value)));
      Object.assign(ev.now, { guard: after, paused });
      return { ...item, value };
    });
    return ev.list(site, items);
  };
  return promised(ev, settle);
}
