// The writes that a thread holds and has not yet applied. It mirrors runtime/threads/conversion.ts.
import type { Field, Node } from "../graph/graph.js";
import { misfitOf } from "./assignable.js";
import { placeOfMigration, sourcesOf, type Break, type Change, type Side } from "./change.js";

export function writtenBy({ outcomes }: Node): Set<string> {
  return new Set(outcomes.flatMap(({ writes }) => writes.map(({ field }) => field)));
}

/** The nodes whose writes can wait: for other tasks of their step, for other tool calls, or for the end of their subgraph. */
function waitingWriters(old: Side): Node[] {
  const { flow, graph, runs } = old;
  const paired = new Set(runs.pairs().flat());
  const mayRunTools = (node: Node): boolean =>
    graph.integration !== undefined && [...writtenBy(node)].some((field) => old.field(field)?.kind === "messages");
  return flow.nodes.filter(
    (node, at) => flow.entry.kind === "subgraph" || paired.has(at) || node.kind === "each" || mayRunTools(node),
  );
}

export function comparePendingWrites(change: Change): Break[] {
  const { old, now } = change;
  const writers = waitingWriters(old).map((node) => ({ node, fields: writtenBy(node) }));
  return old.graph.fields.flatMap((was): Break[] => {
    const own = writers.filter(({ fields }) => fields.has(was.name)).map(({ node }) => node);
    if (own.length === 0) return [];
    const [field, node] = [was.name, own[0]!.name];
    if (!isConvertible(change, was, own.length > 1 || own[0]!.kind === "each"))
      return [{ kind: "pending-write", field, node, span: now.field(field)?.span ?? placeOfMigration(change) }];
    const heirs = now.graph.fields.filter(
      ({ name, kind }) => kind === "reducer" && sourcesOf(change, name).includes(field),
    );
    return heirs.flatMap(({ name, span }) => {
      const misfit = misfitOf(old.types.write(field), now.types.write(name));
      return misfit ? [{ kind: "write-type", field: name, node, misfit, span }] : [];
    });
  });
}

function isConvertible(change: Change, { name, kind }: Field, hasSeveralWriters: boolean): boolean {
  const { old, now, conversion, isKept, isRaised } = change;
  if (!conversion) return true;
  const kindsGiven = (test: (given: { isMade: boolean; moved: string[] }) => boolean): Field["kind"][] =>
    [...conversion.gives].flatMap(([to, given]) => (test(given) && now.field(to)?.kind) || []);
  if (kindsGiven(({ moved }) => moved.includes(name)).some((other) => other !== kind)) return false;
  const isComputedWith = conversion.computesWith.has(name);
  const isRemade = isKept(name) && conversion.gives.get(name)?.isMade === true;
  if (!isRaised && isKept(name))
    return !isRemade || (!isComputedWith && !misfitOf(old.types.holds(name), now.types.holds(name)));
  if (!isComputedWith && !isRemade) return true;
  if (!isRaised || kind === "reducer" || kind === "messages") return false;
  if (isRemade) return true;
  const made = kindsGiven(({ isMade }) => isMade);
  return isKept(name) ? kind === "value" || !hasSeveralWriters || !made.includes("value") : made.includes(kind);
}
