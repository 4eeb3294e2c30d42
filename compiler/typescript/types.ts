// What follows from the checker's answers.
import type { Scalar } from "../graph/graph.js";
import { isType, literalOf, membersOf, withoutNoInfer, type Checker, type Type } from "./checker.js";

/** `any` or `unknown`. */
export function isVague(type: Type): boolean {
  return isType(type, "any", "unknown");
}

/** Every value of a type, if it lists them. */
export function literalsOf(checker: Checker, type: Type | undefined): Scalar[] | undefined {
  const literals = type && membersOf(checker, type).map((member) => literalOf(checker, member));
  return literals?.every((literal) => literal !== undefined)
    ? [...new Set(literals.map(({ value }) => value))]
    : undefined;
}

export function includesUndefined(checker: Checker, type: Type): boolean {
  return membersOf(checker, type).some((member) => isType(member, "undefined", "void"));
}

export function propertyType(checker: Checker, type: Type | undefined, name: string): Type | undefined {
  const property = type && checker.getPropertiesOfType(type.getNonNullableType()).find((one) => one.name === name);
  return property && withoutNoInfer(checker.getTypeOfSymbol(property));
}

/** A branded string or number is an intersection too. */
export function isPrimitive(type: Type): boolean {
  return type.isIntersection()
    ? type.types.some(isPrimitive)
    : isType(type, "stringLike", "numberLike", "booleanLike", "bigIntLike", "void", "undefined", "null", "symbol");
}

export function mayBeObject(checker: Checker, type: Type): boolean {
  return !membersOf(checker, type).every(isPrimitive);
}
