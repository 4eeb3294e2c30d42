// A router runs for each task of its node, on what that task has written, so the tasks of a fan-out can go different ways.
import { groupBy, uniqueBy } from "../../graph/collections.js";
import type { Condition, Edge, Route, Transfer } from "../../graph/graph.js";
import { writesIn, type LangGraphEdge, type LangGraphNode } from "./model.js";
import { both, together } from "./together.js";

/** With more choices, just the case that all are taken is added. */
const MOST_COMBINED = 5;

export function hasSeveralTasks(node: string, routes: readonly Route[]): boolean {
  return routes.some(({ targets }) => {
    const [first, second] = targets.filter((target) => target.send && target.node === node);
    return second !== undefined || (first?.count === "many" && first.most !== 1);
  });
}

/** Adds the choices that the tasks of `node` can make between them. */
export function withTasksApart(edge: LangGraphEdge, node: LangGraphNode): LangGraphEdge {
  const writes = writesIn(node).filter(({ guessed, field }) => !guessed && edge.uses?.includes(field));
  const own = [...groupBy(writes, ({ field }) => field)].flatMap(([field, all]) => {
    const transfers = uniqueBy(
      all.flatMap((write) => write.transfers),
      (transfer) => JSON.stringify(transfer),
    );
    const isSame = all.length === node.outcomes.length && transfers.length === 1 && isExact(transfers[0]!);
    // What each task adds to a list has the same length, but not the same items.
    const isCounted = edge.body.comparisons.some(({ variable }) => variable === field);
    const isList = node.written?.some((one) => one.field === field && one.form === "list");
    return isSame && (!isList || isCounted) ? [] : field;
  });
  if (own.length === 0 || edge.choices.length < 2) return edge;

  const single = edge.choices.map(({ when, route }) => ({ when: whatever(when, own), route }));
  const join = (a: Edge["choices"][number], b: typeof a): typeof a => ({
    when: both(a.when, b.when),
    route: together(a.route, b.route),
  });
  const combined =
    single.length > MOST_COMBINED
      ? [{ ...single.reduce(join), when: true }]
      : single.reduce<Edge["choices"]>((all, one) => [...all, one, ...all.map((other) => join(other, one))], []);
  return { ...edge, choices: [...edge.choices, ...combined.filter((choice) => !single.includes(choice))] };
}

function isExact(transfer: Transfer): boolean {
  return transfer.kind === "set" || (transfer.kind === "move" && transfer.min === transfer.max);
}

/** Whether a condition can hold with some channels at any value. */
function whatever(when: Condition, fields: readonly string[]): Condition {
  if (typeof when === "boolean") return when;
  const [yes, no] = [whatever(when.yes, fields), whatever(when.no, fields)];
  return fields.includes(when.test.variable) ? either(yes, no) : { test: when.test, yes, no };
}

function either(a: Condition, b: Condition): Condition {
  if (b === true || a === false) return b;
  return a === true || b === false ? a : { test: a.test, yes: either(a.yes, b), no: either(a.no, b) };
}
