// Which graphs a thread could be of, where its record does not say. The graph may have changed since, so all there is
// to go by is how many of the thread's fields and nodes a module has.
import { isField, START, type Machine } from "../../../runtime/engine/machine.js";
import type { SavedFrame } from "../../../runtime/threads/document.js";
import type { BuiltModule } from "./build.js";

export interface Likeness {
  module: BuiltModule;
  /** The shares, from 0 to 1, of the thread's fields and of the nodes of its last run that the module has. */
  fields: number;
  nodes: number;
  hasSameFields: boolean;
}

function share<T>(all: readonly T[], has: (one: T) => boolean): number {
  return all.length === 0 ? 1 : all.filter(has).length / all.length;
}

function hasNode({ nodes, migrate }: Machine, node: string): boolean {
  return Object.hasOwn(nodes, node) || Object.hasOwn(migrate?.nodes ?? {}, node);
}

/** The most alike comes first. */
export function likenesses(modules: readonly BuiltModule[], frame: SavedFrame): Likeness[] {
  const work = [...frame.exits, ...frame.triggers, ...frame.tasks].map(({ node }) => node);
  const nodes = [...new Set([...frame.counts.map(([node]) => node), ...work])].filter((node) => node !== START);
  const saved = frame.layout.fields.map(([field]) => field);
  const all = modules.map((module): Likeness => {
    const { machine } = module;
    const fields = share(saved, (field) => isField(machine, field));
    const hasSameFields = fields === 1 && Object.keys(machine.fields).length === saved.length;
    return { module, fields, nodes: share(nodes, (node) => hasNode(machine, node)), hasSameFields };
  });
  return all.sort((a, b) => scoreOf(b) - scoreOf(a));
}

function scoreOf({ fields, nodes }: Likeness): number {
  return fields + nodes;
}

function hasAll(one: Likeness): boolean {
  return scoreOf(one) === 2;
}

/** It is enough like the thread that opening it means something. `migrate.state` may have renamed every field. */
export function isRelated({ module, fields, nodes }: Likeness): boolean {
  return nodes >= 0.5 && (fields >= 0.5 || module.machine.migrate?.state !== undefined);
}

/**
 * The modules that the thread could be of. One that has all its names does not rule out another that has had them until
 * this change. `named` are the graphs that the user says such threads are of, and the most alike of those is taken.
 */
export function candidatesOf(
  all: readonly Likeness[],
  named: readonly string[],
): { candidates: Likeness[]; isNamed: boolean } {
  const isExplained = all.some(hasAll);
  const candidates = all.filter(({ fields, nodes, hasSameFields }) =>
    isExplained ? hasSameFields || (fields >= 0.5 && nodes >= 0.5) : fields >= 0.5 || nodes >= 0.5,
  );
  const isNamed = ({ module }: Likeness): boolean => named.includes(module.machine.name);
  const chosen = (isExplained ? candidates : all).filter(isNamed);
  if (chosen.length === 0) return { candidates, isNamed: false };
  return { candidates: chosen.filter((one) => scoreOf(one) === scoreOf(chosen[0]!)), isNamed: true };
}
