// Every question that graphc may ask of a type checker. Each is a request to another process, so every answer is kept.
import { SymbolFlags, TypePredicateKind } from "typescript/sync";
import type * as remote from "typescript/sync";
import { groupBy, memo } from "../graph/collections.js";
import type { Scalar } from "../graph/graph.js";
import * as ts from "./ast.js";
import { isSetTwice, listedExport } from "./commonjs.js";
import { attempt } from "./files.js";
import { inBatches } from "./server.js";
import { Binding, isBinding, isType, Signature, Type } from "./type.js";

export interface IndexInfo {
  keyType: Type;
  type: Type;
  isReadonly: boolean;
}

const MEANINGS = {
  import: SymbolFlags.Alias,
  value: SymbolFlags.Value | SymbolFlags.Alias,
  any: SymbolFlags.Value | SymbolFlags.Type | SymbolFlags.Namespace | SymbolFlags.Alias,
};

/** In characters. A larger file is mostly data, or code that no spec runs. */
const MOST_READ_AHEAD = 1_000_000;

/** The names in a file's code that stand for a variable, a function or the like, and not for a member. */
function variablesIn(file: ts.SourceFile): ts.Node[] {
  const names: ts.Node[] = [];
  const open: ts.Node[] = [file];
  for (const node of open) {
    const { name, propertyName } = node as Partial<ts.BindingElement>;
    node.forEachChild((child) => {
      if (!ts.isIdentifier(child)) {
        if (!ts.isTypeNode(child) && !ts.isImportDeclaration(child)) open.push(child);
      } else if (child !== name && child !== propertyName) names.push(child);
    });
  }
  return names;
}

export class Checker {
  readonly #project: remote.Project;
  readonly #remote: remote.Checker;

  constructor(project: remote.Project) {
    this.#project = project;
    this.#remote = project.checker;
  }

