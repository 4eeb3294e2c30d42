import type { GraphTypes } from "../graph/changes.js";
import type { Proof } from "../graph/proof.js";
import type { Graph, TypeText } from "../graph/graph.js";
import type { Integration } from "../graph/integration.js";
import { isParallel } from "../graph/parallel.js";
import type { Names } from "./text.js";

/** What the parts of one module's text share. */
export interface Module {
  names: Names;
  /** That of the spec's own graph. The graphs inside it run under it too. */
  integration: Integration | undefined;
  /** The specifier that imports a file of the project. */
  specifier: (file: string) => string;
  typesOf: (graph: Graph) => GraphTypes;
}

/** What a module declares for one graph: the spec's own, or one inside it. */
export interface Declarations {
  proof: Proof;
  /** The nodes around it; none for the spec's own graph. */
  path: string[];
  /** Its tasks can run side by side. Otherwise it has no joins. */
  isParallel: boolean;
  joins: Proof["joins"];
  /** The names that are declared. */
  machine: string;
  state: string;
  update: string;
  node: string;
  children: Map<string, Declarations[]>;
  /** Set once the type of an event has named `update`. Nothing else names a subgraph's. */
  isUpdateShown?: boolean;
}

export function declarationsOf(proof: Proof, names: Names, path: string[] = []): Declarations {
  const words = path.join(" ").match(/[A-Za-z][A-Za-z0-9]*/g) ?? (path.length > 0 ? ["subgraph"] : []);
  const prefix = words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join("");
  const lower = prefix.slice(0, 1).toLowerCase() + prefix.slice(1);
  const inside = (node: string, child: Proof): Declarations => declarationsOf(child, names, [...path, node]);
  return {
    proof,
    path,
    isParallel: isParallel(proof.graph),
    joins: isParallel(proof.graph) ? proof.joins : [],
    machine: names.claim(prefix ? `${lower}Machine` : "rootMachine"),
    state: names.claim(`${prefix}State`),
    update: names.claim(`${prefix}Update`),
    node: names.claim(`${prefix}Node`),
    children: new Map([...proof.children].map(([node, all]) => [node, all.map((child) => inside(node, child))])),
  };
}

/** A graph's, and those of all the graphs inside it. */
export function withInner(own: Declarations): Declarations[] {
  return [own, ...[...own.children.values()].flat().flatMap(withInner)];
}

export function qualified(own: Declarations, node: string): string {
  return [...own.path, node].join("/");
}

/** The nodes with a limit, in a graph and below it, named from that graph. */
export function limitedIn(own: Declarations): string[] {
  const all = withInner(own).flatMap((inner) =>
    inner.proof.graph.nodes
      .filter(({ limit }) => limit)
      .map(({ name }) => [...inner.path.slice(own.path.length), name].join("/")),
  );
  return [...new Set(all)];
}

export function typeOf(text: TypeText, { names, specifier }: Module): string {
  return text
    .map((part) =>
      typeof part === "string" ? part : names.import(part.isFile ? specifier(part.from) : part.from, part.name, true),
    )
    .join("");
}
