// In LangGraph, to change a channel in place and then return it works. These are the changes that nothing returns.
import { groupBy } from "../../graph/collections.js";
import type { Span } from "../../graph/graph.js";
import { spanOf, ts, type Type } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER, type Guard } from "../../read/evaluate/guards.js";
import type { Value } from "../../read/evaluate/values.js";
import type { Reading } from "./follow.js";

/** The changes of the function that has just been followed which no path through them returns. */
export function lostChanges({ library: { ev }, state }: Reading, returned: Value): Span[] {
  const isHandle = (field: string): boolean =>
    hasFunctions(ev, state.channels.find(({ name }) => name === field)?.type?.());
  const mayReturn = (result: Value, field: string, paths: Guard): boolean =>
    ev.options(result, paths).some(([guard, single]) => {
      if (single.kind === "goto") return mayReturn(single.update, field, guard);
      if (single.kind !== "object") return single.kind !== "constant";
      const written = single.properties.get(field)?.value;
      const isWritten = written !== undefined && ev.options(written, guard).some(([, one]) => one.kind !== "absent");
      return isWritten || ev.guards.and(guard, single.open) !== NEVER;
    });
  // A change in a loop is noted on trial laps too, whose paths lead to no return.
  const isLost = ({ field, guard }: { field: string; guard: Guard }): boolean =>
    field !== "" && !mayReturn(returned, field, ev.guards.and(guard, ev.now.guard) || ev.now.guard);
  return [...groupBy(ev.now.mutations, ({ node }) => node)]
    .filter(([node, all]) => !isOrdering(node) && all.every(isLost) && !isHandle(all[0]!.field))
    .map(([node]) => spanOf(node));
}

/** An object with functions of its own is no data for a checkpoint, but a live thing that the caller shares on purpose. */
function hasFunctions({ sources }: Evaluator, type: Type | undefined): boolean {
  return (type?.getNonNullableType().getProperties() ?? []).some(({ valueDeclaration: member }) => {
    if (!member || sources.isLibrary(member)) return false;
    const declared = ts.isPropertySignatureDeclaration(member) ? member.type : undefined;
    return ts.isFunctionLike(member) || (declared !== undefined && ts.isFunctionTypeNode(declared));
  });
}

/** `list.sort(…)` whose result is used is there for that result, so nothing is lost. */
function isOrdering(method: ts.Node): boolean {
  return (
    ts.isPropertyAccessExpression(method) &&
    /^(sort|reverse)$/.test(method.name.text) &&
    !ts.isExpressionStatement(method.parent.parent)
  );
}
