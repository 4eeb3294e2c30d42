// A promise holds back a throw, and the credit for a pause, until it is awaited.
import { hasBody, isAssignment, isType, isWaitedFor, methodOf, ts } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import { functionOf } from "./class-members.js";
import { deferred } from "./deferred.js";
import { detached } from "./detach.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER } from "./guards.js";
import { itemsOf, one } from "./lists.js";
import { getMember } from "./members.js";
import { inOnePass, perhaps } from "./repeat.js";
import {
  constant,
  native,
  UNDEFINED,
  type Item,
  type Native,
  type Promised,
  type Single,
  type Value,
} from "./values.js";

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

/** Code that goes on by itself. Unless it is waited for where it starts, what follows may come before or after it. */
export function started(ev: Evaluator, site: ts.Node, work: () => Value): Promised {
  const isInOrder = site === ev.now.root || isWaitedFor(site);
  if (!isInOrder) return deferred(ev, () => perhaps(ev, () => promised(ev, work)));
  return !ev.dialect && isOneOfSeveral(site) ? besideOthers(ev, () => promised(ev, work)) : promised(ev, work);
}

/** Whether a call is an item of a list, or is made for each, as those are that `Promise.all` waits for. */
function isOneOfSeveral(site: ts.Node): boolean {
  const { parent } = site;
  if (ts.isArrowFunction(parent) && parent.body === site) return isOneOfSeveral(parent);
  return (
    ts.isArrayLiteralExpression(parent) || (/^(map|flatMap|from)$/.test(methodOf(parent)) && !ts.isCallExpression(site))
  );
}

/** Tasks take turns at each `await`, so one may see what another has half done, and they finish in any order. */
function besideOthers<T>(ev: Evaluator, work: () => T): T {
  const [result, assigned] = inOnePass(ev, () => deferred(ev, work));
  // Of two tasks that assign one variable, either may come last.
  for (const slot of assigned) {
    if (slot.isOfTask) slot.volatile = true;
    slot.isOfTask = true;
  }
  return result;
}

/** `new Promise`. It holds whatever its `resolve` is given. */
export function newPromise(ev: Evaluator, executor: Value, site: ts.Node): Promised {
  const results: Value[] = [];
  const resolve: Native = {
    ...native(([result = UNDEFINED]) => (results.push(...detached(ev, result, 0)), UNDEFINED)),
    onHandOver: () => results.push(ev.unknown(site)),
  };
  return started(ev, site, () => {
    callValue(ev, executor, [one(resolve), one(native(() => UNDEFINED))], site);
    ev.mayThrow();
    const isKept = results.length === 0 || keepsResolve(executor);
    return isKept ? ev.unknown(site) : ev.anyOf(results);
  });
}

/** Whether an executor may store its `resolve`, or a function that calls it, for code that is not followed. */
function keepsResolve(executor: Value): boolean {
  const stores = (node: ts.Node): boolean =>
    isAssignment(node) ||
    (ts.isPropertyAccessExpression(node) && /^(push|unshift)$/.test(node.name.text)) ||
    node.forEachChild(stores) === true;
  return executor.kind !== "function" || stores(executor.node);
}

export function awaited(ev: Evaluator, value: Value): Value {
  return ev.each(value, (single) => {
    if (single.kind === "promise") {
      ev.now.paused = ev.guards.or(ev.now.paused, ev.guards.and(ev.now.guard, single.paused));
      ev.raise(single.rejected);
      return single.value;
    }
    if (single.kind === "object" && single.properties.has("then")) return awaitThenable(ev, single);
    if (single.kind !== "unknown") return single;
    const type = typeOf(ev, single);
    const settled = type && ev.checker.getAwaitedType(type);
    if (type && settled === type) return single;
    // A channel holds data. It is typed as a promise only where an async helper returns it.
    if (ev.dialect && (single.field ?? single.owner?.field) !== undefined)
      return { ...single, views: { type: () => settled, earlier: undefined } };
    if (isType(settled, "never")) return ev.fail();
    const then = type?.getProperty("then")?.valueDeclaration;
    if (then && hasBody(then)) ev.modelCalls.noteLost(functionOf(then)!, "not-followed", single.node);
    ev.mayThrow();
    return ev.ofType(single.node, () => settled, { origins: single.origins, perUse: single.perUse });
  });
}

/** `await` calls the `then` of any object that has one. */
function awaitThenable(ev: Evaluator, object: Extract<Single, { kind: "object" }>): Value {
  const { node } = object;
  const then = getMember(ev, object, constant("then"), node);
  // A `then` in a record of data, as in a condition's `if` and `then`, is left alone.
  if (ev.singles(then).every(({ kind }) => kind !== "function")) return object;
  const settle = one(native(() => UNDEFINED));
  callValue(ev, then, [settle, settle], node, object);
  ev.mayThrow();
  return ev.ofType(node, () => ev.checker.getAwaitedType(ev.checker.getTypeAtLocation(node)));
}

/** A race calls the `then` of every item, whichever wins. */
export function begun(ev: Evaluator, item: Item, site: ts.Node): Item {
  if (!ev.singles(item.value).some((single) => single.kind === "object" && single.properties.has("then"))) return item;
  if (!item.many) return { ...item, value: promised(ev, () => item.value) };
  ev.modelCalls.noteLost(item.value, "not-followed", site);
  return item;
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
  return started(ev, site, settle);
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