  readonly #types = memo((type: remote.Type) => new Type(this, type));
  readonly #bindings = memo((symbol: remote.Symbol) => new Binding(this, symbol));
  readonly signatureOf = memo((signature: remote.Signature) => new Signature(this, signature));
  readonly nodeOf = memo((handle: remote.NodeHandle<ts.Declaration>) => handle.resolve(this.#project)!);

  typeOf(type: remote.Type): Type;
  typeOf(type: remote.Type | undefined): Type | undefined;
  typeOf(type: remote.Type | undefined): Type | undefined {
    return type && this.#types(type);
  }

  bindingOf(symbol: remote.Symbol): Binding;
  bindingOf(symbol: remote.Symbol | undefined): Binding | undefined;
  bindingOf(symbol: remote.Symbol | undefined): Binding | undefined {
    return symbol && this.#bindings(symbol);
  }

  readonly getTypeAtLocation = memo((node: ts.Node) => this.typeOf(this.#remote.getTypeAtLocation(node)));
  readonly getTypeFromTypeNode = memo((node: ts.TypeNode) => this.typeOf(this.#remote.getTypeFromTypeNode(node)));
  readonly getContextualType = memo((node: ts.Expression) => this.typeOf(this.#remote.getContextualType(node)));
  readonly getConstantValue = memo((member: ts.EnumMember) => {
    const value = this.#remote.getConstantValue(member);
    // Half a character arrives as U+FFFD.
    if (typeof value !== "string" || !value.includes("\uFFFD")) return value;
    return member.initializer && ts.isStringLiteralLikeNode(member.initializer) ? member.initializer.text : undefined;
  });
  readonly getResolvedSignature = memo((call: ts.CallLikeExpression): Signature | undefined =>
    this.signatureOf(this.#remote.getResolvedSignature(call)),
  );

  /** Most names of a file are asked about sooner or later, so those that take no type to find are asked in one request. */
  readonly #symbolsIn = memo((file: ts.SourceFile): Map<ts.Node, remote.Symbol | undefined> => {
    const names = file.isDeclarationFile || file.end > MOST_READ_AHEAD ? [] : variablesIn(file);
    const symbols = names.length > 0 ? this.#remote.getSymbolAtLocation(names) : [];
    return new Map(names.map((name, at) => [name, symbols[at]]));
  });

  getSymbolAtLocation(node: ts.Node): Binding | undefined {
    const known = this.#symbolsIn(node.getSourceFile());
    if (!known.has(node)) known.set(node, this.#remote.getSymbolAtLocation(node));
    return this.bindingOf(known.get(node));
  }

  readonly getShorthandAssignmentValueSymbol = memo((property: ts.Node) =>
    this.bindingOf(this.#remote.getShorthandAssignmentValueSymbol(property)),
  );
  readonly getExportSymbolOfSymbol = memo((symbol: Binding) =>
    this.bindingOf(this.#remote.getExportSymbolOfSymbol(symbol.remote)),
  );
  readonly getTypeOfSymbol = memo((symbol: Binding) => this.typeOf(this.#remote.getTypeOfSymbol(symbol.remote)));

  /** What an import or an export stands for. */
  readonly targetOf = memo((symbol: Binding): Binding => {
    const target = isBinding(symbol, "Alias") ? this.bindingOf(this.#remote.getAliasedSymbol(symbol.remote)) : symbol;
    if (!/\.c?jsx?$/.test(target.remote.declarations[0]?.path ?? "")) return target;
    // TypeScript takes the last `exports.name = …` for the only one.
    for (let step: Binding | undefined = symbol; step; step = this.aliasedBy(step)) if (isSetTwice(step)) return step;
    const listed = listedExport(target);
    const variable = listed && this.getShorthandAssignmentValueSymbol(listed);
    return variable && !isBinding(variable, "Alias") ? variable : target;
  });

  /** One step toward `targetOf`. Nothing for a name that is no import or export of another. */
  readonly aliasedBy = memo((symbol: Binding) =>
    // TypeScript makes up the `default` of some dynamic imports, and fails when it is asked about that.
    isBinding(symbol, "Alias") && symbol.remote.declarations.length > 0
      ? this.bindingOf(this.#remote.getImmediateAliasedSymbol(symbol.remote))
      : undefined,
  );

  /** Each export under its own name, which `targetOf` leads from. The module's own come first, as they are written. */
  readonly exportsOf = memo((module: Binding | undefined): readonly Binding[] => {
    const home = module?.remote.declarations[0]?.path;
    // TypeScript gives them in another order each time.
    const placed = (module ? this.#remote.getExportsOfModule(module.remote) : []).map((symbol) => {
      const { path = "", index = 0 } = symbol.declarations[0] ?? {};
      return { symbol, file: path === home ? "" : path, index };
    });
    placed.sort((a, b) => (a.file === b.file ? a.index - b.index : a.file < b.file ? -1 : 1));
    return placed.map(({ symbol }) => this.bindingOf(symbol));
  });

  /** The exports of a module by what they stand for. */
  readonly exportsByTarget = memo((module: Binding | undefined): Map<Binding, Binding[]> => {
    const all = this.exportsOf(module);
    const aliases = all.filter((one) => isBinding(one, "Alias"));
    const found = inBatches(aliases.map((one) => this.#remote.getAliasedSymbol.gen(one.remote)));
    const targets = new Map(aliases.map((one, at) => [one, this.bindingOf(found[at]!)]));
    return groupBy(all, (one) => targets.get(one) ?? one);
  });

  readonly #names = memo((place: ts.Node) =>
    memo((meaning: keyof typeof MEANINGS) =>
      memo((name: string) => this.#remote.resolveName(name, MEANINGS[meaning], place, meaning !== "any")),
    ),
  );

  /** What a name would stand for at some place. Globals count only for `any`. */
  bindingAt(name: string, place: ts.Node, meaning: keyof typeof MEANINGS): Binding | undefined {
    return this.bindingOf(this.#names(place)(meaning)(name));
  }

  readonly #properties = memo((type: Type) => memo((name: string) => type.remote.getProperty(name)));

  getPropertyOfType(type: Type, name: string): Binding | undefined {
    return this.bindingOf(this.#properties(type)(name));
  }

  readonly getIndexInfosOfType = memo((type: Type): readonly IndexInfo[] =>
    type.remote.getIndexInfos().map(({ keyType, valueType, isReadonly }) => ({
      keyType: this.typeOf(keyType),
      type: this.typeOf(valueType),
      isReadonly,
    })),
  );

  /** The type arguments of an instance of a generic type, or the elements of a tuple. */
  readonly typeArgumentsOf = memo((type: Type): readonly Type[] => {
    const count = (type.tuple?.required ?? type.target?.typeParameters ?? []).length;
    const all = count > 0 ? this.#remote.getTypeArguments(type.remote as remote.TypeReference) : [];
    // The type of `this` may follow them.
    return all.slice(0, count).map((one) => this.typeOf(one));
  });

  readonly getAwaitedType = memo((type: Type) => this.typeOf(this.#remote.getAwaitedType(type.remote)));
  readonly getWidenedType = memo((type: Type) => this.typeOf(this.#remote.getWidenedType(type.remote)));
  readonly getBaseTypeOfLiteralType = memo((type: Type) =>
    this.typeOf(this.#remote.getBaseTypeOfLiteralType(type.remote)),
  );
  readonly getBaseConstraintOfType = memo((type: Type) =>
    this.typeOf(this.#remote.getBaseConstraintOfType(type.remote)),
  );
  readonly isArrayType = memo((type: Type) => type.remote.isTypeReference() && this.#remote.isArrayType(type.remote));
  readonly isArrayLikeType = memo((type: Type) => this.#remote.isArrayLikeType(type.remote));
  readonly typeToString = memo((type: Type) => this.#remote.typeToString(type.remote));

  isTupleType(type: Type): boolean {
    return type.remote.isTupleType();
  }

  readonly #fits = memo((source: Type) =>
    memo((target: Type) => this.#remote.isTypeAssignableTo(source.remote, target.remote)),
  );

  isTypeAssignableTo(source: Type, target: Type): boolean {
    return source === target || this.#fits(source)(target);
  }

  /** Whether a function throws unless its first argument is truthy. */
  readonly assertsFirst = memo((signature: Signature): boolean => {
    const claim = this.#remote.getTypePredicateOfSignature(signature.remote);
    return claim?.kind === TypePredicateKind.AssertsIdentifier && !claim.type && claim.parameterIndex === 0;
  });

  readonly #primitives = memo((name: "getNumberType" | "getStringType") => this.typeOf(this.#remote[name]()));

  getNumberType(): Type {
    return this.#primitives("getNumberType");
  }

  getStringType(): Type {
    return this.#primitives("getStringType");
  }

  readonly typeOfLiteral = memo((value: Scalar): Type => {
    const checker = this.#remote;
    // Half a character cannot be sent. TypeScript's own errors still tell where it does not fit.
    if (typeof value === "string" && /\p{Surrogate}/u.test(value)) return this.typeOf(checker.getNeverType());
    if (typeof value === "string") return this.typeOf(checker.getStringLiteralType(value));
    if (typeof value === "number") return this.typeOf(checker.getNumberLiteralType(value));
    if (typeof value === "boolean") return this.typeOf(value ? checker.getTrueType() : checker.getFalseType());
    return this.typeOf(value === null ? checker.getNullType() : checker.getUndefinedType());
  });

  literalOf(given: Type): { value: Scalar } | undefined {
    const type = given.remote;
    // Half a character arrives as U+FFFD, but is printed as an escape.
    if (type.isStringLiteralType() && type.value.includes("\uFFFD"))
      return attempt(() => ({ value: JSON.parse(this.typeToString(given)) as string }));
    if (type.isStringLiteralType() || type.isNumberLiteralType() || type.isBooleanLiteralType())
      return { value: type.value };
    if (isType(given, "undefined")) return { value: undefined };
    return isType(given, "null") ? { value: null } : undefined;
  }

  /** TypeScript keeps `NoInfer` around an object type for good, where it would pass for a type that is not known yet. */
  withoutNoInfer(given: Type): Type {
    const type = given.remote;
    if (!type.isSubstitutionType() || !isType(this.typeOf(type.getConstraint()), "unknown")) return given;
    return this.withoutNoInfer(this.typeOf(type.getBaseType()));
  }

  /** The members of a union, with a type parameter standing for its constraint. */
  membersOf(type: Type): Type[] {
    const concrete = isType(type, "instantiable") ? (this.getBaseConstraintOfType(type) ?? type) : type;
    return concrete.isUnion() ? concrete.types : [concrete];
  }
}
