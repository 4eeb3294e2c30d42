// The parts of a machine that are about its state: the initial values and the reducers, written out.
import type { Field } from "../graph/graph.js";
import { key, literal, member, switchOn, type Names } from "./text.js";
import type { Unit } from "./unit.js";

export function initialState({ proof: { graph }, state }: Unit, names: Names): string {
  const entries = graph.fields.flatMap((field) => {
    const given = `${member("fields", field.name)}.initial`;
    const type = `${state}[${literal(field.name)}]`;
    if (startsEmpty(field)) return `${key(field.name)}: []`;
    if (field.hasInitial)
      return `${key(field.name)}: ${startsScalar(field) ? given : `${names.runtime("fresh")}(${given})`} as ${type}`;
    // A key of its own hides what every object inherits under this name.
    return field.name in Object.prototype ? `${key(field.name)}: undefined as unknown as ${type}` : [];
  });
  return `initial: () => ({ ${entries.join(", ")} })`;
}

export function replaces({ proof: { graph } }: Unit): string {
  const ordered = graph.fields.toSorted((a, b) => Number(a.combine === "replace") - Number(b.combine === "replace"));
  const cases = ordered.map(({ name, combine }) => [literal(name), `return ${combine === "replace"};`] as const);
  return `replaces(field) {\n${switchOn("field", cases, "return undefined;")}\n}`;
}

export function reducers({ proof: { graph }, state }: Unit, names: Names): string {
  const statement = (field: Field): string => {
    const place = member("next", field.name);
    const type = `${state}[${literal(field.name)}]`;
    switch (field.kind) {
      case "value":
        return `${place} = ${field.allowsUndefined ? "write" : `${names.runtime("defined")}(write)`} as ${type};`;
      case "sum":
        return `${place} += ${names.runtime("addend")}(write);`;
      case "append":
      case "merge":
        return `${place} = ${names.runtime(field.kind === "append" ? "appended" : "merged")}(${place}, write, owned);`;
      case "messages":
        return `${place} = ${names.langChain("addMessages")}(${place}, write, owned);`;
      case "reducer":
        return `if (write !== undefined) ${place} = ${member("fields", field.name)}.reduce(${place}, write) as ${type};`;
    }
  };
  if (graph.fields.length === 0) return "reduce() {}";
  const copies = graph.fields.some(({ kind }) => kind === "append" || kind === "merge" || kind === "messages");
  const cases = graph.fields.map((field) => [literal(field.name), `${statement(field)} break;`] as const);
  return `reduce(next, field, write${copies ? ", owned" : ""}) {\n${switchOn("field", cases)}\n}`;
}

export function usesSpecFields({ proof: { graph } }: Unit): boolean {
  return graph.fields.some((field) => field.hasInitial && !startsEmpty(field));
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
