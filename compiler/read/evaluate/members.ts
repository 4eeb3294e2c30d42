// Reading and writing properties.
import { isType, propertyType, syntaxPart, ts, type Type } from "../../typescript/index.js";
import { expand, typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import { changeCopies } from "./copies.js";
import { memberValue } from "./decorators.js";
import { noteLateChange } from "./deferred.js";
import { adopt, detached } from "./detach.js";
import { dslMember } from "./dsl.js";
import type { Evaluator } from "./evaluator.js";
import { noteHandOvers } from "./hand-overs.js";
import { evaluate } from "./expressions.js";
import { ALWAYS, NEVER } from "./guards.js";
import { changeEscaped, markEscaped, store } from "./escaped.js";
import { holesLeft } from "./list-changes.js";
import { declarationOf, elementAt, forgetItems, itemOfUnknown, one } from "./lists.js";
import { destabilise, isFilledAtLoad, markChanges, noteChange } from "./modules.js";
import { pathInto, pathOfField } from "./paths.js";
import { ANY_COUNT } from "./ranges.js";
import { noteGrowth } from "./repeat.js";
import { lengthOf } from "./sizes.js";
import { oneOfMany } from "./stand-ins.js";
import { ABSENT, constant, fieldOfParts, isReference, UNDEFINED } from "./values.js";
import type { Closure, ObjectValue, Property, Scope, Single, Unknown, Value } from "./values.js";

export function propertyKey(ev: Evaluator, name: ts.PropertyName, scope: Scope | undefined): Value {
  return ts.isComputedPropertyName(name) ? evaluate(ev, name.expression, scope) : constant(name.text, name);
}

/** A key as constants, where its type lists them. */
function spellKey(ev: Evaluator, key: Value): Value {
  return ev.each(key, (single) => (single.kind === "unknown" ? expand(ev, single) : single));
}

export function fieldValue(ev: Evaluator, field: string, site: ts.Node, type?: () => Type | undefined): Unknown {
  const known = ev.now.fields.get(field);
  const traits = { field, partOf: field, repeats: field, path: known && pathOfField(known) };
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
          if (text === "length" && !owner.collection) return lengthOf(ev, owner, site);
          return /^\d+$/.test(text) ? elementAt(ev, owner, Number(text), site) : ev.unknown(site);
        case "function":
          ev.modelCalls.noteRead(text, site);
          return staticMember(ev, owner, text) ?? ev.unknown(site);
        case "native":
          return owner.member?.(text) ?? ev.unknown(site);
        case "constant":
          if (owner.value == null && !owner.soft) ev.raise(ALWAYS);
          return ev.unknown(site);
        default:
          return dslMember(ev, owner, text) ?? ev.unknown(site);
      }
    });
  });
}

function memberOfUnknown(ev: Evaluator, owner: Unknown, key: Value, site: ts.Node): Value {
  if (ev.now.thrown !== undefined && (owner.mayBeUndefined || isType(owner.views.type(), "any"))) ev.mayThrow();
  const declared =
    owner.path || (key.kind === "constant" && key.value === "length")
      ? typeOf(ev, owner)?.getNonNullableType()
      : undefined;
  const isList = owner.path?.kind === "length" || (declared !== undefined && ev.checker.isArrayLikeType(declared));
  const name = key.kind === "constant" ? String(key.value) : undefined;
  if (name !== undefined) ev.modelCalls.noteRead(name, site);
  if (isList && name === "length") return lengthOf(ev, owner, site);
  if (isList && ts.isElementAccessExpression(site)) return itemOfUnknown(ev, owner, key, site);
  const path = name === undefined || isList ? undefined : pathInto(ev, owner.path, name);
  if (name === "length" && isType(declared, "stringLike")) return ev.unknown(site, { range: ANY_COUNT, owner, path });
  const mayBeUndefined = ts.isElementAccessExpression(site);
  return ev.unknown(site, { owner, key: name, path, partOf: fieldOfParts(owner), mayBeUndefined });
}

/** A lookup by a key that is not known. */
export function anyMember(ev: Evaluator, owner: Single, site: ts.Node): Value {
  if (owner.kind === "list") return elementAt(ev, owner, undefined, site);
  const unknown = ev.unknown(site, { mayBeUndefined: true });
  if (owner.kind === "state") return ev.anyOf([...ev.now.fields.keys()].map((partOf) => ({ ...unknown, partOf })));
  if (owner.kind !== "object") return unknown;
  if (owner.open !== NEVER || owner.unstable) return changing(ev, owner, [...owner.properties.values()], unknown);
  return ev.anyOf([...[...owner.properties.keys()].map((key) => memberOfObject(ev, owner, key, site)), UNDEFINED]);
}

