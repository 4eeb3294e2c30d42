// An empty value of a type, for a form to start from.
import path from "node:path";
import type { TypeText } from "../graph/graph.js";
import * as ts from "./ast.js";
import type { Checker } from "./checker.js";
import { liveFiles } from "./files.js";
import { Programs } from "./programs.js";
import { isBinding, isType, type Type, type TypeKind } from "./type.js";
import { isVague } from "./types.js";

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
  const spell = (part: TypeText[number]): string =>
    typeof part === "string" ? part : `import(${JSON.stringify(part.from)}).${part.name}`;
  const text = types.map((type, at) => `export type T${at} = ${type?.map(spell).join("") ?? "unknown"};`).join("\n");
  const file = path.join(path.dirname(spec), ".graphc-samples.ts");
  const programs = new Programs(liveFiles(new Map([[file, text]])));
  const { program, roots } = programs.load([file]).get(file)!;
  const aliases = program.getSourceFile(roots[0]!)!.statements.filter(ts.isTypeAliasDeclaration);
  const samples = aliases.map((alias) => sampleOf(program.checker, program.checker.getTypeAtLocation(alias)));
  programs.close();
  return samples;
}

function sampleOf(checker: Checker, type: Type): Sample | undefined {
  if (isVague(type)) return undefined;
  const members = checker.membersOf(type).filter((member) => !isType(member, "undefined"));
  const literals = members.map((member) => checker.literalOf(member)?.value);
  const is = (kind: TypeKind): boolean => members.every((member) => isType(member, kind));
  return {
    literals: literals.every((one) => one !== undefined) ? literals : undefined,
    primitive: is("stringLike") ? "string" : is("numberLike") ? "number" : undefined,
    value: valueOf(checker, type, []),
  };
}

function valueOf(checker: Checker, given: Type, around: readonly Type[]): unknown {
  const members = checker.membersOf(given);
  const type = members.find((member) => !isType(member, "undefined", "null")) ?? given;
  const literal = checker.literalOf(type);
  if (literal) return literal.value ?? null;
  const parts = type.isIntersection() ? type.types : [type];
  const has = (kind: TypeKind): boolean => parts.some((part) => isType(part, kind));
  if (has("stringLike")) return "";
  if (has("numberLike")) return 0;
  if (has("bigIntLike")) return 0n;
  if (!has("object") || around.length > DEEPEST || around.includes(type)) return null;

  const inner = (part: Type): unknown => valueOf(checker, part, [...around, type]);
  const args = (): unknown[] => checker.typeArgumentsOf(type).map(inner);
  if (checker.isTupleType(type)) return args();
  if (checker.isArrayType(type)) return args().filter((item) => item !== null);
  const name = type.symbol?.name.replace(/^Readonly/, "");
  if (name === "Date") return new Date(0);
  if (name === "Set") return new Set(args().slice(0, 1));
  if (name === "Map") return new Map([args() as [unknown, unknown]]);
  return Object.fromEntries(
    type
      .getProperties()
      .filter((property) => !isBinding(property, "Optional") && !isBinding(property, "Method"))
      .map((property) => [property.name, inner(checker.getTypeOfSymbol(property))]),
  );
}
