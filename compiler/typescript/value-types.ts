// The saved values that a type allows, as data, so that the types of two programs can be compared. What a checkpoint does not
// hold is left out: brands, methods, `readonly`, and the names of enums and interfaces.
import { ANY_OBJECT, type ShortTemplate } from "../graph/accepts.js";
import type { ListType, ObjectType, ValueType } from "../graph/changes.js";
import * as ts from "./ast.js";
import type { Sources } from "./sources.js";
import { isBinding, isType, type Type } from "./type.js";
import { isPrimitive } from "./types.js";

/** Past these, a type that unfolds without end is taken to allow anything. */
const [DEEPEST, MOST_PARTS] = [40, 20_000];

export function valueTypeOf(sources: Sources, whole: Type): ValueType {
  const { checker } = sources;
  const known = new Map<Type, ValueType>();

  const of = (given: Type, depth: number): ValueType => {
    const type = checker.withoutNoInfer(given);
    const plain = known.get(type) ?? plainType(sources, type);
    if (plain) return plain;
    if (depth > DEEPEST || known.size > MOST_PARTS) return "any";
    // It is known before its parts are, since one of them may be itself.
    const made = {} as ValueType & object;
    known.set(type, made);
    return Object.assign(
      made,
      composed(type, (part) => of(part, depth + 1)),
    );
  };

  const composed = (type: Type, part: (type: Type) => ValueType): ValueType & object => {
    if (type.isUnion()) return { anyOf: type.types.map(part) };
    // No saved value is a command, such as the `overwrite` in the type of a write.
    if (type.getProperties().some(({ name }) => name.startsWith("__@COMMAND@"))) return { anyOf: [] };
    const base = type.isIntersection() && type.types.find((one) => isPrimitive(one) || checker.isArrayLikeType(one));
    if (base) return { anyOf: [part(base)] };
    const [first, second] = checker.typeArgumentsOf(type);
    if (checker.isTupleType(type)) return tupleOf(type, checker.typeArgumentsOf(type).map(part));
    const item = checker.isArrayLikeType(type) && type.getNumberIndexType();
    if (item) return { items: [], least: 0, rest: part(item) };
    const { symbol } = type;
    const isLibrary = symbol?.declarations?.some((one) => sources.isLibrary(one)) === true;
    if (isLibrary && first && /^(Readonly)?Set$/.test(symbol.name)) return { setOf: part(first) };
    if (isLibrary && second && /^(Readonly)?Map$/.test(symbol.name)) return { mapOf: [part(first!), part(second)] };
    const isInstance =
      isBinding(symbol, "Class") || (isLibrary && isBinding(symbol, "Variable") && symbol.name !== "Object");
    // A package's class is the same in both programs, and may be large.
    if (isInstance && symbol!.declarations?.every((one) => one.getSourceFile().isDeclarationFile))
      return { properties: [], classes: classesOf(type) };
    return { ...membersOf(type, part), ...(isInstance && { classes: classesOf(type) }) };
  };

  const membersOf = (type: Type, part: (type: Type) => ValueType): ObjectType => {
    const properties = type.getProperties().flatMap((property) => {
      const held = checker.getTypeOfSymbol(property);
      const isGetter = property.declarations?.some(
        (one) => ts.isGetAccessorDeclaration(one) && ts.isClassLikeDeclaration(one.parent),
      );
      if (isGetter || /^(__@|__#|#)/.test(property.name) || held.getCallSignatures().length > 0) return [];
      return [[property.name, part(held)] as const];
    });
    const rest = checker.getIndexInfosOfType(type).map((index) => part(index.type));
    return { properties, ...(rest.length > 0 && { rest: rest.length > 1 ? { anyOf: rest } : rest[0]! }) };
  };
  return of(whole, 0);
}

/** Nothing for a type that has parts. */
function plainType({ checker }: Sources, type: Type): ValueType | undefined {
  const literal = checker.literalOf(type);
  if (literal) return { is: literal.value };
  if (type.isUnionOrIntersection()) return undefined;
  if (isType(type, "template")) return templateOf(type.texts, type.types.map(holeOf));
  if (isType(type, "nonPrimitive")) return ANY_OBJECT;
  if (isType(type, "object")) return type.getCallSignatures().length > 0 ? "any" : undefined;
  if (isType(type, "never")) return { anyOf: [] };
  if (isType(type, "stringLike")) return "string";
  if (isType(type, "numberLike")) return "number";
  if (isType(type, "bigIntLike")) return "bigint";
  return isType(type, "unknown") ? "unknown" : "any";
}

export function templateOf(texts: readonly string[], holes: ShortTemplate["holes"]): ValueType {
  const matches = `^${texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(".*")}$`;
  return { matches, template: { texts, holes } };
}

function holeOf(type: Type): ShortTemplate["holes"][number] {
  return isType(type, "numberLike") ? "number" : isType(type, "bigIntLike") ? "bigint" : "string";
}

function tupleOf(type: Type, elements: readonly ValueType[]): ListType {
  const { fixedLength, required } = type.tuple!;
  const minLength = required.filter(Boolean).length;
  const rest = elements.slice(fixedLength);
  return { items: elements.slice(0, fixedLength), least: minLength, ...(rest.length > 0 && { rest: { anyOf: rest } }) };
}

function classesOf(type: Type): string[] {
  const declared = type.target ?? type;
  return [...(type.symbol ? [type.symbol.name] : []), ...declared.getBaseTypes().flatMap(classesOf)];
}
