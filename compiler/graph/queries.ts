// Small questions about a graph, which several phases ask.
import { hasPause } from "./effects.js";
import { START, type Graph, type Field, type Node, type Body, type OwnedGap, type Edge, type Route } from "./graph.js";

/** The graphs directly inside a node. */
export function childrenOf(node: Node): Graph[] {
  return node.child ? [node.child] : node.callees.map((callee) => callee.graph);
}

export function edgesOf(node: Node): Edge[] {
  return [node.edge, node.onError].filter((edge) => edge !== undefined);
}

/** What each node and each router does. */
export function bodiesOf({ start, nodes }: Graph): { owner: OwnedGap["owner"]; body: Body }[] {
  const router = (node: string, { body }: Edge) => ({ owner: { kind: "router", node }, body }) as const;
  const own = nodes.flatMap((node) => [
    { owner: { kind: "node", node: node.name }, body: node.body } as const,
    ...edgesOf(node).map((edge) => router(node.name, edge)),
  ]);
  return [router(START, start), ...own];
}

export function gotosOf(node: Node): Route[] {
  return node.outcomes.flatMap((outcome) => outcome.goto ?? []);
}

/** Every route that a run can take. */
export function routesOf(graph: Graph): Route[] {
  const edges = [graph.start, ...graph.nodes.flatMap(edgesOf)];
  return [...edges.flatMap((edge) => edge.choices.map(({ route }) => route)), ...graph.nodes.flatMap(gotosOf)];
}

export function canPause(graph: Graph): boolean {
  return graph.nodes.some((node) => node.body.mayPause || hasPause(node.body) || childrenOf(node).some(canPause));
}

export function needsAbilities(graph: Graph): boolean {
  return (
    bodiesOf(graph).some(({ body }) => body.mayUseAbilities) || graph.nodes.flatMap(childrenOf).some(needsAbilities)
  );
}

/** The fields that a caller must give. */
export function requiredInput(graph: Graph): string[] {
  return graph.fields
    .filter((field) => graph.input?.includes(field.name) && !field.hasInitial && !field.allowsUndefined)
    .map((field) => field.name);
}

/** The fields that pass between a graph and the subgraph of one of its nodes. */
export function sharedFields(parent: Graph, child: Graph): { goingIn: Field[]; comingOut: Field[] } {
  const shared = child.fields.filter((field) => parent.fields.some(({ name }) => name === field.name));
  return {
    goingIn: shared.filter((field) => child.input?.includes(field.name) ?? true),
    comingOut: shared.filter((field) => child.output?.some(({ name }) => name === field.name) ?? true),
  };
}

/** Whether some function that it calls has no body, and is only assumed to call no model. */
export function hasAssumptions(graph: Graph): boolean {
  const own = bodiesOf(graph).some(({ body }) => body.effects.some(({ kind }) => kind === "foreign"));
  return own || graph.nodes.flatMap(childrenOf).some(hasAssumptions);
}

export function isChangedBySchema({ changedBySchema }: Graph, field: string): boolean {
  return changedBySchema?.fields.includes(field) ?? false;
}
