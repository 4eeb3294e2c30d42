// An empty value of a type, for a form to start from.
import path from "node:path";
import { Project, ts } from "ts-morph";
import type { TypeText } from "../graph/graph.js";
import { findConfig } from "./program.js";
import { literalOf, membersOf } from "./checker.js";

export interface Sample {
  /** Every value of the type, when there are few. */
  literals: (string | number | boolean | null)[] | undefined;
  /** Which the type is, when it is just one of these. */
  primitive: "string" | "number" | undefined;
  value: unknown;
}

const DEEPEST = 4;

/** The types are those of the graph in `spec`. One that could not be named gets no sample. */
export function samplesOf(spec: string, types: readonly (TypeText | undefined)[]): (Sample | undefined)[] {
  const config = findConfig(spec);
  const project = new Project({
    ...(config && { tsConfigFilePath: config, skipAddingFilesFromTsConfig: true }),
    compilerOptions: {
      module: ts.ModuleKind.Preserve,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      lib: ["lib.es2023.d.ts"],
      types: [],
      strictNullChecks: true,
    },
  });
  const spell = (part: TypeText[number]): string =>
    typeof part === "string" ? part : `import(${JSON.stringify(part.from)}).${part.name}`;
  const text = types.map((type, at) => `export type T${at} = ${type?.map(spell).join("") ?? "unknown"};`).join("\n");
  const file = project.createSourceFile(path.join(path.dirname(spec), ".graphc-samples.ts"), text);
  const checker = project.getTypeChecker().compilerObject;
  return file.getTypeAliases().map((alias) => {
    const type = alias.getType().compilerType;
    if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return undefined;
    const members = (membersOf(checker, type) as ts.Type[]).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));
    const literals = members.map((member) => literalOf(checker, member)?.value);
    const is = (flags: ts.TypeFlags): boolean => members.every((member) => member.flags & flags);
    return {
      literals: literals.every((one) => one !== undefined) ? literals : undefined,
      primitive: is(ts.TypeFlags.StringLike) ? "string" : is(ts.TypeFlags.NumberLike) ? "number" : undefined,
      value: valueOf(checker, type, []),
    };
  });
}

function valueOf(checker: ts.TypeChecker, given: ts.Type, around: readonly ts.Type[]): unknown {
  const members = membersOf(checker, given) as ts.Type[];
  const type = members.find(({ flags }) => !(flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Null))) ?? given;
  const literal = literalOf(checker, type);
  if (literal) return literal.value ?? null;
  const parts = type.isIntersection() ? type.types : [type];
  const has = (flags: ts.TypeFlags): boolean => parts.some((part) => part.flags & flags);
  if (has(ts.TypeFlags.StringLike)) return "";
  if (has(ts.TypeFlags.NumberLike)) return 0;
  if (has(ts.TypeFlags.BigIntLike)) return 0n;
  if (!has(ts.TypeFlags.Object) || around.length > DEEPEST || around.includes(type)) return null;

  const inner = (part: ts.Type): unknown => valueOf(checker, part, [...around, type]);
  const args = (): unknown[] => checker.getTypeArguments(type as ts.TypeReference).map(inner);
  if (checker.isTupleType(type)) return args();
  if (checker.isArrayType(type)) return args().filter((item) => item !== null);
  const name = type.getSymbol()?.name.replace(/^Readonly/, "");
  if (name === "Date") return new Date(0);
  if (name === "Set") return new Set(args().slice(0, 1));
  if (name === "Map") return new Map([args() as [unknown, unknown]]);
  return Object.fromEntries(
    checker
      .getPropertiesOfType(type)
      .filter(({ flags }) => !(flags & (ts.SymbolFlags.Optional | ts.SymbolFlags.Method)))
      .map((property) => [property.name, inner(checker.getTypeOfSymbol(property))]),
  );
}
