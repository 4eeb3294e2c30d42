import type { Proof } from "../graph/proof.js";
import type { TypeText } from "../graph/graph.js";
import type { Names } from "./text.js";

/** What the parts of one module's text share. */
export interface Module {
  names: Names;
  usesLangChain: boolean;
  /** The specifier that imports a file of the project. */
  specifier: (file: string) => string;
}

/** One graph in a module: the spec's own, or one inside it. */
export interface Unit {
  proof: Proof;
  /** The nodes around it; none for the spec's own graph. */
  path: string[];
  /** The names of its declarations. */
  machine: string;
  state: string;
  update: string;
  node: string;
  children: Map<string, Unit[]>;
  /** Set once the type of an event has named `update`. Nothing else names a subgraph's. */
  isUpdateShown?: boolean;
}

export function unitOf(proof: Proof, names: Names, path: string[] = []): Unit {
  const words = path.join(" ").match(/[A-Za-z][A-Za-z0-9]*/g) ?? (path.length > 0 ? ["subgraph"] : []);
  const prefix = words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join("");
  const lower = prefix.slice(0, 1).toLowerCase() + prefix.slice(1);
  return {
    proof,
    path,
    machine: names.claim(prefix ? `${lower}Machine` : "rootMachine"),
    state: names.claim(`${prefix}State`),
    update: names.claim(`${prefix}Update`),
    node: names.claim(`${prefix}Node`),
    children: new Map(
      [...proof.children].map(([node, all]) => [node, all.map((child) => unitOf(child, names, [...path, node]))]),
    ),
  };
}

/** A unit and all those inside it. */
export function unitsIn(unit: Unit): Unit[] {
  return [unit, ...[...unit.children.values()].flat().flatMap(unitsIn)];
}

export function qualified(unit: Unit, node: string): string {
  return [...unit.path, node].join("/");
}

/** The nodes with a limit, in a unit and below it, named from that unit. */
export function limitedIn(unit: Unit): string[] {
  const all = unitsIn(unit).flatMap((inner) =>
    inner.proof.graph.nodes
      .filter(({ limit }) => limit)
      .map(({ name }) => [...inner.path.slice(unit.path.length), name].join("/")),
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
