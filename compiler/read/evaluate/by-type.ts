// Where there is no body to follow, a value is whatever its declared type allows.
import { ts } from "ts-morph";
import { isPrimitive, isVague, literalOf, membersOf } from "../../typescript/types.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import { isLiteral } from "./logic.js";
import { pathInto } from "./paths.js";
import { ABSENT, constant, UNDEFINED, type Item, type Unknown, type Value, type Views } from "./values.js";

/** The narrowest type that a value has been seen to have, or the first that says anything. */
export function typeOf(
  { checker }: Evaluator,
  value: Unknown,
  which: "narrowest" | "first" = "narrowest",
): ts.Type | undefined {
  const views: Views[] = [];
  for (let view: Views | undefined = value.views; view; view = view.earlier) views.unshift(view);
  let best: ts.Type | undefined;
  for (const view of views) {
    const type = view.type();
    if (!type || type === best || isVague(type) || type.flags & ts.TypeFlags.Never) continue;
    if (which === "first") return type;
    if (!best || (checker.isTypeAssignableTo(type, best) && !checker.isTypeAssignableTo(best, type))) best = type;
  }
  return best;
}

/** Spells an unknown value out, one level deep. What its type says nothing of stays unknown. */
export function expand(ev: Evaluator, value: Value): Value {
  return ev.each(value, (single) => {
    const type = single.kind === "unknown" ? typeOf(ev, single) : undefined;
    if (single.kind !== "unknown" || !type) return single;
    const members = membersOf(ev.checker, type);
    const literals = members.map((member) => literalOf(ev.checker, member));
    if (literals.every((literal) => literal !== undefined) && literals.length > 1) {
      // The tests of a field do not exclude each other as guards, so a free choice keeps the options apart.
      const apart = ev.guards.split(literals.length);
      return ev.choose(
        literals.map(({ value: literal }, index) => [
          ev.guards.and(apart[index]!, isLiteral(ev, single, literal)),
          constant(literal, single.node),
        ]),
      );
    }
    return ev.anyOf(members.map((member) => expandMember(ev, single, member)));
  });
}

function expandMember(ev: Evaluator, whole: Unknown, type: ts.Type): Value {
  const { checker } = ev;
  const { node } = whole;
  const literal = literalOf(checker, type);
  if (literal) return constant(literal.value, node);
  if (type.flags & ts.TypeFlags.Void) return UNDEFINED;
  const part = (of: ts.Type | undefined): Value =>
    of && of.flags & ts.TypeFlags.Never
      ? UNDEFINED
      : ev.ofType(node, () => of, { partOf: whole.partOf ?? whole.borrows });
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) || isPrimitive(type)) {
    return { ...whole, views: { type: () => type, earlier: undefined } };
  }

  const isReference = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
  const [first, second] = isReference ? checker.getTypeArguments(type as ts.TypeReference) : [];
  const declaration = type.symbol?.declarations?.[0];
  if (declaration && ev.sources.isGraphc(declaration)) {
    if (type.symbol.name === "Goto") return { kind: "goto", to: part(first), update: part(second), node };
    if (type.symbol.name === "Send")
      return { kind: "send", to: part(first), payload: part(second), type: () => second, node };
    if (type.symbol.name === "Overwrite") return { kind: "overwrite", value: part(first) };
  }
  if (checker.isArrayType(type)) {
    const isEmpty = first && first.flags & ts.TypeFlags.Never;
    return ev.list(node, isEmpty ? [] : [{ value: part(first), when: ALWAYS, many: true, repeats: whole.repeats }]);
  }
  if (checker.isTupleType(type)) {
    const { elementFlags } = (type as ts.TupleTypeReference).target;
    const elements = checker.getTypeArguments(type as ts.TypeReference);
    const item = (flags: ts.ElementFlags, index: number): Item => ({
      value: part(elements[index]),
      when: ALWAYS,
      many: !(flags & ts.ElementFlags.Required),
    });
    return ev.list(node, elementFlags.map(item));
  }

  const object = ev.object(node);
  object.borrows = whole.partOf ?? whole.borrows;
  if (checker.getIndexInfosOfType(type).length > 0) object.open = ALWAYS;
  for (const property of checker.getPropertiesOfType(type)) {
    if (property.flags & ts.SymbolFlags.Method || property.name.startsWith("__@")) continue;
    const optional = (property.flags & ts.SymbolFlags.Optional) !== 0;
    const held = checker.getTypeOfSymbol(property);
    // TypeScript gives each member of a union of object literals the keys of the others, as `key?: undefined`.
    if (optional && held.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Never)) continue;
    const value = ev.ofType(node, () => held, {
      optional,
      origins: whole.origins,
      partOf: object.borrows,
      path: pathInto(ev, whole.path, property.name),
    });
    object.properties.set(property.name, {
      value: optional ? ev.anyOf([value, ABSENT]) : value,
      born: object.born,
      node,
      type: () => held,
    });
  }
  return object;
}

/** Whether a value, such as parsed JSON, has a type only because the code says so. */
export function isClaimed({ views, owner }: Unknown): boolean {
  let first = views;
  while (first.earlier) first = first.earlier;
  const type = first.type();
  return (type !== undefined && isVague(type)) || (owner !== undefined && isClaimed(owner));
}
