// The parts of a machine that are about its state: the initial values and the reducers, written out.
import type { Field, Graph } from "../graph/graph.js";
import type { Module } from "./declarations.js";
import { literal, member, object, switchOn, type Names } from "./text.js";

export function fieldMembers({ fields }: Graph, module: Module): string[] {
  // The runtime takes only a `value` to keep its last write, but a reducer may do the same.
  const replaces = fields.map(({ name, combine }) => [literal(name), `return ${combine === "replace"};`] as const);
  const isPlain = fields.every(({ kind, combine }) => (kind === "value") === (combine === "replace"));
  return [
    `initial: () => (${object(fields.flatMap((field) => initialOf(field, module.names)))})`,
    reducers(fields, module),
    ...(isPlain ? [] : [`replaces(field) {\n${switchOn("field", replaces, "return undefined;")}\n}`]),
  ];
}

function initialOf(field: Field, names: Names): [string, string][] {
  const { name } = field;
  const given = `${member("fields", name)}.initial`;
  if (startsEmpty(field)) return [[name, "[]"]];
  if (field.hasInitial) return [[name, startsScalar(field) ? given : `${names.runtime("fresh")}(${given})`]];
  // A key of its own hides what every object inherits under this name.
  return name in Object.prototype ? [[name, "undefined"]] : [];
}

function reducers(fields: readonly Field[], { names, integration }: Module): string {
  const reduced = ({ name, kind, allowsUndefined }: Field): string => {
    const held = member("s", name);
    switch (kind) {
      case "value":
        return allowsUndefined ? "write" : `${names.runtime("defined")}(write)`;
      case "sum":
        return `${held} + ${names.runtime("addend")}(write)`;
      case "append":
      case "merge":
        return `${names.runtime(kind === "append" ? "appended" : "merged")}(${held}, write, copies)`;
      case "messages":
        return `${names.import(integration!.runtime, "addMessages", false)}(${held}, write, copies)`;
      case "reducer":
        return `write === undefined ? ${held} : ${member("fields", name)}.reduce(${held}, write)`;
    }
  };
  const [first] = fields;
  if (!first) return "reduce() {}";
  const s = fields.every(({ kind }) => kind === "value") ? "_s" : "s";
  const copies = fields.some(({ kind }) => kind === "append" || kind === "merge" || kind === "messages")
    ? ", copies"
    : "";
  if (new Set(fields.map(reduced)).size === 1) return `reduce: (${s}, _field, write${copies}) => ${reduced(first)}`;
  const plain = fields.filter(({ kind, allowsUndefined }) => kind === "value" && !allowsUndefined);
  const cases = fields
    .filter((field) => !plain.includes(field))
    .map((field) => [literal(field.name), `return ${reduced(field)};`] as const);
  return `reduce(${s}, field, write${copies}) {\n${switchOn("field", cases, plain[0] && `return ${reduced(plain[0])};`)}\n}`;
}

export function usesSpecFields({ fields }: Graph): boolean {
  return fields.some((field) => field.hasInitial && !startsEmpty(field));
}

/** It needs no copy for each run. */
function startsScalar({ kind, numeric, literals, initial }: Field): boolean {
  // The constant of a list is its length.
  const isConstant = initial !== undefined && typeof initial.value !== "number";
  return kind === "sum" || numeric || literals !== undefined || isConstant;
}

function startsEmpty({ kind }: Field): boolean {
  return kind === "append" || kind === "messages";
}
