// Types, names and signatures, as TypeScript's process tells of them. Each stands once for its checker, so `===` compares them.
import { ElementFlags, ObjectFlags, SymbolFlags, TypeFlags } from "typescript/sync";
import type * as remote from "typescript/sync";
import type * as ts from "./ast.js";
import type { Checker } from "./checker.js";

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
  boolean: TypeFlags.Boolean,
  bigInt: TypeFlags.BigInt,
  stringLike: TypeFlags.StringLike,
  numberLike: TypeFlags.NumberLike,
  booleanLike: TypeFlags.BooleanLike,
  bigIntLike: TypeFlags.BigIntLike,
  enumLike: TypeFlags.EnumLike,
  template: TypeFlags.TemplateLiteral,
  symbol: TypeFlags.ESSymbolLike,
  object: TypeFlags.Object,
  /** The keyword `object`. */
  nonPrimitive: TypeFlags.NonPrimitive,
  union: TypeFlags.Union,
  intersection: TypeFlags.Intersection,
  /** It hangs on a type parameter, or is a template. */
  instantiable: TypeFlags.Instantiable,
};

const PLAIN = TypeFlags.String | TypeFlags.Number | TypeFlags.Literal;
/** The types that have no property. */
const BARE = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never | TypeFlags.Void | TypeFlags.Nullable;

export type TypeKind = keyof typeof TYPES;

export function isType(type: Type | undefined, ...kinds: TypeKind[]): boolean {
  return type !== undefined && kinds.some((kind) => type.flags & TYPES[kind]);
}

const BINDINGS = {
  Optional: SymbolFlags.Optional,
  Method: SymbolFlags.Method,
  Class: SymbolFlags.Class,
  Interface: SymbolFlags.Interface,
  Variable: SymbolFlags.Variable,
  Enum: SymbolFlags.Enum,
  ValueModule: SymbolFlags.ValueModule,
  Alias: SymbolFlags.Alias,
};

export function isBinding(symbol: Binding | undefined, kind: keyof typeof BINDINGS): boolean {
  return symbol !== undefined && (symbol.remote.flags & BINDINGS[kind]) !== 0;
}

export interface Tuple {
  isReadonly: boolean;
  /** How many elements come before any rest. */
  fixedLength: number;
  /** Whether each element must be there. */
  required: boolean[];
}

export class Type {
  readonly remote: remote.Type;
  readonly flags: TypeFlags;
  readonly #checker: Checker;
  #types: Type[] | undefined;
  #properties: Binding[] | undefined;
  #byName: Map<string, Binding> | undefined;
  #calls: Signature[] | undefined;

  constructor(checker: Checker, type: remote.Type) {
    this.#checker = checker;
    this.remote = type;
    this.flags = type.flags;
  }

  get symbol(): Binding | undefined {
    return this.#checker.bindingOf(this.remote.getSymbol());
  }

  get aliasSymbol(): Binding | undefined {
    return this.#checker.bindingOf(this.remote.getAliasSymbol());
  }

  get aliasTypeArguments(): Type[] {
    return this.#all(this.remote.getAliasTypeArguments());
  }