/** A member of an object that is not known in full: what it is known to hold that matters, or else anything. */
export function changing(ev: Evaluator, object: ObjectValue, held: readonly Property[], unknown: Unknown): Value {
  const within = ev.isOld(object) ? ALWAYS : ev.now.guard;
  const known = held.flatMap(({ value, getter }) => (getter ? [unknown] : ev.singles(value, within)));
  const kept = ev.dialect ? [] : [...known, ...(object.others ?? [])].filter(isReference);
  const isWhole =
    kept.length > 0 && known.every((one) => one.kind === "absent" || isReference(one)) && isFilledAtLoad(ev, object);
  const partOf = object.others || held.length > 0 ? undefined : object.borrows;
  return ev.anyOf([
    ...kept.map((one) => (one.kind === "unknown" ? one : oneOfMany(ev, one))),
    isWhole ? UNDEFINED : { ...unknown, partOf: unknown.partOf ?? partOf },
  ]);
}

function isUnstable({ unstable }: ObjectValue, key: string): boolean {
  return unstable === true || unstable?.has(key) === true;
}

function memberOfObject(ev: Evaluator, object: ObjectValue, key: string, site: ts.Node): Value {
  const property = object.properties.get(key);
  if (property && ev.dialect?.isLasting(property.value)) return property.value;
  if (isUnstable(object, key) || property?.volatile) {
    if (property?.getter) ev.modelCalls.noteRead(key, site);
    // What a copy has been given may have come from a lookup that missed.
    const mayBeUndefined = object.families !== undefined && !ev.isOld(object);
    return changing(ev, object, property ? [property] : [], ev.unknown(site, { mayBeUndefined }));
  }
  if (property?.getter) return callValue(ev, property.value, [], site, object);
  const isSoft = object.soft && ev.isOld(object);
  return ev.each(property?.value ?? ABSENT, (single) => {
    ev.use(single, site);
    if (single.kind !== "absent") return isSoft && single.kind === "constant" ? { ...single, soft: true } : single;
    const missing = isSoft || key in Object.prototype ? ALWAYS : object.open;
    const path = property ? undefined : pathInto(ev, object.rest?.path, key);
    return ev.select(missing, changing(ev, object, [], ev.unknown(site, { partOf: object.borrows, path })), UNDEFINED);
  });
}

export function objectOf(ev: Evaluator, node: ts.Node, entries: Record<string, Value>): ObjectValue {
  const object = ev.object(node);
  for (const [key, value] of Object.entries(entries))
    object.properties.set(key, { value, node, born: object.born, type: () => undefined });
  return object;
}

function staticMember(ev: Evaluator, type: Closure, key: string): Value | undefined {
  const { node: owner, scope } = type;
  if (!ts.isClassLikeDeclaration(owner)) return undefined;
  for (const member of owner.members) {
    const flags = ts.getCombinedModifierFlags(member);
    if (!(flags & ts.ModifierFlags.Static) || syntaxPart(member, "name")?.getText() !== key) continue;
    if (ts.isMethodDeclaration(member) && member.body)
      return memberValue(ev, type, member, { kind: "function", node: member, scope });
    if (ts.isPropertyDeclaration(member) && member.initializer) {
      const isFixed = flags & ts.ModifierFlags.Readonly || ts.isFunctionLike(member.initializer);
      if (!isFixed) continue;
      const value = evaluate(ev, member.initializer, scope);
      // It is made anew for each read, and so shows none of the changes.
      if (!ev.dialect && ev.now.phase > 0) markChanges(ev, member, value);
      return memberValue(ev, type, member, value);
    }
  }
  return undefined;
}

