// Edges as expressions. What a router returns is checked against what the compiler saw it return.
import type { Edge, Route } from "../graph/graph.js";
import { list, literal, switchOn, type Names } from "./text.js";

function namesIn(routes: readonly Route[], send: boolean, names: Names): string[] {
  const targets = routes.flatMap((route) => route.targets).filter((target) => target.send === send);
  return [...new Set(targets.map(({ node }) => names.target(node)))];
}

/** Checks the value of `choice` against some routes. */
export function checked(choice: string, routes: readonly Route[], names: Names): string {
  const [targets, sends] = [namesIn(routes, false, names), namesIn(routes, true, names)];
  if (!routes.some(({ plural }) => plural)) return `${names.runtime("one")}(${choice}, ${list(targets)})`;
  return `${names.runtime("many")}(${choice}, ${list(targets)}${sends.length > 0 ? `, ${list(sends)}` : ""})`;
}

function fixed({ targets, plural }: Route, names: Names): string {
  const all = targets.map(({ node }) => names.target(node));
  return plural ? list(all) : all[0]!;
}

/** `source` is the edge in the spec. */
export function edgeText(edge: Edge, source: string, names: Names): string {
  const routes = edge.choices.map(({ route }) => route);
  if (edge.kind === "fixed") return fixed(routes[0]!, names);
  if (edge.kind === "router") return checked(`${source}(s, run)`, routes, names);
  const rows = edge.table
    .filter(({ chosen }) => chosen)
    .map(({ label, route }) => [literal(label), `return ${fixed(route, names)};`] as const);
  const table = `(label) => {\n${switchOn("label", rows, "return undefined;")}\n}`;
  if (!edge.listsLabels) return `${names.runtime("labelled")}(${source}.route(s, run), ${table})`;
  return `${names.runtime("manyLabelled")}(${source}.route(s, run), ${table}, ${list(namesIn(routes, true, names))})`;
}
