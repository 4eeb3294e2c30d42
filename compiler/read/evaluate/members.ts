// Reading and writing properties.
import { ts } from "ts-morph";
import { propertyType } from "../types.js";
import { expand } from "./by-type.js";
import { callValue } from "./calls.js";
import { dslMember } from "./dsl.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { ALWAYS, NEVER } from "./guards.js";
import { changeLent, lend } from "./lent.js";
import { declarationOf, elementAt, forgetItems, lengthOf, one } from "./lists.js";
import {
  ABSENT,
  constant,
  fieldOfParts,
  OWNS_SOME,
  UNDEFINED,
  type ListValue,
  type ObjectValue,
  type Property,
  type Scope,
  type Single,
  type Unknown,
  type Value,
} from "./values.js";

export function keyOf(ev: Evaluator, name: ts.PropertyName, scope: Scope | undefined): Value {
  return ts.isComputedPropertyName(name) ? evaluate(ev, name.expression, scope) : constant(name.text, name);
}

/** A key as constants, where its type lists them. */
function spellKey(ev: Evaluator, key: Value): Value {
  return ev.each(key, (single) => (single.kind === "unknown" ? expand(ev, single) : single));
}

export function fieldValue(ev: Evaluator, field: string, site: ts.Node, type?: () => ts.Type | undefined): Unknown {
  const traits = { field, partOf: field, repeats: field };
  return type ? ev.ofType(site, type, traits) : ev.unknown(site, traits);
}

export function getMember(ev: Evaluator, base: Value, key: Value, site: ts.Node, how?: { quietly: boolean }): Value {
  return ev.each(base, (owner) => {
    if (owner.kind === "unknown") return memberOfUnknown(ev, owner, key, site);
    return ev.each(spellKey(ev, key), (name) => {
      if (name.kind !== "constant") return anyMember(ev, owner, site);
      const text = String(name.value);
      switch (owner.kind) {
        case "state":
          if (!ev.now.fields.has(text)) return ev.unknown(site);
          if (!how?.quietly) ev.read(text, site);
          return fieldValue(ev, text, site);
        case "object":
          return memberOfObject(ev, owner, text, site);
        case "list":
          if (text === "length") return lengthOf(ev, owner, site);
          return /^\d+$/.test(text) ? elementAt(ev, owner, Number(text), site) : ev.unknown(site);
        case "function":
          return staticMember(ev, owner.node, owner.scope, text) ?? ev.unknown(site);
        case "native":
          return owner.member?.(text) ?? ev.unknown(site);
        case "constant":
          if (owner.value == null && !owner.soft) ev.raise(ALWAYS);
          return ev.unknown(site);
        default: {
          const countsRun = owner.kind === "run" && (text === "visit" || text === "step");
          return dslMember(ev, owner, text) ?? ev.unknown(site, { countsRun });
        }
      }
    });
  });
}

function memberOfUnknown(ev: Evaluator, owner: Unknown, key: Value, site: ts.Node): Value {
  if (ev.now.thrown !== undefined && (owner.shaky || (owner.views.type()?.flags ?? 0) & ts.TypeFlags.Any))
    ev.mayThrow();
  const declared = (): ts.Type | undefined => owner.views.type()?.getNonNullableType();
  if (key.kind === "constant" && key.value === "length") {
    const { field } = owner;
    if (field !== undefined && ev.now.fields.get(field)?.combine === "concat") {
      return { kind: "linear", field, scale: 1, offset: 0 };
    }
    const type = declared();
    const isLength = type && (ev.checker.isArrayLikeType(type) || type.flags & ts.TypeFlags.StringLike);
    if (isLength && !(type.flags & ts.TypeFlags.Any)) return ev.unknown(site, { least: 0, owner });
  }
  return ev.unknown(site, { owner, partOf: fieldOfParts(owner), shaky: ts.isElementAccessExpression(site) });
}

/** A lookup by a key that is not known. */
function anyMember(ev: Evaluator, owner: Single, site: ts.Node): Value {
  if (owner.kind === "list") return elementAt(ev, owner, undefined, site);
  if (owner.kind !== "object" || owner.open !== NEVER || owner.unstable) return ev.unknown(site, { shaky: true });
  return ev.anyOf([...[...owner.properties.keys()].map((key) => memberOfObject(ev, owner, key, site)), UNDEFINED]);
}

function isUnstable({ unstable }: ObjectValue, key: string): boolean {
  return unstable === true || unstable?.has(key) === true;
}

function memberOfObject(ev: Evaluator, object: ObjectValue, key: string, site: ts.Node): Value {
  const property = object.properties.get(key);
  if (property && ev.dialect?.isLasting(property.value)) return property.value;
  if (isUnstable(object, key) || property?.volatile) return ev.unknown(site);
  if (property?.getter) return callValue(ev, property.value, [], site, object);
  const isSoft = object.soft && ev.isOld(object);
  const value = property?.value ?? ABSENT;
  return ev.each(value, (single) => {
    if (single.kind === "unknown" && single.field !== undefined) ev.read(single.field, site);
    if (single.kind !== "absent") return isSoft && single.kind === "constant" ? { ...single, soft: true } : single;
    const missing = isSoft || key in Object.prototype ? ALWAYS : object.open;
    return ev.select(missing, ev.unknown(site, { partOf: object.borrows }), UNDEFINED);
  });
}

