// What a subgraph's shared fields can hold when it is entered. Its counters start there, and not at its own initial values.
import { sharedFields, type Effect, type Field, type Graph, type Node } from "../graph.js";
import { initialOf, isRelative, type Known } from "./model/abstract.js";

/** By name, each field that a parent graph hands in, with what is known of its value. */
export type HandedIn = ReadonlyMap<string, Known>;

/** No value yet: any write widens it to just what is written. */
const UNSET = { low: Infinity, high: -Infinity };

/** For the subgraph of `node`. `above` is what the parent itself is handed. */
export function handedInBy(parent: Graph, node: Node, above: HandedIn): HandedIn {
  const others = parent.nodes.filter((other) => other !== node);
  const valueOf = (inner: Field): Known => {
    const { name } = inner;
    const outer = parent.fields.find((field) => field.name === name)!;
    if (outer.combine === "concat") return { low: 0, high: Infinity };
    if (parent.input?.includes(name)) return undefined;
    // A field that is unset in the parent leaves the child with its own initial value.
    const first = [outer, inner].find(({ hasInitial }) => hasInitial);
    const start = above.has(name) ? above.get(name) : first ? initialOf(first) : UNSET;
    // The child's analysis covers what it leaves for its own next run, unless another node counts on from there.
    const effects = effectsWithin(parent, others, name);
    return rangeOf(start, effects.some(isRelative) ? effectsWithin(parent, parent.nodes, name) : effects);
  };
  return new Map(sharedFields(parent, node.child!).goingIn.map((field) => [field.name, valueOf(field)]));
}

/** A range that holds a number after any series of some effects. */
function rangeOf(start: Known, effects: readonly Effect[]): Known {
  if (!start || "is" in start) return undefined;
  let { low, high } = start;
  for (const effect of effects) {
    if (effect.kind !== "move" || (effect.scale !== 0 && effect.scale !== 1)) return undefined;
    const { scale, min, max } = effect;
    low = scale === 0 ? Math.min(low, min) : min < 0 ? -Infinity : low;
    high = scale === 0 ? Math.max(high, max) : max > 0 ? Infinity : high;
  }
  return low < Infinity && high > -Infinity ? { low, high } : undefined;
}

function effectsWithin(graph: Graph, nodes: readonly Node[], field: string): Effect[] {
  return nodes.flatMap(({ child, outcomes }): Effect[] => {
    if (!child)
      return outcomes.flatMap(({ writes }) => writes.flatMap((write) => (write.field === field ? write.effects : [])));
    const { goingIn, comingOut } = sharedFields(graph, child);
    const shared = comingOut.find(({ name }) => name === field);
    const effects = shared ? effectsWithin(child, child.nodes, field) : [];
    if (effects.length === 0 || goingIn.includes(shared!)) return effects;
    // A child that is not handed the field counts on from an initial value of its own.
    const own = initialOf(shared!);
    return [
      ...effects,
      own && "low" in own ? { kind: "move", scale: 0, min: own.low, max: own.high } : { kind: "unknown" },
    ];
  });
}
