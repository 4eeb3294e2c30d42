// What follows from the checker's answers.
import type { Scalar } from "../graph/graph.js";
import type { Checker } from "./checker.js";
import { isType, type Type } from "./type.js";

/** `any` or `unknown`. */
export function isVague(type: Type): boolean {
  return isType(type, "any", "unknown");
}

/** Every value of a type, if it lists them. */
export function literalsOf(checker: Checker, type: Type | undefined): Scalar[] | undefined {
  const literals = type && checker.membersOf(type).map((member) => checker.literalOf(member));
  return literals?.every((literal) => literal !== undefined)
    ? [...new Set(literals.map(({ value }) => value))]
    : undefined;
}

export function includesUndefined(checker: Checker, type: Type): boolean {
  return checker.membersOf(type).some((member) => isType(member, "undefined", "void"));
}

export function propertyType(checker: Checker, type: Type | undefined, name: string): Type | undefined {
  const property = type?.getNonNullableType().getListedProperty(name);
  return property && checker.withoutNoInfer(checker.getTypeOfSymbol(property));
}

/** What a Standard Schema takes, or gives. */
export function typeOfSchema(checker: Checker, schema: Type | undefined, side: "input" | "output"): Type | undefined {
  return ["~standard", "types", side].reduce((type, key) => propertyType(checker, type, key), schema);
}

export function isSchemaType(type: Type | undefined): boolean {
  return type?.getNonNullableType().getProperty("~standard") !== undefined;
}

/** A branded string or number is an intersection too. */
export function isPrimitive(type: Type): boolean {
  return type.isIntersection()
    ? type.types.some(isPrimitive)
    : isType(type, "stringLike", "numberLike", "booleanLike", "bigIntLike", "void", "undefined", "null", "symbol");
}

export function mayBeObject(checker: Checker, type: Type): boolean {
  return !checker.membersOf(type).every(isPrimitive);
}

/** Whether a type hangs on a type parameter, so that nothing can be said of what fits it. */
export function isGeneric(checker: Checker, given: Type, depth = 0): boolean {
  const type = checker.withoutNoInfer(given);
  if (isType(type, "instantiable") && !isType(type, "template")) return true;
  if (depth > 3) return false;
  const inner = (part: Type): boolean => isGeneric(checker, part, depth + 1);
  if (type.isUnionOrIntersection()) return type.types.some(inner);
  if (type.aliasTypeArguments.some(inner)) return true;
  if (!isType(type, "object") || type.isClassOrInterface()) return false;
  if (type.target) return checker.typeArgumentsOf(type).some(inner);
  return type.getProperties().some((property) => inner(checker.getTypeOfSymbol(property)));
}
