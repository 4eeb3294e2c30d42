// What a subgraph's shared fields can hold when it is entered. Its counters start there, and not at its own initial values.
import { sharedFields, type Effect, type Field, type Graph } from "../graph.js";
import { initialOf, type Known } from "./model/abstract.js";

/** By name, each field that a parent graph hands in, with what is known of its value. */
export type HandedIn = ReadonlyMap<string, Known>;

/** `above` is what the parent itself is handed. */
export function handedInBy(parent: Graph, child: Graph, above: HandedIn): HandedIn {
  return new Map(
    sharedFields(parent, child).goingIn.map((inner) => {
      const outer = parent.fields.find(({ name }) => name === inner.name)!;
      return [inner.name, rangeOf(parent, outer, above.has(outer.name) ? above.get(outer.name) : initialOf(outer))];
    }),
  );
}

/** A range that holds a number, or the length of a list, at every step of every run. */
function rangeOf(graph: Graph, field: Field, start: Known): Known {
  if (field.combine === "concat") return { low: 0, high: Infinity };
  if (!start || "is" in start || graph.input?.includes(field.name)) return undefined;
  let { low, high } = start;
  for (const effect of effectsWithin(graph, field.name)) {
    if (effect.kind !== "move" || (effect.scale !== 0 && effect.scale !== 1)) return undefined;
    const { scale, min, max } = effect;
    low = scale === 0 ? Math.min(low, min) : min < 0 ? -Infinity : low;
    high = scale === 0 ? Math.max(high, max) : max > 0 ? Infinity : high;
  }
  return { low, high };
}

function effectsWithin(graph: Graph, field: string): Effect[] {
  return graph.nodes.flatMap(({ child, outcomes }): Effect[] => {
    if (!child)
      return outcomes.flatMap(({ writes }) => writes.flatMap((write) => (write.field === field ? write.effects : [])));
    const { goingIn, comingOut } = sharedFields(graph, child);
    const shared = comingOut.find(({ name }) => name === field);
    const effects = shared ? effectsWithin(child, field) : [];
    if (effects.length === 0 || goingIn.includes(shared!)) return effects;
    // A child that is not handed the field counts on from an initial value of its own.
    const own = initialOf(shared!);
    return [
      ...effects,
      own && "low" in own ? { kind: "move", scale: 0, min: own.low, max: own.high } : { kind: "unknown" },
    ];
  });
}