export function setMember(ev: Evaluator, base: Value, key: Value, value: Value, site: ts.Node): void {
  ev.each(base, (owner) => {
    noteChange(ev, owner, site);
    if (owner.kind === "state") ev.mutate(key.kind === "constant" ? String(key.value) : "", site);
    else if (owner.kind === "unknown" && owner.partOf !== undefined) ev.mutate(owner.partOf, site);
    else if (owner.kind === "unknown") {
      changeEscaped(ev, owner, key, value, site);
      markEscaped(ev, [value]);
      store(ev, owner, [value]);
      noteHandOvers(ev, [value], site);
      ev.modelCalls.noteLost(value, "handed", site);
    } else if (owner.kind === "list") forgetItems(ev, owner, [value, ...holesLeft(ev, owner, key, value, site)]);
    else if (owner.kind === "object") {
      const setter = key.kind === "constant" && owner.setters?.get(String(key.value));
      if (value.kind === "absent") owner.rest = undefined;
      if (setter) return callValue(ev, setter, [one(value)], site, owner);
      if (ev.isOld(owner)) markEscaped(ev, [value]);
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
    if (ev.isOld(object)) destabilise(ev, object, text, [given.value]);
    else if (text === undefined) forgetProperties(ev, object, given.node, [given.value]);
    else {
      const property = object.properties.get(text) ?? { ...given, value: ABSENT, born: object.born };
      object.properties.set(text, Object.assign(property, { ...given, value: property.value }));
      ev.assign(property, given.value);
      noteKeyChange(ev, object, text, [given.value]);
    }
    return UNDEFINED;
  });
}

/** Tells all else that knows an object that a key of it has changed, or with none, that any may have. */
export function noteKeyChange(
  ev: Evaluator,
  object: ObjectValue,
  key: string | undefined,
  stored: readonly Value[],
): void {
  changeCopies(ev, object, key, stored);
  noteLateChange(ev, object, key);
}

/** A subclass comes first, and keeps its own. */
export function defineSetter(
  ev: Evaluator,
  object: ObjectValue,
  node: ts.SetAccessorDeclaration,
  scope: Scope | undefined,
): void {
  const key = propertyKey(ev, node.name, scope);
  if (key.kind !== "constant" || !node.body || object.setters?.has(String(key.value))) return;
  (object.setters ??= new Map()).set(String(key.value), { kind: "function", node, scope });
}

/** Any key of an object may have been written, on the current paths, and perhaps with one of the `stored` values. */
export function forgetProperties(
  ev: Evaluator,
  object: ObjectValue,
  site: ts.Node,
  stored: readonly Value[] = [],
): void {
  const outermost = ev.now.repetitions.find((repetition) => object.born.time < repetition.since);
  adopt(ev, stored, object);
  noteKeyChange(ev, object, undefined, stored);
  const kept = stored.flatMap((value) => detached(ev, value, outermost?.since ?? Infinity));
  if (kept.some(isReference)) object.others = [...(object.others ?? []), ...kept.filter(isReference)];
  noteGrowth(ev, object, kept.filter(isReference));
  // What a package has made may be a handler too, so the object is no longer known in full.
  if (ev.now.phase === 0 && (kept.length === 0 || !kept.every(isReference))) object.changedAt = true;
  object.rest = undefined;
  object.open = ev.guards.or(object.open, outermost?.entry ?? ev.now.guard);
  for (const property of object.properties.values()) {
    const isKept = ev.now.phase === 0 && object.unstable === true && object.changedAt !== true;
    if (!isKept) ev.assign(property, ev.anyOf([property.value, ev.ofType(site, () => undefined)]));
  }
}

export function spreadInto(ev: Evaluator, target: ObjectValue, source: Value, site: ts.Node): void {
  const isFirst = target.properties.size === 0 && target.open === NEVER;
  ev.each(expand(ev, source), (spread) => {
    if (spread.kind === "state") {
      for (const field of ev.now.fields.keys()) {
        const value = fieldValue(ev, field, site, () => undefined);
        define(ev, target, constant(field), { value, node: site, type: () => undefined });
      }
    } else if (spread.kind === "unknown" || (spread.kind === "object" && spread.unstable === true)) {
      forgetProperties(ev, target, site, spread.kind === "object" ? [anyMember(ev, spread, site)] : []);
      target.borrows ??= spread.kind === "unknown" ? (spread.partOf ?? spread.borrows) : undefined;
    } else if (spread.kind === "object") {
      target.borrows ??= spread.borrows;
      ev.fork(
        spread.open,
        () => (forgetProperties(ev, target, site, spread.others), UNDEFINED),
        () => UNDEFINED,
      );
      for (const [key, property] of spread.properties) copyProperty(ev, target, spread, key, property);
    }
    return UNDEFINED;
  });
  // Its parts are known by their types, which do not say that they were made of a model.
  const made = ev
    .singles(source)
    .filter((part) => part.kind === "unknown" && (part.perUse?.uncounted || ev.modelCalls.reach.isInSchema(part)));
  if (made.length > 0) target.others = [...(target.others ?? []), ...made];
  if (isFirst && source.kind === "unknown" && source.path && ts.isSpreadAssignment(site)) {
    const type = typeOf(ev, source);
    target.rest = type && type === type.getNonNullableType() ? source : undefined;
  }
}

function copyProperty(ev: Evaluator, target: ObjectValue, source: ObjectValue, key: string, property: Property): void {
  const { checker } = ev;
  const { node } = property;
  const isKnown = !isUnstable(source, key) && !property.volatile && !property.getter;
  // The type of what a property was first given says nothing of what it holds after a change.
  const type = isKnown
    ? property.type
    : () => propertyType(checker, checker.getTypeAtLocation(declarationOf(source.node)), key);
  const byType = (): Value => {
    const unknown = ev.ofType(node, type, { optional: true });
    return ev.isOld(source) || ev.now.phase === 0 ? unknown : changing(ev, source, [property], unknown);
  };
  if (property.getter && ev.now.phase > 0) callValue(ev, property.value, [], node, source);
  ev.each(isKnown ? property.value : byType(), (value) => {
    if (value.kind !== "absent") define(ev, target, constant(key), { value, node, type });
    return UNDEFINED;
  });
}
