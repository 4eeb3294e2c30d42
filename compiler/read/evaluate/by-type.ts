// Where there is no body to follow, a value is whatever its declared type allows.
import { isBinding, isPrimitive, isType, isVague, type Type } from "../../typescript/index.js";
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
): Type | undefined {
  const views: Views[] = [];
  for (let view: Views | undefined = value.views; view; view = view.earlier) views.unshift(view);
  let best: Type | undefined;
  for (const view of views) {
    const type = view.type();
    if (!type || type === best || isVague(type) || isType(type, "never")) continue;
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
    const members = ev.checker.membersOf(type);
    const literals = members.map((member) => ev.checker.literalOf(member));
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

function expandMember(ev: Evaluator, whole: Unknown, type: Type): Value {
  const { checker } = ev;
  const { node } = whole;
  const literal = checker.literalOf(type);
  if (literal) return constant(literal.value, node);
  if (isType(type, "void")) return UNDEFINED;
  const part = (of: Type | undefined): Value =>
    isType(of, "never") ? UNDEFINED : ev.ofType(node, () => of, { partOf: whole.partOf ?? whole.borrows });
  if (!isType(type, "object", "intersection") || isPrimitive(type)) {
    return { ...whole, views: { type: () => type, earlier: undefined } };
  }

  const elements = checker.typeArgumentsOf(type);
  const [first, second] = elements;
  const declaration = type.symbol?.declarations?.[0];
  if (declaration && ev.sources.isGraphc(declaration)) {
    if (type.symbol!.name === "Goto") return { kind: "goto", to: part(first), update: part(second), node };
    if (type.symbol!.name === "Send")
      return { kind: "send", to: part(first), payload: part(second), type: () => second, node };
    if (type.symbol!.name === "Overwrite") return { kind: "overwrite", value: part(first) };
  }
  if (checker.isArrayType(type)) {
    const isEmpty = isType(first, "never");
    return ev.list(node, isEmpty ? [] : [{ value: part(first), when: ALWAYS, many: true, repeats: whole.repeats }]);
  }
  if (checker.isTupleType(type)) {
    const item = (element: Type, index: number): Item => ({
      value: part(element),
      when: ALWAYS,
      many: !type.tuple!.required[index],
    });
    return ev.list(node, elements.map(item));
  }

  const object = ev.object(node);
  object.borrows = whole.partOf ?? whole.borrows;
  if (checker.getIndexInfosOfType(type).length > 0) object.open = ALWAYS;
  for (const property of type.getProperties()) {
    if (isBinding(property, "Method") || property.name.startsWith("__@")) continue;
    const optional = isBinding(property, "Optional");
    const held = checker.getTypeOfSymbol(property);
    // TypeScript gives each member of a union of object literals the keys of the others, as `key?: undefined`.
    if (optional && isType(held, "undefined", "never")) continue;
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
