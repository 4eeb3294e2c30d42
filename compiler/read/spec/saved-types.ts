// The types that a module with a `migrate.version` holds an older thread to, beside those of its state.
import type { GraphTypes, SavedTypes, ValueType } from "../../graph/changes.js";
import type { Graph } from "../../graph/graph.js";

/** A larger type is cut short in the module, and anything goes below the cut. */
const [DEEPEST, MOST_PARTS] = [6, 100];

export function savedTypesOf({ nodes, fields }: Graph, types: GraphTypes): SavedTypes {
  const byName = (
    all: readonly { name: string }[],
    typeOf: (name: string) => ValueType | undefined,
  ): [string, ValueType][] =>
    all
      .map(({ name }): [string, ValueType] => [name, cutShort(typeOf(name) ?? "any")])
      .filter(([, type]) => type !== "any");
  // A node that is not followed in full may ask or keep more than is seen.
  const followed = nodes.filter(({ body }) => !body.mayPause && !body.gaps?.some(({ kind }) => kind === "run"));
  const answerOf = (node: string): ValueType | undefined => {
    // A schema checks its answer on every replay.
    const all = types.answers(node).map(({ values, hasSchema }) => (hasSchema ? "any" : values));
    return all.length > 1 ? { anyOf: all } : all[0];
  };
  const reducers = fields.filter(({ kind }) => kind === "reducer");
  const payloads = byName(nodes, (node) => types.payload(node)?.values);
  const answers = byName(followed, answerOf);
  const writes = byName(reducers, (field) => types.write(field)?.values);
  const results = followed.flatMap(({ name }) =>
    types.results(name).map(({ key, values }) => [name, key ?? null, cutShort(values)] as const),
  );
  return {
    ...(payloads.length > 0 && { payloads: Object.fromEntries(payloads) }),
    ...(answers.length > 0 && { answers: Object.fromEntries(answers) }),
    ...(results.some(([, , type]) => type !== "any") && { results }),
    ...(writes.length > 0 && { writes: Object.fromEntries(writes) }),
  };
}

function cutShort(whole: ValueType, deepest = DEEPEST): ValueType {
  let parts = 0;
  const cut = (type: ValueType, depth: number): ValueType => {
    if (typeof type === "string") return type === "unknown" ? "any" : type;
    if ("is" in type) return type;
    if ("matches" in type) return { matches: type.matches };
    if (depth >= deepest || ++parts > MOST_PARTS) return "any";
    const inner = (part: ValueType): ValueType => cut(part, depth + 1);
    if ("anyOf" in type) {
      const members = type.anyOf.map((member) => cut(member, depth));
      return members.includes("any") ? "any" : members.length === 1 ? members[0]! : { anyOf: members };
    }
    if ("setOf" in type) return { setOf: inner(type.setOf) };
    if ("mapOf" in type) return { mapOf: [inner(type.mapOf[0]), inner(type.mapOf[1])] };
    const rest = type.rest && { rest: inner(type.rest) };
    if ("items" in type) return { ...type, items: type.items.map(inner), ...rest };
    return { ...type, properties: type.properties.map(([name, part]) => [name, inner(part)]), ...rest };
  };
  const result = cut(whole, 0);
  return parts > MOST_PARTS ? cutShort(whole, deepest - 1) : result;
}
