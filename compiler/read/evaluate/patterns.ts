// Binding and assignment, with destructuring.
import { isAccess, isVar, symbolOf, ts, unwrap } from "../../typescript/index.js";
import { markEscaped } from "./escaped.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate, seenAt } from "./expressions.js";
import { ALWAYS } from "./guards.js";
import { isUndefined } from "./logic.js";
import { elementAt, itemsOf } from "./lists.js";
import { named } from "./local-tests.js";
import { define, getMember, propertyKey, setMember, spreadInto } from "./members.js";
import { findSlot } from "./scope.js";
import { lessBy, sizeOf, withSize } from "./sizes.js";
import { ABSENT, constant, UNDEFINED, type Scope, type Value } from "./values.js";

export function withDefault(ev: Evaluator, value: Value, initializer: ts.Expression | undefined, scope: Scope): Value {
  if (!initializer) return value;
  return ev.fork(
    isUndefined(ev, value),
    () => evaluate(ev, initializer, scope),
    () => value,
  );
}

export function bindPattern(ev: Evaluator, name: ts.BindingName, value: Value, scope: Scope): void {
  if (ts.isIdentifier(name)) {
    const hoisted = isVar(name.parent) && findSlot(scope, symbolOf(ev, name)?.valueDeclaration);
    if (hoisted) ev.assign(hoisted, named(ev, value));
    else scope.slots.set(name.parent, { value: named(ev, value), born: ev.birth() });
    return;
  }
  const taken: Value[] = [];
  name.elements.forEach((element, index) => {
    // A hole, as in `[, b]`.
    if (!element.name) return;
    let part: Value;
    if (ts.isArrayBindingPattern(name)) {
      part = element.dotDotDotToken
        ? restOfList(ev, value, index, element.name)
        : elementAt(ev, value, index, element.name);
    } else if (element.dotDotDotToken) {
      const rest = ev.object(element);
      spreadInto(ev, rest, value, element);
      for (const key of taken) {
        if (key.kind === "constant") rest.properties.delete(String(key.value));
        else define(ev, rest, key, { value: ABSENT, node: element, type: () => undefined });
      }
      part = rest;
    } else {
      const key = propertyKey(ev, element.propertyName ?? (element.name as ts.Identifier), scope);
      taken.push(key);
      // A field that is only named here is read where the variable is used.
      part = getMember(ev, value, key, element.name, { quietly: ts.isIdentifier(element.name) });
    }
    bindPattern(ev, element.name, seenAt(ev, withDefault(ev, part, element.initializer, scope), element.name), scope);
  });
}

function restOfList(ev: Evaluator, list: Value, from: number, site: ts.Node): Value {
  const items = itemsOf(ev, list, site);
  const isExact = items.slice(0, from).every((item) => !item.many && item.when === ALWAYS);
  return ev.list(
    site,
    isExact ? items.slice(from) : withSize(items, () => lessBy(ev, sizeOf(ev, items, site), from, site)),
  );
}

/** Assigns to a variable, a property, or each of those in a pattern. */
export function assignTo(ev: Evaluator, target: ts.Expression, value: Value, scope: Scope | undefined): void {
  const place = unwrap(target);
  if (ts.isIdentifier(place)) {
    const slot = findSlot(scope, symbolOf(ev, place)?.valueDeclaration);
    if (slot && !ev.isOld(slot)) ev.assign(slot, named(ev, value));
  } else if (isAccess(place)) {
    setMember(ev, ...ownerAndKey(ev, place, scope), value, place);
  } else {
    // The parts are known by their types from here on.
    if (!ev.dialect) markEscaped(ev, [value]);
    if (ts.isBinaryExpression(place))
      ev.fork(
        ev.guards.fresh(),
        () => evaluate(ev, place.right, scope),
        () => UNDEFINED,
      );
    for (const part of partsOfPattern(place)) assignTo(ev, part, ev.unknown(part, { owner: ev.unknown(place) }), scope);
  }
}

function ownerAndKey(ev: Evaluator, place: ts.AccessExpression, scope: Scope | undefined): [Value, Value] {
  const owner = evaluate(ev, place.expression, scope);
  return [
    owner,
    ts.isPropertyAccessExpression(place) ? constant(place.name.text) : evaluate(ev, place.argumentExpression, scope),
  ];
}

/**
 * Works out where an assignment goes, which happens once and before its right side, as in `queue.pop().tries += 1`.
 * Gives what is there if the operator `reads` it, and a function that assigns.
 */
export function openPlace(
  ev: Evaluator,
  target: ts.Expression,
  scope: Scope | undefined,
  reads: boolean,
): [held: Value, assign: (value: Value) => void] {
  const place = unwrap(target);
  if (!isAccess(place) || ev.dialect || ev.sources.isNamespace(place.expression))
    return [reads ? evaluate(ev, target, scope) : UNDEFINED, (value) => assignTo(ev, target, value, scope)];
  let parts: [Value, Value] = [UNDEFINED, UNDEFINED];
  const find = (): Value => {
    parts = ownerAndKey(ev, place, scope);
    return reads ? getMember(ev, ...parts, place) : UNDEFINED;
  };
  const held = (reads ? ev.now.replays?.trace(place, find) : undefined) ?? find();
  return [seenAt(ev, held, target), (value) => setMember(ev, ...parts, value, place)];
}

function partsOfPattern(pattern: ts.Expression): ts.Expression[] {
  if (ts.isArrayLiteralExpression(pattern)) return [...pattern.elements];
  if (ts.isSpreadElement(pattern)) return [pattern.expression];
  if (ts.isBinaryExpression(pattern)) return [pattern.left];
  if (!ts.isObjectLiteralExpression(pattern)) return [];
  return pattern.properties.flatMap((property) => {
    if (ts.isPropertyAssignment(property)) return property.initializer;
    if (ts.isSpreadAssignment(property)) return property.expression;
    return ts.isShorthandPropertyAssignment(property) ? property.name : [];
  });
}