function staticMember(ev: Evaluator, owner: ts.Node, scope: Scope | undefined, key: string): Value | undefined {
  if (!ts.isClassLike(owner)) return undefined;
  for (const member of owner.members) {
    const flags = ts.getCombinedModifierFlags(member);
    if (!(flags & ts.ModifierFlags.Static) || member.name?.getText() !== key) continue;
    if (ts.isMethodDeclaration(member) && member.body) return { kind: "function", node: member, scope };
    if (ts.isPropertyDeclaration(member) && member.initializer) {
      const isFixed = flags & ts.ModifierFlags.Readonly || ts.isFunctionLike(member.initializer);
      if (isFixed) return evaluate(ev, member.initializer, scope);
    }
  }
  return undefined;
}

/** Notes that a function changes something that outlives it. From then on, nothing that is read from it is known. */
export function destabilise(ev: Evaluator, container: ObjectValue | ListValue, key?: string): void {
  const { unstable } = container;
  if (unstable === true || (key !== undefined && unstable?.has(key))) return;
  container.unstable = key === undefined ? true : new Set(unstable).add(key);
  ev.surprises++;
}

export function setMember(ev: Evaluator, base: Value, key: Value, value: Value, site: ts.Node): void {
  ev.each(base, (owner) => {
    if (owner.kind === "state") ev.mutate(key.kind === "constant" ? String(key.value) : "", site);
    else if (owner.kind === "unknown" && owner.partOf !== undefined) ev.mutate(owner.partOf, site);
    else if (owner.kind === "unknown") {
      owner.facts.set(OWNS_SOME, ALWAYS);
      changeLent(ev, owner, key, value, site);
      lend(ev, [value]);
    } else if (owner.kind === "list") forgetItems(ev, owner, [value]);
    else if (owner.kind === "object") {
      const setter = key.kind === "constant" && owner.setters?.get(String(key.value));
      if (setter) return callValue(ev, setter, [one(value)], site, owner);
      if (ev.isOld(owner)) lend(ev, [value]);
      const source = ts.isBinaryExpression(site.parent) && site.parent.left === site ? site.parent : site;
      const node = ts.isPropertyAccessExpression(site) ? site.name : site;
      define(ev, owner, key, { value, node, type: () => ev.checker.getTypeAtLocation(source) });
    }
    return UNDEFINED;
  });
}

export function define(ev: Evaluator, object: ObjectValue, key: Value, given: Omit<Property, "born">): void {
  ev.each(spellKey(ev, key), (name) => {
    const text = name.kind === "constant" ? String(name.value) : undefined;
    if (ev.isOld(object)) destabilise(ev, object, text);
    else if (text === undefined) forgetProperties(ev, object, given.node);
    else {
      const property = object.properties.get(text) ?? { ...given, value: ABSENT, born: object.born };
      object.properties.set(text, Object.assign(property, { ...given, value: property.value }));
      ev.assign(property, given.value);
    }
    return UNDEFINED;
  });
}

/** A subclass comes first, and keeps its own. */
export function defineSetter(ev: Evaluator, object: ObjectValue, node: ts.SetAccessorDeclaration, scope: Scope | undefined): void {
  const key = keyOf(ev, node.name, scope);
  if (key.kind !== "constant" || !node.body || object.setters?.has(String(key.value))) return;
  (object.setters ??= new Map()).set(String(key.value), { kind: "function", node, scope });
}

/** Any key of an object may have been written, on the current paths. */
export function forgetProperties(ev: Evaluator, object: ObjectValue, site: ts.Node): void {
  const outermost = ev.now.repetitions.find((repetition) => object.born.time < repetition.since);
  object.open = ev.guards.or(object.open, outermost?.entry ?? ev.now.guard);
  for (const property of object.properties.values()) {
    ev.assign(property, ev.anyOf([property.value, ev.ofType(site, () => undefined)]));
  }
}

export function spreadInto(ev: Evaluator, target: ObjectValue, source: Value, site: ts.Node): void {
  ev.each(expand(ev, source), (spread) => {
    if (spread.kind === "state") {
      for (const field of ev.now.fields.keys()) {
        const value = fieldValue(ev, field, site, () => undefined);
        define(ev, target, constant(field), { value, node: site, type: () => undefined });
      }
    } else if (spread.kind === "unknown" || (spread.kind === "object" && spread.unstable === true)) {
      forgetProperties(ev, target, site);
      target.borrows ??= spread.kind === "unknown" ? (spread.partOf ?? spread.borrows) : undefined;
    } else if (spread.kind === "object") {
      target.borrows ??= spread.borrows;
      ev.fork(
        spread.open,
        () => (forgetProperties(ev, target, site), UNDEFINED),
        () => UNDEFINED,
      );
      for (const [key, property] of spread.properties) copyProperty(ev, target, spread, key, property);
    }
    return UNDEFINED;
  });
}

function copyProperty(ev: Evaluator, target: ObjectValue, source: ObjectValue, key: string, property: Property): void {
  const { checker } = ev;
  const { node } = property;
  const isKnown = !isUnstable(source, key) && !property.volatile && !property.getter;
  // The type of what a property was first given says nothing of what it holds after a change.
  const type = isKnown
    ? property.type
    : () => propertyType(checker, checker.getTypeAtLocation(declarationOf(source.node)), key);
  ev.each(isKnown ? property.value : ev.ofType(node, type, { optional: true }), (value) => {
    if (value.kind !== "absent") define(ev, target, constant(key), { value, node, type });
    return UNDEFINED;
  });
}
