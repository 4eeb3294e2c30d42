// The saved values that a type allows, as data, so that the types of two programs can be compared. What a checkpoint does not
// hold is left out: brands, methods, `readonly`, and the names of enums and interfaces.
import { ts } from "ts-morph";
import { ANY_OBJECT, type ShortTemplate } from "../graph/accepts.js";
import type { ListType, ObjectType, ValueType } from "../graph/changes.js";
import { isBinding, isType, literalOf, typeArgumentsOf, withoutNoInfer, type Type } from "./checker.js";
import type { Sources } from "./sources.js";
import { isPrimitive } from "./types.js";

/** Past these, a type that unfolds without end is taken to allow anything. */
const [DEEPEST, MOST_PARTS] = [40, 20_000];

export function valueTypeOf(sources: Sources, whole: Type): ValueType {
  const { checker } = sources;
  const known = new Map<Type, ValueType>();

  const of = (given: Type, depth: number): ValueType => {
    const type = withoutNoInfer(given);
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
    if (checker.getPropertiesOfType(type).some(({ name }) => name.startsWith("__@COMMAND@"))) return { anyOf: [] };
    const base = type.isIntersection() && type.types.find((one) => isPrimitive(one) || checker.isArrayLikeType(one));
    if (base) return { anyOf: [part(base)] };
    const [first, second] = typeArgumentsOf(checker, type);
    if (checker.isTupleType(type)) return tupleOf(type, typeArgumentsOf(checker, type).map(part));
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
    const properties = checker.getPropertiesOfType(type).flatMap((property) => {
      const held = checker.getTypeOfSymbol(property);
      const isGetter = property.declarations?.some((one) => ts.isGetAccessor(one) && ts.isClassLike(one.parent));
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
  const literal = literalOf(checker, type);
  if (literal) return { is: literal.value };
  if (type.isUnionOrIntersection()) return undefined;
  const { flags, texts, types } = type as ts.TemplateLiteralType;
  if (flags & ts.TypeFlags.TemplateLiteral) return templateOf(texts, types.map(holeOf));
  if (flags & ts.TypeFlags.NonPrimitive) return ANY_OBJECT;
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
  const { fixedLength, minLength } = (type as ts.TupleTypeReference).target;
  const rest = elements.slice(fixedLength);
  return { items: elements.slice(0, fixedLength), least: minLength, ...(rest.length > 0 && { rest: { anyOf: rest } }) };
}

function classesOf(type: Type): string[] {
  const declared = (type as Partial<ts.TypeReference>).target ?? (type as ts.Type);
  return [...(type.symbol ? [type.symbol.name] : []), ...(declared.getBaseTypes() ?? []).flatMap(classesOf)];
}
