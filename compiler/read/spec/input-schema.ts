// What the type of a graph's `inputSchema` says: which fields it fills in or changes, and whether what it gives fits the state.
import { finding } from "../../diagnostics/messages.js";
import type { ValueType } from "../../graph/changes.js";
import {
  includesUndefined,
  isBinding,
  isType,
  isVague,
  propertyType,
  typeOfSchema,
  spanOf,
  valueTypeOf,
  type Binding,
  type Checker,
  type Sources,
  type Type,
} from "../../typescript/index.js";
import type { GraphEnv } from "./graph.js";
import { valueNode, type Part } from "./reader.js";
import { codeMayChange } from "./schema-changes.js";

/** How far into a field a key that is stripped is looked for. */
const DEEPEST = 6;

function sideOf(checker: Checker, schema: Part | undefined, side: "input" | "output"): Type | undefined {
  return typeOfSchema(checker, schema?.type(), side);
}

function isOptional(key: Binding | undefined): boolean {
  return !key || isBinding(key, "Optional");
}

/** The keys that a Standard Schema lets an input leave out, and then fills in. */
export function defaultsOf(checker: Checker, schema: Part | undefined): string[] {
  const [given, made] = [sideOf(checker, schema, "input"), sideOf(checker, schema, "output")];
  const filled = made?.getProperties().filter((key) => !isOptional(key) && isOptional(given?.getProperty(key.name)));
  return given?.getProperties().length && filled ? filled.map(({ name }) => name) : [];
}

/** The fields that may come out of a schema with another value than they had. */
export function changedBySchema({ reader: { ev }, typed }: GraphEnv, schema: Part): string[] {
  const { checker } = ev;
  const [given, made] = [sideOf(checker, schema, "input"), sideOf(checker, schema, "output")];
  const changed = [...typed].filter(([name, { field, holds }]) => {
    const [takes, gives] = [propertyType(checker, given, name), propertyType(checker, made, name)];
    // Whether a field with no initial value is set is for the checks to say.
    const isFilled = (one: Type): boolean =>
      !checker.isTypeAssignableTo(one, gives!) &&
      (!isType(one, "undefined") || (field.hasInitial && includesUndefined(checker, holds!)));
    const showsInType =
      holds && takes && gives && (checker.membersOf(takes).some(isFilled) || isStripped(checker, holds, gives));
    return showsInType || codeMayChange(ev, valueNode(schema), name);
  });
  return changed.map(([name]) => name);
}

/** Whether a value may have a key that its schema does not name. */
function isStripped(checker: Checker, holds: Type, gives: Type, depth = 0): boolean {
  const objectsIn = (type: Type): Type[] =>
    checker.membersOf(type).filter((one) => isType(one, "object", "intersection"));
  const kept = objectsIn(gives);
  if (depth === DEEPEST || kept.length === 0 || holds === gives) return false;
  const isLost = (inner: Type, among: (Type | undefined)[]): boolean =>
    among.every((one) => !one || isStripped(checker, inner, one, depth + 1));
  return objectsIn(holds).some((held) => {
    if (checker.isArrayLikeType(held))
      return isLost(
        held.getNumberIndexType()!,
        kept.map((one) => one.getNumberIndexType()),
      );
    return held.getProperties().some((key) => {
      const isData = key.valueDeclaration?.getSourceFile().isDeclarationFile !== true;
      return (
        isData &&
        isLost(
          checker.getTypeOfSymbol(key),
          kept.map((one) => propertyType(checker, one, key.name) ?? checker.getIndexInfosOfType(one)[0]?.type),
        )
      );
    });
  });
}

/** Nothing for a field that the schema does not name, or lets through whatever it is. One with no types judges them all. */
export function takenBySchema(sources: Sources, schema: Part, field: string): ValueType | undefined {
  const { checker } = sources;
  const [given, made] = [sideOf(checker, schema, "input"), sideOf(checker, schema, "output")];
  if (!made || isVague(made)) return "any";
  const [takes, gives] = [propertyType(checker, given, field), propertyType(checker, made, field)];
  if (!gives || (takes && isVague(takes) && isVague(gives))) return undefined;
  return takes ? valueTypeOf(sources, takes) : "any";
}

/** What the schema gives is written to the state. It is an error where no input can fit, and a warning where some can. */
export function checkInputSchema(
  { reader, typed }: GraphEnv,
  schema: Part,
  input: readonly string[] | undefined,
): void {
  const { checker } = reader.ev;
  const span = spanOf(schema.key);
  for (const key of sideOf(checker, schema, "output")?.getProperties() ?? []) {
    const { name } = key;
    const severity = isOptional(key) ? "warning" : "error";
    const expected = typed.get(name)?.write;
    const found = checker.getTypeOfSymbol(key);
    if (!typed.has(name)) {
      const fields = [...typed.keys()];
      reader.report({ ...finding("unknown-field", span, { field: name, fields, by: { kind: "schema" } }), severity });
    } else if (input && !input.includes(name)) {
      reader.report({ ...finding("type-error", span, { kind: "unlisted-input", field: name, input }), severity });
    } else if (expected && !isVague(found)) {
      const members = checker
        .membersOf(found)
        .filter((member) => !isOptional(key) || !includesUndefined(checker, member));
      if (members.every((member) => checker.isTypeAssignableTo(member, expected))) continue;
      // What an object lacks or adds may do no harm, so only a clash of kinds is sure.
      const mayFit = (member: Type): boolean =>
        checker.membersOf(expected).some((other) => kindOf(checker, member) === kindOf(checker, other));
      const types = { found: checker.typeToString(found), expected: checker.typeToString(expected) };
      reader.findings.push({
        ...finding("update-type", span, { kind: "write", node: "inputSchema", field: name, ...types, fault: "schema" }),
        severity: members.some(mayFit) ? "warning" : severity,
      });
    }
  }
}

function kindOf(checker: Checker, type: Type): unknown {
  const kinds = ["stringLike", "numberLike", "booleanLike", "null", "undefined"] as const;
  if (type.isIntersection()) return kindOf(checker, type.types[0]!);
  return kinds.find((kind) => isType(type, kind)) ?? (checker.isArrayLikeType(type) ? "list" : "object");
}
