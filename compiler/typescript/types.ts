// Questions about TypeScript's types.
import { ts } from "ts-morph";
import type { Scalar } from "../graph/graph.js";

/** `any` or `unknown`. */
export function isVague(type: ts.Type): boolean {
  return (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
}

/** The members of a union, with a type parameter standing for its constraint. */
export function membersOf(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  const concrete = type.flags & ts.TypeFlags.Instantiable ? (checker.getBaseConstraintOfType(type) ?? type) : type;
  return concrete.isUnion() ? concrete.types : [concrete];
}

export function literalOf(checker: ts.TypeChecker, type: ts.Type): { value: Scalar } | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return { value: type.value };
  if (type.flags & ts.TypeFlags.BooleanLiteral) return { value: checker.typeToString(type) === "true" };
  if (type.flags & ts.TypeFlags.Undefined) return { value: undefined };
  return type.flags & ts.TypeFlags.Null ? { value: null } : undefined;
}

/** Every value of a type, if it lists them. */
export function literalsOf(checker: ts.TypeChecker, type: ts.Type | undefined): Scalar[] | undefined {
  const literals = type && membersOf(checker, type).map((member) => literalOf(checker, member));
  return literals?.every((literal) => literal !== undefined)
    ? [...new Set(literals.map(({ value }) => value))]
    : undefined;
}

export function typeOfLiteral(checker: ts.TypeChecker, value: Scalar): ts.Type {
  if (typeof value === "string") return checker.getStringLiteralType(value);
  if (typeof value === "number") return checker.getNumberLiteralType(value);
  if (typeof value === "boolean") return value ? checker.getTrueType() : checker.getFalseType();
  return value === null ? checker.getNullType() : checker.getUndefinedType();
}

export function includesUndefined(checker: ts.TypeChecker, type: ts.Type): boolean {
  return membersOf(checker, type).some((member) => member.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Void));
}

export function propertyType(checker: ts.TypeChecker, type: ts.Type | undefined, name: string): ts.Type | undefined {
  const property = type && checker.getPropertiesOfType(type.getNonNullableType()).find((one) => one.name === name);
  return property && checker.getTypeOfSymbol(property);
}

/** Whether a type hangs on a type parameter, so that nothing can be said of what fits it. */
export function isGeneric(checker: ts.TypeChecker, type: ts.Type, depth = 0): boolean {
  if (type.flags & ts.TypeFlags.Instantiable && !(type.flags & ts.TypeFlags.TemplateLiteral)) return true;
  if (depth > 3) return false;
  const inner = (part: ts.Type): boolean => isGeneric(checker, part, depth + 1);
  if (type.isUnionOrIntersection()) return type.types.some(inner);
  if (type.aliasTypeArguments?.some(inner)) return true;
  if (!(type.flags & ts.TypeFlags.Object)) return false;
  const { objectFlags } = type as ts.ObjectType;
  if (objectFlags & ts.ObjectFlags.ClassOrInterface) return false;
  if (objectFlags & ts.ObjectFlags.Reference) {
    const { target } = type as ts.TypeReference;
    return checker
      .getTypeArguments(type as ts.TypeReference)
      .slice(0, target.typeParameters?.length)
      .some(inner);
  }
  return type.getProperties().some((property) => inner(checker.getTypeOfSymbol(property)));
}

const PRIMITIVE =
  ts.TypeFlags.StringLike |
  ts.TypeFlags.NumberLike |
  ts.TypeFlags.BooleanLike |
  ts.TypeFlags.BigIntLike |
  ts.TypeFlags.VoidLike |
  ts.TypeFlags.Null |
  ts.TypeFlags.ESSymbolLike;

/** A branded string or number is an intersection too. */
export function isPrimitive(type: ts.Type): boolean {
  return type.isIntersection() ? type.types.some(isPrimitive) : (type.flags & PRIMITIVE) !== 0;
}

export function mayBeObject(checker: ts.TypeChecker, type: ts.Type): boolean {
  return !membersOf(checker, type).every(isPrimitive);
}