  /** The members of a union or an intersection, or the holes of a template. */
  get types(): Type[] {
    return (this.#types ??= this.#all((this.remote as remote.UnionType).getTypes()));
  }

  /** The generic type that this is an instance of. A tuple and an array are instances too. */
  get target(): Type | undefined {
    return this.remote.isTypeReference() ? this.#checker.typeOf(this.remote.getTarget()) : undefined;
  }

  /** Those of a `target`. */
  get typeParameters(): Type[] {
    return this.#all((this.remote as remote.InterfaceType).getTypeParameters());
  }

  get tuple(): Tuple | undefined {
    if (!this.remote.isTupleType()) return undefined;
    const { readonly, fixedLength, elementFlags } = this.remote.getTarget();
    const required = elementFlags.map((flags) => (flags & ElementFlags.Required) !== 0);
    return { isReadonly: readonly, fixedLength, required };
  }

  /** What lies around the holes of a template. */
  get texts(): readonly string[] {
    return (this.remote as remote.TemplateLiteralType).texts;
  }

  /** Of a type parameter. */
  getDefault(): Type | undefined {
    return this.#checker.typeOf((this.remote as remote.TypeParameter).getDefault());
  }

  getBaseTypes(): Type[] {
    return this.#all(this.remote.getBaseTypes());
  }

  getNonNullableType(): Type {
    const mayBeNull = this.flags & ~(TypeFlags.Object | TypeFlags.Any | PLAIN);
    return mayBeNull ? this.#checker.typeOf(this.remote.getNonNullableType()) : this;
  }

  getCallSignatures(): readonly Signature[] {
    if (!(this.flags & TypeFlags.StructuredOrInstantiable)) return [];
    return (this.#calls ??= this.remote.getCallSignatures().map((one) => this.#checker.signatureOf(one)));
  }

  getConstructSignatures(): readonly Signature[] {
    return this.remote.getConstructSignatures().map((one) => this.#checker.signatureOf(one));
  }

  getProperties(): readonly Binding[] {
    return (this.#properties ??= this.remote.getProperties().map((one) => this.#checker.bindingOf(one)));
  }

  /** One of `getProperties`. */
  getListedProperty(name: string): Binding | undefined {
    return (this.#byName ??= new Map(this.getProperties().map((one) => [one.name, one]))).get(name);
  }

  /** It may be one that every object or function has. */
  getProperty(name: string): Binding | undefined {
    if (this.flags & BARE) return undefined;
    // Every string has the same, and each question has its price.
    const { flags } = this;
    const checker = this.#checker;
    const isString = flags & TypeFlags.StringLiteral;
    const like = isString ? checker.getStringType() : flags & TypeFlags.NumberLiteral ? checker.getNumberType() : this;
    return checker.getPropertyOfType(like, name);
  }

  getNumberIndexType(): Type | undefined {
    return this.#checker.typeOf(this.remote.getNumberIndexType());
  }

  getStringIndexType(): Type | undefined {
    return this.#checker.typeOf(this.remote.getStringIndexType());
  }

  /** A string, a number or a bigint. */
  isLiteral(): boolean {
    return (this.flags & (TypeFlags.StringOrNumberLiteral | TypeFlags.BigIntLiteral)) !== 0;
  }

  isUnion(): boolean {
    return (this.flags & TypeFlags.Union) !== 0;
  }

  isIntersection(): boolean {
    return (this.flags & TypeFlags.Intersection) !== 0;
  }

  isUnionOrIntersection(): boolean {
    return (this.flags & TypeFlags.UnionOrIntersection) !== 0;
  }

  isClassOrInterface(): boolean {
    return this.remote.isClassOrInterface();
  }

  /** An object type with no name of its own, such as that of a class itself. */
  isAnonymous(): boolean {
    return this.remote.isObjectType() && (this.remote.objectFlags & ObjectFlags.Anonymous) !== 0;
  }

  #all(types: readonly remote.Type[] | undefined): Type[] {
    return types?.map((one) => this.#checker.typeOf(one)) ?? [];
  }
}

/** What a name stands for: TypeScript's symbol. */
export class Binding {
  readonly remote: remote.Symbol;
  readonly name: string;
  readonly #checker: Checker;
  #declarations: ts.NamedDeclaration[] | undefined;
  #valueDeclaration: ts.NamedDeclaration | undefined;

  constructor(checker: Checker, symbol: remote.Symbol) {
    this.#checker = checker;
    this.remote = symbol;
    this.name = symbol.name;
  }

  get declarations(): ts.NamedDeclaration[] | undefined {
    const { declarations } = this.remote;
    if (declarations.length === 0) return undefined;
    return (this.#declarations ??= declarations.map((one) => this.#checker.nodeOf(one)));
  }

  get valueDeclaration(): ts.NamedDeclaration | undefined {
    const { valueDeclaration } = this.remote;
    return (this.#valueDeclaration ??= valueDeclaration && this.#checker.nodeOf(valueDeclaration));
  }
}

export class Signature {
  readonly remote: remote.Signature;
  readonly #checker: Checker;

  constructor(checker: Checker, signature: remote.Signature) {
    this.#checker = checker;
    this.remote = signature;
  }

  get declaration(): ts.SignatureDeclaration | undefined {
    const { declaration } = this.remote;
    return declaration && (this.#checker.nodeOf(declaration) as ts.SignatureDeclaration);
  }

  get parameters(): readonly Binding[] {
    return this.remote.getParameters().map((one) => this.#checker.bindingOf(one));
  }

  get isGeneric(): boolean {
    return (this.remote.typeParameters?.length ?? 0) > 0;
  }

  getReturnType(): Type {
    return this.#checker.typeOf(this.remote.getReturnType());
  }
}
