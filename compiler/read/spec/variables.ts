// The variables of a graph beside its fields: the paths and counts that some test in the spec asks about.
import type { Variable } from "../../graph/graph.js";
import { literalsOf, propertyType, type Type } from "../../typescript/index.js";
import { UNDEFINED, type Path } from "../evaluate/index.js";
import { isAlwaysNumber } from "./fields.js";
import { partAt } from "./transfers.js";
import type { GraphEnv } from "./graph.js";
import type { Part } from "./reader.js";

export function readVariables(env: GraphEnv, fields: ReadonlyMap<string, Part>): Variable[] {
  const { reader, typed, counted } = env;
  const { ev } = reader;
  const inField = ({ name, kind, owner, keys }: Path): Variable => {
    const { value, node } = fields.get(owner)!;
    const start = (value.kind === "field" && value.initial) || UNDEFINED;
    const initial = ev.activate(undefined, () => partAt(ev, start, keys, kind, node));
    const type = keys.reduce<Type | undefined>(
      (outer, key) => propertyType(ev.checker, outer, key),
      typed.get(owner)!.holds,
    );
    const present = type?.getNonNullableType();
    return {
      name,
      kind,
      owner,
      initial: initial.kind === "constant" ? { value: initial.value } : undefined,
      numeric:
        kind === "length" ||
        (present !== undefined && ev.checker.isTypeAssignableTo(present, ev.checker.getNumberType())),
      // Code that compares it has seen to it that the objects around it are there.
      isNumber: kind === "length" || isAlwaysNumber(ev.checker, type),
      literals: literalsOf(ev.checker, type),
    };
  };
  return [...ev.paths.followed.values()].flatMap((path) => {
    const { name, kind, owner, keys } = path;
    if (keys.length > 0) return typed.has(owner) && !typed.has(name) ? inField(path) : [];
    return counted?.has(owner) ? { name, kind, owner, initial: { value: 0 }, numeric: true, literals: undefined } : [];
  });
}
