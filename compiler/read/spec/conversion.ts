// Follows `migrate.state` on the state of an earlier graph, to see what becomes of each field.
import type { Given, StateConversion } from "../../graph/changes.js";
import { ts } from "../../typescript/index.js";
import { callValue, constant, NEVER, objectOf, one, TooComplex } from "../evaluate/index.js";
import type { Evaluator, Single } from "../evaluate/index.js";
import { valueNode, type Part } from "./reader.js";

export function followConversion(
  ev: Evaluator,
  fn: Part,
  fields: readonly string[],
  from: number | undefined,
): StateConversion | undefined {
  const site = valueNode(fn);
  try {
    return ev.activate(new Map(), (now) => {
      const values = fields.map(
        (field) => [field, ev.ofType(site, () => undefined, { field, partOf: field })] as const,
      );
      const version = from === undefined ? ev.ofType(site, () => ev.checker.getNumberType()) : constant(from);
      const returned = callValue(
        ev,
        fn.value,
        [one(objectOf(ev, site, Object.fromEntries(values))), one(version)],
        site,
      );
      const results = ev.options(returned);
      const changed = new Set(now.mutations.map(({ field }) => field));
      const gives = new Map<string, Given>();
      const note = (name: string, value: Single): void => {
        const given = gives.get(name) ?? { moved: [], isMade: false, isEmpty: false, isOptional: false };
        gives.set(name, given);
        const source = value.kind === "unknown" ? (value.field ?? value.copies) : undefined;
        if (value.kind === "absent") given.isOptional = true;
        else if (source !== undefined && !changed.has(source)) given.moved.push(source);
        else if (value.kind === "constant" && (value.value === undefined || Number.isNaN(value.value)))
          given.isEmpty = true;
        else given.isMade = true;
      };
      const names = new Set(
        results.flatMap(([, result]) => (result.kind === "object" ? [...result.properties.keys()] : [])),
      );
      for (const [guard, result] of results) {
        if (result.kind !== "object" || result.unstable || ev.guards.and(guard, result.open) !== NEVER)
          return undefined;
        for (const name of names) {
          const held = result.properties.get(name)?.value ?? { kind: "absent" };
          for (const value of ev.singles(held, guard)) note(name, value);
        }
      }
      // What it changes in place is kept, even if it is not returned.
      for (const field of changed)
        if (!names.has(field)) gives.set(field, { moved: [], isMade: true, isEmpty: false, isOptional: true });
      const uses = now.reads.filter(({ node }) => !isTakenApart(node));
      const moved = new Set([...gives.values()].flatMap((given) => given.moved));
      const computed = uses.filter(({ field, node }) => !moved.has(field) || !ts.isObjectLiteralElement(node.parent));
      const fieldsOf = (reads: typeof uses): Set<string> => new Set(reads.map(({ field }) => field));
      return results.length > 0 ? { gives, uses: fieldsOf(uses), computesWith: fieldsOf(computed) } : undefined;
    });
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return undefined;
    throw error;
  }
}

function isTakenApart(node: ts.Node): boolean {
  return (
    ts.isBindingElement(node) ||
    ts.isSpreadAssignment(node) ||
    (ts.isBindingElement(node.parent) && node.parent.name === node)
  );
}
