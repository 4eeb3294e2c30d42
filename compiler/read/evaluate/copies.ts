// A container that a loop makes is copied whenever it leaves its pass, and whenever it is picked from a list. Any two that come
// from one place in the code may then be one and the same, so a change to either is a change that all of them may have had.
import type { ts } from "../../typescript/index.js";
import { noteLateChange } from "./deferred.js";
import { detached } from "./detach.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, type Guard } from "./guards.js";
import { anyNumberOf } from "./lists.js";
import { loosen } from "./modules.js";
import { traitsOf } from "./traits.js";
import { ABSENT, isReference, type ListValue, type ObjectValue, type Single, type Value } from "./values.js";

type Container = ObjectValue | ListValue;

export interface Family {
  members: Set<Container>;
  changes: Change[];
  /** A text for each change, which is equal for those that are alike. */
  seen: Set<string>;
}

interface Change {
  /** Absent for a list, and where it is not known. */
  key: string | undefined;
  stored: Single | undefined;
  when: Guard;
  site: ts.Node;
}

/** Notes that `copy` stands for some containers, and gives it back. */
export function asCopyOf<T extends Container>(ev: Evaluator, copy: T, originals: readonly Container[]): T {
  if (ev.dialect) return copy;
  for (const original of originals) {
    if (original.families) continue;
    const family = ev.now.families.get(original.node) ?? { members: new Set(), changes: [], seen: new Set<string>() };
    ev.now.families.set(original.node, family);
    original.families = [family];
    family.members.add(original);
    // What has been done to those of earlier passes may be done to this one on a pass that is not followed.
    for (const change of family.changes) for (const one of [original, copy]) apply(ev, one, change);
  }
  copy.families = [...new Set(originals.flatMap(({ families = [] }) => families))];
  for (const { members } of copy.families) members.add(copy);
  return copy;
}

/** Passes a change on to all that may be the same container. */
export function changeCopies(
  ev: Evaluator,
  container: Container,
  key: string | undefined,
  values: readonly Value[],
): void {
  if (!container.families) return;
  const [loop] = ev.now.repetitions;
  const when = loop?.entry ?? ev.now.guard;
  // A key that has changed is read by its type, which leaves only the references to keep.
  const isKept = (single: Single): boolean => container.kind === "list" || isReference(single);
  const kept = values.flatMap((value) => detached(ev, value, loop?.since ?? Infinity)).filter(isKept);
  for (const { members, changes, seen } of container.families) {
    for (const stored of [undefined, ...kept]) {
      const name = JSON.stringify([key, stored && [when, traitsOf(ev, stored)]]);
      const isNew = seen.size < seen.add(name).size;
      // Two values that are alike may still differ, as two closures do. Only a later pass is taken to repeat itself.
      if (!isNew && (!stored || ev.now.repetitions.some(({ widening }) => widening))) continue;
      const change: Change = { key, stored, when, site: container.node };
      changes.push(change);
      for (const member of members) apply(ev, member, change);
      for (const repetition of ev.now.repetitions) repetition.grew ||= isNew;
    }
  }
}

function apply(ev: Evaluator, member: Container, { key, stored, when, site }: Change): void {
  noteLateChange(ev, member, key);
  if (member.kind === "list") {
    member.items = stored ? [...member.items, { value: stored, when, many: true }] : member.items.map(anyNumberOf);
    return;
  }
  loosen(member, key);
  if (key === undefined) {
    member.open = ALWAYS;
    if (stored) member.others = [...(member.others ?? []), stored];
    return;
  }
  const held = member.properties.get(key) ?? { value: ABSENT, born: member.born, node: site, type: () => undefined };
  if (stored) held.value = ev.select(ev.guards.and(when, ev.guards.fresh()), stored, held.value);
  member.properties.set(key, held);
}
