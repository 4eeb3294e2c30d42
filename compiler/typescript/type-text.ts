// Writes a type as source text that means the same in another file.
import type { TypeText } from "../graph/graph.js";
import * as ts from "./ast.js";
import type { Checker } from "./checker.js";
import type { Sources } from "./sources.js";
import { isBinding, isType, type Binding, type Type, type TypeKind } from "./type.js";
import { includesUndefined } from "./types.js";

const DEEPEST = 6;
const KEYWORDS: TypeKind[] = ["string", "number", "boolean", "bigInt", "unknown", "never", "nonPrimitive", "void"];
const GLOBALS = new Set(
  "Date Map Set ReadonlyMap ReadonlySet RegExp Error URL ArrayBuffer Uint8Array Float32Array Float64Array Record Partial Required Readonly".split(
    " ",
  ),
);

class Unnameable extends Error {}

/** Nothing if the type holds `any`, or something that cannot be imported. */
export function typeText(sources: Sources, type: Type | undefined): TypeText | undefined {
  return type && attempt(() => write(sources, type, 0, false));
}

/** With `unknown` for each part that cannot be named, for a type that has no other source to be derived from. */
export function looseTypeText(sources: Sources, type: Type | undefined): TypeText | undefined {
  return type && attempt(() => write(sources, type, 0, true));
}

function attempt(work: () => TypeText): TypeText | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unnameable) return undefined;
    throw error;
  }
}

function joined(parts: readonly TypeText[], separator: string): TypeText {
  return parts.flatMap((part, index) => (index > 0 ? [separator, ...part] : part));
}

function write(sources: Sources, given: Type, depth: number, isLoose: boolean): TypeText {
  const { checker } = sources;
  const type = checker.withoutNoInfer(given);
  if (depth > DEEPEST || isType(type, "any")) throw new Unnameable();
  const exact = (part: Type): TypeText => write(sources, part, depth + 1, false);
  const inner = (part: Type): TypeText =>
    isLoose ? (attempt(() => write(sources, part, depth + 1, true)) ?? ["unknown"]) : exact(part);
  const applied = (name: TypeText, args: readonly Type[] = []): TypeText =>
    args.length > 0 ? [...name, "<", ...joined(args.map(exact), ", "), ">"] : name;

  // `unknown` may not meet the constraint of a type's parameter, so such a type is written out.
  const alias = type.aliasSymbol && nameOf(sources, type.aliasSymbol);
  const named = alias && attempt(() => applied(alias, type.aliasTypeArguments));
  if (named) return named;
  if (alias && !isLoose) throw new Unnameable();
  if (isType(type, "enumLike")) {
    const name = nameOf(sources, type.symbol!);
    if (name) return name;
    throw new Unnameable();
  }
  if (isType(type, ...KEYWORDS)) return [checker.typeToString(type)];
  const literal = checker.literalOf(type);
  if (literal) return [typeof literal.value === "string" ? JSON.stringify(literal.value) : String(literal.value)];
  if (type.isUnion()) {
    const members = withWholeEnums(checker, type.types).map(inner);
    const booleans = members.filter(([text]) => text === "true" || text === "false");
    const others =
      booleans.length === 2 ? [["boolean"], ...members.filter((member) => !booleans.includes(member))] : members;
    const isNothing = ([text]: TypeText): number => Number(text === "undefined" || text === "null");
    return [
      "(",
      ...joined(
        others.sort((a, b) => isNothing(a) - isNothing(b) || byText(a, b)),
        " | ",
      ),
      ")",
    ];
  }
  if (type.isIntersection()) return ["(", ...joined(type.types.map(inner), " & "), ")"];
  if (!isType(type, "object")) throw new Unnameable();

  const args = checker.typeArgumentsOf(type);
  if (checker.isArrayType(type)) {
    return type.symbol!.name === "ReadonlyArray"
      ? ["(readonly ", ...inner(args[0]!), "[])"]
      : [...inner(args[0]!), "[]"];
  }
  const { tuple, symbol } = type;
  if (tuple) {
    if (!tuple.required.every(Boolean)) throw new Unnameable();
    return [tuple.isReadonly ? "(readonly [" : "([", ...joined(args.map(inner), ", "), "])"];
  }
  if (isBinding(symbol, "Class") || isBinding(symbol, "Interface")) {
    const name = type.isAnonymous() ? undefined : nameOf(sources, symbol!);
    const parameters = type.target?.typeParameters ?? [];
    const needed = parameters.findLastIndex((parameter, index) => parameter.getDefault() !== args[index]) + 1;
    if (name) return applied(name, args.slice(0, needed));
    if (isBinding(symbol, "Class")) throw new Unnameable();
  }
  return writeMembers(sources, type, inner);
}

