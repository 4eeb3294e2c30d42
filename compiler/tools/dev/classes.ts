// The classes whose instances a thread may hold. An application lists them itself; here they are found.
import { hidesState } from "../../../runtime/engine/copy.js";
import type { Class, SavedClass } from "../../../runtime/dsl/saved.js";

function isClass(value: unknown): value is Class {
  return typeof value === "function" && /^class\b/.test(String(value));
}

/** Every class that some modules export, after those that one of them lists in an export named `classes`. */
export function classesIn(modules: readonly unknown[]): SavedClass[] {
  const exported = modules.flatMap((module) => Object.entries(Object(module) as object) as [string, unknown][]);
  const listed = exported.flatMap(([name, value]) => (name === "classes" && Array.isArray(value) ? value : []));
  // LangChain's classes are for its adapter to save, even if a module exports one again.
  const plain = exported
    .map(([, value]) => value)
    .filter((value) => isClass(value) && !hidesState(value) && !("lc_name" in value));
  const found: SavedClass[] = [];
  for (const entry of [...listed, ...plain] as (Partial<SavedClass> | null)[]) {
    const saved = isClass(entry) ? { name: entry.name, type: entry } : entry;
    const isKnown = found.some(({ name, type }) => name === saved?.name || type === saved?.type);
    if (typeof saved?.type === "function" && saved.name && !isKnown) found.push(saved as SavedClass);
  }
  return found;
}
