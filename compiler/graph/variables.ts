// A graph's variables, and what a write does to each.
import type { Graph, Field, Variable, Write, Change } from "./graph.js";

/** By name, with the fields first. */
export function variablesOf({ fields, variables = [] }: Graph): Map<string, Variable> {
  return new Map([...fields.map(asVariable), ...variables].map((variable) => [variable.name, variable]));
}

/** One of them, without the cost of making all. */
export function variableNamed({ fields, variables = [] }: Graph, name: string): Variable | undefined {
  const field = fields.find((one) => one.name === name);
  return variables.findLast((one) => one.name === name) ?? (field && asVariable(field));
}

function asVariable({ name, combine, initial, numeric, isNumber, literals }: Field): Variable {
  const kind = combine === "concat" ? "length" : "value";
  return { name, kind, owner: name, initial, numeric: numeric || kind === "length", isNumber, literals };
}

/** What a write to its field can do to a variable. */
export function changeOf({ field, sure, transfers, parts }: Write, variable: string): Change {
  if (variable === field) return { variable, sure, transfers };
  const part = parts?.find((one) => one.variable === variable);
  return { variable, sure: sure && (part?.sure ?? true), transfers: part?.transfers ?? [{ kind: "unknown" }] };
}

/** The parts of several writes of one field, where any of them may be the one that is made. */
export function partsOfAny(writes: readonly Write[]): Change[] | undefined {
  return writes[0]?.parts?.map(({ variable }) => {
    const changes = writes.map((write) => changeOf({ ...write, sure: true }, variable));
    return {
      variable,
      sure: changes.every(({ sure }) => sure),
      transfers: changes.flatMap(({ transfers }) => transfers),
    };
  });
}
