// Every question that graphc may ask of a type checker. The rest of the compiler knows types through these alone.
import { ts } from "ts-morph";
import type { Scalar } from "../graph/graph.js";

export interface Checker {
  getTypeAtLocation(node: ts.Node): Type;
  getTypeFromTypeNode(node: ts.TypeNode): Type;
  getContextualType(node: ts.Expression): Type | undefined;
  getResolvedSignature(call: ts.CallLikeExpression): Signature | undefined;
  getConstantValue(member: ts.EnumMember): string | number | undefined;
  getSymbolAtLocation(node: ts.Node): Binding | undefined;
  getShorthandAssignmentValueSymbol(property: ts.Node): Binding | undefined;
  getExportSymbolOfSymbol(symbol: Binding): Binding;
  getTypeOfSymbol(symbol: Binding): Type;
  getPropertiesOfType(type: Type): Binding[];
  getIndexInfosOfType(type: Type): readonly { type: Type }[];
  getAwaitedType(type: Type): Type | undefined;
  getWidenedType(type: Type): Type;
  getBaseTypeOfLiteralType(type: Type): Type;
  getNumberType(): Type;
  getStringType(): Type;
  getNullType(): Type;
  isTypeAssignableTo(source: Type, target: Type): boolean;
  isArrayType(type: Type): boolean;
  isArrayLikeType(type: Type): boolean;
  isTupleType(type: Type): boolean;
  typeToString(type: Type): string;
}

export interface Type {
  readonly symbol?: Binding;
  readonly aliasSymbol?: Binding;
  getNonNullableType(): Type;
  getCallSignatures(): readonly Signature[];
  getConstructSignatures(): readonly Signature[];
  getProperties(): Binding[];
  getProperty(name: string): Binding | undefined;
  getNumberIndexType(): Type | undefined;
  getStringIndexType(): Type | undefined;
  isLiteral(): boolean;
  isUnion(): this is { types: Type[] };
  isIntersection(): this is { types: Type[] };
  isUnionOrIntersection(): this is { types: Type[] };
}

/** What a name stands for: TypeScript's symbol. */
export interface Binding {
  readonly name: string;
  readonly declarations?: ts.Declaration[];
  readonly valueDeclaration?: ts.Declaration;
}

export interface Signature {
  readonly declaration?: ts.SignatureDeclaration | ts.JSDocSignature;
  readonly parameters: readonly Binding[];
  readonly typeParameters?: readonly Type[];
  getReturnType(): Type;
}

const { TypeFlags, SymbolFlags } = ts;

/** `string` and `number` are those very types, and `stringLike` and the others take in their literals. */
const TYPES = {
  any: TypeFlags.Any,
  unknown: TypeFlags.Unknown,
  never: TypeFlags.Never,
  void: TypeFlags.Void,
  undefined: TypeFlags.Undefined,
  null: TypeFlags.Null,
  string: TypeFlags.String,
  number: TypeFlags.Number,
  stringLike: TypeFlags.StringLike,
  numberLike: TypeFlags.NumberLike,
  booleanLike: TypeFlags.BooleanLike,
  bigIntLike: TypeFlags.BigIntLike,
  symbol: TypeFlags.ESSymbolLike,
  object: TypeFlags.Object,
  union: TypeFlags.Union,
  intersection: TypeFlags.Intersection,
};

export type TypeKind = keyof typeof TYPES;

export function isType(type: Type | undefined, ...kinds: TypeKind[]): boolean {
  return type !== undefined && kinds.some((kind) => (type as ts.Type).flags & TYPES[kind]);
}

export function isBinding(
  symbol: Binding | undefined,
  kind: "Optional" | "Method" | "Class" | "Variable" | "Enum" | "ValueModule",
): boolean {
  return symbol !== undefined && ((symbol as ts.Symbol).flags & SymbolFlags[kind]) !== 0;
}

/** What an import or an export stands for. */
export function targetOf(checker: Checker, symbol: Binding): Binding {
  const own = symbol as ts.Symbol;
  return own.flags & SymbolFlags.Alias ? (checker as ts.TypeChecker).getAliasedSymbol(own) : symbol;
}

/** One step toward `targetOf`. Nothing for a name that is no import or export of another. */
export function aliasedBy(checker: Checker, symbol: Binding): Binding | undefined {
  const own = symbol as ts.Symbol;
  return own.flags & SymbolFlags.Alias ? (checker as ts.TypeChecker).getImmediateAliasedSymbol(own) : undefined;
}

