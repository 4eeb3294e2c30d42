// Runs a spec's nodes under the adapter of a model library.
import type { Run } from "../../dsl/run.js";
import type { Adapter } from "../machine.js";
import { bind, type Shaped, type SpecFunction } from "../shape.js";

type Holder = Record<string, (input: unknown, run: Run) => unknown>;

type Adapted<Shape extends { nodes: object }> = Omit<Shaped<Shape>, "nodes"> & {
  nodes: Shaped<Shape["nodes"], SpecFunction>;
  /** The nodes as the spec has them. */
  unwrapped: Shaped<Shape["nodes"]>;
};

/** Like `bind`, but each node's function is wrapped, so that an attempt at it runs inside the adapter. */
export function bindWith<const Shape extends { nodes: object }>(
  adapter: Adapter,
  spec: unknown,
  shape: Shape,
): Adapted<Shape> {
  const bound = bind<object>(spec, shape) as { nodes: Record<string, object> };
  const wrapped = (holder: object, key: string, built: unknown, isGuarded: boolean): Holder[string] => {
    const own = holder as Holder;
    if (built === Function)
      return (input, run) => adapter.aroundNode(run, input, () => own[key]!(input, run), isGuarded);
    return (s, run) => adapter.aroundNode(run, s, () => adapter.invoke!(own[key], s, run), isGuarded);
  };
  const nodes = Object.entries(shape.nodes).map(([name, built]: [string, Record<string, unknown>]) => {
    if (typeof built === "function") return [name, wrapped(bound.nodes, name, built, false)];
    const node = bound.nodes[name]!;
    if ("graph" in built) return [name, node];
    const key = "each" in built ? "each" : "run";
    const value = wrapped(node, key, built[key], "retry" in built || "timeout" in built);
    return [name, Object.create(node, { [key]: { value } }) as unknown];
  });
  return { ...bound, nodes: Object.fromEntries(nodes) as unknown, unwrapped: bound.nodes } as Adapted<Shape>;
}
