// Binding and assignment, with destructuring.
import { isVar, symbolOf, ts, unwrap } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate, seenAt } from "./expressions.js";
import { ALWAYS } from "./guards.js";
import { isUndefined } from "./logic.js";
import { elementAt, itemsOf } from "./lists.js";
import { named } from "./local-tests.js";
import { getMember, propertyKey, setMember, spreadInto } from "./members.js";
import { findSlot } from "./scope.js";
import { lessBy, sizeOf, withSize } from "./sizes.js";
import { constant, type Scope, type Value } from "./values.js";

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
  const taken: string[] = [];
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
      for (const key of taken) rest.properties.delete(key);
      part = rest;
    } else {
      const key = propertyKey(ev, element.propertyName ?? (element.name as ts.Identifier), scope);
      if (key.kind === "constant") taken.push(String(key.value));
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
  } else if (ts.isPropertyAccessExpression(place)) {
    setMember(ev, evaluate(ev, place.expression, scope), constant(place.name.text), value, place);
  } else if (ts.isElementAccessExpression(place)) {
    const base = evaluate(ev, place.expression, scope);
    setMember(ev, base, evaluate(ev, place.argumentExpression, scope), value, place);
  } else {
    for (const part of partsOfPattern(place)) assignTo(ev, part, ev.unknown(part, { owner: ev.unknown(place) }), scope);
  }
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