/** Each export under its own name, which `targetOf` leads from. */
export function exportsOf(checker: Checker, module: Binding | undefined): Binding[] {
  return module ? (checker as ts.TypeChecker).getExportsOfModule(module as ts.Symbol) : [];
}

const MEANINGS = {
  import: SymbolFlags.Alias,
  value: SymbolFlags.Value | SymbolFlags.Alias,
  any: SymbolFlags.Value | SymbolFlags.Type | SymbolFlags.Namespace | SymbolFlags.Alias,
};

/** What a name would stand for at some place. Globals count only for `any`. */
export function bindingAt(
  checker: Checker,
  name: string,
  place: ts.Node,
  meaning: keyof typeof MEANINGS,
): Binding | undefined {
  return (checker as ts.TypeChecker).resolveName(name, place, MEANINGS[meaning], meaning !== "any");
}

/** The type arguments of an instance of a generic type, or the elements of a tuple. */
export function typeArgumentsOf(checker: Checker, type: Type): readonly Type[] {
  const reference = type as ts.TypeReference;
  if (!isType(type, "object") || !(reference.objectFlags & ts.ObjectFlags.Reference)) return [];
  return (checker as ts.TypeChecker).getTypeArguments(reference).slice(0, reference.target.typeParameters?.length ?? 0);
}

export function isRequiredElement(tuple: Type, index: number): boolean {
  return ((tuple as ts.TupleTypeReference).target.elementFlags[index]! & ts.ElementFlags.Required) !== 0;
}

/** Whether a function throws unless its first argument is truthy. */
export function assertsFirst(checker: Checker, signature: Signature): boolean {
  const claim = (checker as ts.TypeChecker).getTypePredicateOfSignature(signature as ts.Signature);
  return claim?.kind === ts.TypePredicateKind.AssertsIdentifier && !claim.type && claim.parameterIndex === 0;
}

/** TypeScript keeps `NoInfer` around an object type for good, where it would pass for a type that is not known yet. */
export function withoutNoInfer(given: Type): Type {
  const { flags, baseType, constraint } = given as ts.SubstitutionType;
  return flags & TypeFlags.Substitution && isType(constraint, "unknown") ? withoutNoInfer(baseType) : given;
}

/** The members of a union, with a type parameter standing for its constraint. */
export function membersOf(checker: Checker, given: Type): Type[] {
  const type = given as ts.Type;
  const concrete =
    type.flags & TypeFlags.Instantiable ? ((checker as ts.TypeChecker).getBaseConstraintOfType(type) ?? type) : type;
  return concrete.isUnion() ? concrete.types : [concrete];
}

export function literalOf(checker: Checker, given: Type): { value: Scalar } | undefined {
  const type = given as ts.Type;
  if (type.isStringLiteral() || type.isNumberLiteral()) return { value: type.value };
  if (type.flags & TypeFlags.BooleanLiteral) return { value: checker.typeToString(type) === "true" };
  if (isType(type, "undefined")) return { value: undefined };
  return isType(type, "null") ? { value: null } : undefined;
}

export function typeOfLiteral(given: Checker, value: Scalar): Type {
  const checker = given as ts.TypeChecker;
  if (typeof value === "string") return checker.getStringLiteralType(value);
  if (typeof value === "number") return checker.getNumberLiteralType(value);
  if (typeof value === "boolean") return value ? checker.getTrueType() : checker.getFalseType();
  return value === null ? checker.getNullType() : checker.getUndefinedType();
}

/** Whether a type hangs on a type parameter, so that nothing can be said of what fits it. */
export function isGeneric(checker: Checker, given: Type, depth = 0): boolean {
  const type = withoutNoInfer(given) as ts.ObjectType;
  if (type.flags & TypeFlags.Instantiable && !(type.flags & TypeFlags.TemplateLiteral)) return true;
  if (depth > 3) return false;
  const inner = (part: Type): boolean => isGeneric(checker, part, depth + 1);
  if (type.isUnionOrIntersection()) return type.types.some(inner);
  if (type.aliasTypeArguments?.some(inner)) return true;
  if (!isType(type, "object") || type.objectFlags & ts.ObjectFlags.ClassOrInterface) return false;
  if (type.objectFlags & ts.ObjectFlags.Reference) return typeArgumentsOf(checker, type).some(inner);
  return type.getProperties().some((property) => inner(checker.getTypeOfSymbol(property)));
}
