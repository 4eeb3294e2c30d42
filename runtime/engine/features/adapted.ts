// Runs a spec's nodes and routers under the adapter of a model library.
import type { Run } from "../../dsl/run.js";
import type { Adapter, Values } from "../machine.js";
import { bind, type Shaped, type SpecFunction } from "../shape.js";

type Holder = Record<string, (input: unknown, run: Run) => unknown>;

type Adapted<Shape extends { nodes: object }> = Omit<Shaped<Shape>, "nodes"> & {
  nodes: Shaped<Shape["nodes"], SpecFunction>;
  /** The nodes as the spec has them. */
  unwrapped: Shaped<Shape["nodes"]>;
};

/** Like `bind`, but each node's function and each router is wrapped, so that it runs inside the adapter. */
export function bindWith<const Shape extends { nodes: object }>(
  adapter: Adapter,
  spec: unknown,
  shape: Shape,
): Adapted<Shape> {
  const bound = bind<object>(spec, shape) as { nodes: Record<string, object>; edges: object };
  const wrapped = (holder: object, key: string, built: unknown, isGuarded: boolean): Holder[string] => {
    const own = holder as Holder;
    if (built === Function)
      return (input, run) => adapter.aroundNode(run, input, () => own[key]!(input, run), isGuarded);
    return (s, run) => adapter.aroundNode(run, s, () => adapter.invoke!(own[key], s, run), isGuarded);
  };
  /** An edge is a router, a table around one, or fixed. */
  const edge = (holder: object, key: string, built: unknown): unknown => {
    const own = holder as Holder;
    if (!adapter.aroundRouter) return own[key];
    if (built === Function) return (s: unknown, run: Run) => adapter.aroundRouter!(run, () => own[key]!(s, run));
    const isTable = (built as Values | undefined)?.route === Function;
    return isTable ? withOwn(own[key]!, { route: edge(own[key]!, "route", Function) }) : own[key];
  };
  const nodes = Object.entries(shape.nodes).map(([name, built]: [string, Values]) => {
    if (typeof built === "function") return [name, wrapped(bound.nodes, name, built, false)];
    const node = bound.nodes[name]!;
    const key = "each" in built ? "each" : "run";
    const work = !("graph" in built) && {
      [key]: wrapped(node, key, built[key], "retry" in built || "timeout" in built),
    };
    return [name, withOwn(node, { ...work, onError: edge(node, "onError", built.onError) })];
  });
  const { start, edges = {} } = shape as { start?: unknown; edges?: Values };
  return {
    ...bound,
    start: edge(bound, "start", start),
    nodes: Object.fromEntries(nodes) as unknown,
    edges: Object.fromEntries(Object.entries(edges).map(([name, built]) => [name, edge(bound.edges, name, built)])),
    unwrapped: bound.nodes,
  } as unknown as Adapted<Shape>;
}

/** The spec's own object stays as it is. */
function withOwn(base: object, members: object): object {
  return Object.create(base, Object.getOwnPropertyDescriptors(members)) as object;
}