/** A union lists the members of an enum one by one, and only the enum can be imported. */
function withWholeEnums(checker: Checker, members: readonly Type[]): Type[] {
  const whole = (member: Type): Type => {
    const base = isType(member, "enumLike") ? checker.getBaseTypeOfLiteralType(member) : member;
    return base.isUnion() && base.types.every((one) => members.includes(one)) ? base : member;
  };
  return [...new Set(members.map(whole))];
}

/** The order of a union's members hangs on what the checker has seen before, and the output must not. */
function byText(a: TypeText, b: TypeText): number {
  const [first, second] = [a, b].map((text) =>
    text.map((part) => (typeof part === "string" ? part : part.name)).join(""),
  );
  return first! < second! ? -1 : Number(first! > second!);
}

/** Whether an optional property may be present and hold `undefined`. */
function admitsUndefined({ program, checker }: Sources, property: Binding): boolean {
  if (program.options.exactOptionalPropertyTypes) {
    return checker.membersOf(checker.getTypeOfSymbol(property)).includes(checker.typeOfLiteral(undefined));
  }
  // The project may be checked more strictly elsewhere, so what its author wrote is kept.
  const written = (property.declarations?.[0] as Partial<ts.PropertySignatureDeclaration> | undefined)?.type;
  return written !== undefined && includesUndefined(checker, checker.getTypeFromTypeNode(written));
}

function writeMembers(sources: Sources, type: Type, inner: (part: Type) => TypeText): TypeText {
  const { checker } = sources;
  if (type.getCallSignatures().length + type.getConstructSignatures().length > 0) throw new Unnameable();
  const members = type.getProperties().map((property): TypeText => {
    if (property.name.startsWith("__@")) throw new Unnameable();
    const isOptional = isBinding(property, "Optional");
    const isReadonly =
      property.valueDeclaration && ts.getCombinedModifierFlags(property.valueDeclaration) & ts.ModifierFlags.Readonly;
    const held = checker.getTypeOfSymbol(property);
    const text = inner(held);
    // `?` implies `undefined`, unless the project tells a missing key from one that holds it.
    const isImplied =
      isOptional && text.at(-3) === " | " && text.at(-2) === "undefined" && !admitsUndefined(sources, property);
    const key = `${isReadonly ? "readonly " : ""}${JSON.stringify(property.name)}${isOptional ? "?" : ""}: `;
    return [key, ...(isImplied ? [...text.slice(0, -3), ")"] : text)];
  });
  const indexes = checker
    .getIndexInfosOfType(type)
    .map((info): TypeText => [
      info.isReadonly ? "readonly [key: " : "[key: ",
      ...inner(info.keyType),
      "]: ",
      ...inner(info.type),
    ]);
  if (members.length + indexes.length === 0) throw new Unnameable();
  return ["{ ", ...joined([...members, ...indexes], "; "), " }"];
}

/** A module may export a type under a keyword, or under any string. */
function isImportable(name: string): boolean {
  return /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name) && !Object.hasOwn(ts.textToKeywordObj, name);
}

/** How to name a type from outside: it is global, or a file of the project or a package that they import exports it. */
function nameOf(sources: Sources, symbol: Binding): TypeText | undefined {
  const { checker } = sources;
  const declaration = symbol.declarations?.[0];
  if (!declaration || sources.isGraphc(declaration)) return undefined;
  if (sources.isLibrary(declaration)) return GLOBALS.has(symbol.name) ? [symbol.name] : undefined;
  const exportedAs = (file: ts.SourceFile): string | undefined => {
    const module = checker.getSymbolAtLocation(file);
    return checker
      .exportsByTarget(module)
      .get(symbol)
      ?.find((one) => isImportable(one.name))?.name;
  };
  const home = declaration.getSourceFile();
  if (sources.files.includes(home)) {
    const name = exportedAs(home);
    return name === undefined ? undefined : [{ name, from: home.fileName, isFile: true }];
  }
  for (const { specifier, module } of sources.files.flatMap((file) => sources.importsOf(file))) {
    const name = specifier.startsWith(".") || sources.files.includes(module) ? undefined : exportedAs(module);
    if (name !== undefined) return [{ name, from: specifier, isFile: false }];
  }
  return undefined;
}
