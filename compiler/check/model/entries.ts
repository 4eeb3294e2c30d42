// What the variables of a graph inside a node hold when it is entered. Its counters start there, and not at its own initial values.
import type { Callee, Transfer, Graph, Node, Variable } from "../../graph/graph.js";
import { isChangedBySchema, sharedFields } from "../../graph/queries.js";
import { changeOf, variablesOf } from "../../graph/variables.js";
import { after, either, initialOf, isInterval, isRelative, type Known } from "./abstract.js";
import { AS_ROOT, asKind, inputTo, rangeAfter, startOf, UNSET, type Entry } from "./starts.js";

/** For each graph inside `node`, in the order of `childrenOf`. `above` is how the parent itself is entered. */
export function entriesInto(parent: Graph, node: Node, above: Entry): Entry[] {
  return node.child
    ? [intoSubgraph(parent, node, above)]
    : node.callees.map((callee) => intoCall(parent, callee, above));
}

/** What a variable of the parent holds at its start. One that is counted nowhere is a setting, which a caller is free to give. */
function startIn(parent: Graph, above: Entry, variable: Variable): Known {
  const given = inputTo(parent, above, variable);
  const isCounter = variable.kind === "value" && transfersWithin(parent, parent.nodes, variable).some(isRelative);
  return given === "listed" || (given === "unlisted" && !isCounter)
    ? asKind(variable, undefined)
    : startOf(above, variable);
}

function isUnset(value: Known): boolean {
  return value !== undefined && "is" in value && value.is === undefined;
}

function intoSubgraph(parent: Graph, node: Node, above: Entry): Entry {
  const others = parent.nodes.filter((other) => other !== node);
  const outers = variablesOf(parent);
  const { goingIn } = sharedFields(parent, node.child!);
  const valueOf = (inner: Variable): Known => {
    const outer = outers.get(inner.name) ?? inner;
    const isSet =
      parent.fields.some(({ name, hasInitial }) => name === outer.owner && hasInitial) || above.values.has(outer.name);
    if (isChangedBySchema(node.child!, inner.owner) || (!isSet && node.child!.defaulted?.includes(inner.owner)))
      return asKind(inner, undefined);
    let start = startIn(parent, above, outer);
    if (!isSet && (isUnset(start) || outer.kind === "length")) {
      // A field that is unset in the parent leaves the child with its own initial value.
      const own = initialOf(inner);
      start = outer.kind === "length" ? either(start, own) : isUnset(own) ? UNSET : own;
    }
    // The child's analysis covers what it leaves for its own next run, unless another node counts on from there.
    const transfers = transfersWithin(parent, others, outer);
    return asKind(
      inner,
      rangeAfter(start, transfers.some(isRelative) ? transfersWithin(parent, parent.nodes, outer) : transfers),
    );
  };
  const shared = [...variablesOf(node.child!).values()].filter((one) => isIn(one, goingIn));
  return { kind: "subgraph", values: new Map(shared.map((variable) => [variable.name, valueOf(variable)])) };
}

function isIn({ kind, owner }: Variable, fields: readonly { name: string }[]): boolean {
  return (kind === "value" || kind === "length") && fields.some(({ name }) => name === owner);
}

function intoCall(parent: Graph, { graph, inputs }: Callee, above: Entry): Entry {
  if (!inputs) return AS_ROOT;
  const outers = variablesOf(parent);
  const anywhere = (name: string): Known => {
    const outer = outers.get(name);
    if (!outer || !isIn(outer, parent.fields)) return undefined;
    return asKind(outer, rangeAfter(startIn(parent, above, outer), transfersWithin(parent, parent.nodes, outer)));
  };
  const written = inputs.flat().map(({ field }) => ({ name: field }));
  const valueOf = (variable: Variable): Known => {
    if (isChangedBySchema(graph, variable.owner)) return asKind(variable, undefined);
    const initial = initialOf(variable);
    const values = inputs.flatMap((writes) => {
      const write = writes.find(({ field }) => field === variable.owner);
      const { sure = false, transfers = [] } = write ? changeOf(write, variable.name) : {};
      return [...(sure ? [] : [initial]), ...transfers.map((transfer) => after(transfer, initial, anywhere))];
    });
    return values.map((value) => asKind(variable, value)).reduce(either);
  };
  const given = [...variablesOf(graph).values()].filter((variable) => isIn(variable, written));
  return { kind: "call", values: new Map(given.map((variable) => [variable.name, valueOf(variable)])) };
}

function transfersWithin(graph: Graph, nodes: readonly Node[], variable: Variable): Transfer[] {
  const { name, owner } = variable;
  return nodes.flatMap(({ child, outcomes }): Transfer[] => {
    if (!child)
      return outcomes.flatMap(({ writes }) =>
        writes.flatMap((write) => (write.field === owner ? changeOf(write, name).transfers : [])),
      );
    const { goingIn, comingOut } = sharedFields(graph, child);
    const transfers = isIn(variable, comingOut) ? transfersWithin(child, child.nodes, variable) : [];
    if (transfers.some(isRelative) && isChangedBySchema(child, owner)) return [{ kind: "unknown" }];
    if (transfers.length === 0 || isIn(variable, goingIn)) return transfers;
    // A child that is not handed the field counts on from an initial value of its own.
    const inner = variablesOf(child).get(name);
    const own = inner && initialOf(inner);
    return [
      ...transfers,
      isInterval(own) ? { kind: "move", scale: 0, min: own.low, max: own.high } : { kind: "unknown" },
    ];
  });
}
