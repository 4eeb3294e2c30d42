// What is made in one pass of a loop is known under the guards of that pass, and means nothing on any other path.
import { isReassigned } from "./changes.js";
import { asCopyOf } from "./copies.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER, type Guard } from "./guards.js";
import { reachedFrom } from "./escaped.js";
import { anyNumberOf } from "./lists.js";
import { capturedBy } from "./model-reach.js";
import { loosen } from "./modules.js";
import { isForgettable, newScope } from "./values.js";
import type { Closure, ListValue, ObjectValue, Single, Value } from "./values.js";

const DEEPEST = 12;

/** What a value can be here, freed of the guards of the code that has been followed `since` a loop began. */
export function detached(ev: Evaluator, value: Value, since = ev.now.repetitions.at(-1)?.since ?? 0): Single[] {
  const { guards } = ev;
  const forgets = !ev.dialect && ev.now.repetitions.some((repetition) => repetition.forgets);
  /** The functions whose variables are being freed. One of those may hold the function itself. */
  const open = new Set<Closure>();
  const free = (given: Value, within: Guard, depth: number): Single[] =>
    ev.options(given, within).map(([guard, single]): Single => {
      // A container may hold itself. Left as it is, it is only less exact.
      if (depth > DEEPEST) return single;
      const loose = (part: Value, where = guard): Value => ev.anyOf(free(part, where, depth + 1));
      if (single.kind === "send") return { ...single, to: loose(single.to), payload: loose(single.payload) };
      if (single.kind === "goto") return { ...single, to: loose(single.to), update: loose(single.update) };
      if (single.kind === "overwrite") return { ...single, value: loose(single.value) };
      if (single.kind === "promise")
        return { ...single, value: loose(single.value), rejected: guards.fresh(), paused: NEVER };
      if ("copiedSince" in single && single.copiedSince! <= since && !ev.dialect) return single;
      if (single.kind === "function" && !ev.dialect && !open.has(single)) {
        open.add(single);
        const copy = withCaptured(ev, single, since, loose);
        open.delete(single);
        return copy;
      }
      // A container from before the loop is the same on every pass, and a copy would miss later changes to it.
      if ((single.kind !== "object" && single.kind !== "list") || single.born.time < since || ev.isOld(single))
        return single;
      const blur = (one: Single): Single =>
        forgets && isForgettable(one) ? ev.ofType(single.node, () => undefined) : one;
      const held = (part: Value, where = guard): Value => ev.anyOf(free(part, where, depth + 1).map(blur));
      if (single.kind === "list") {
        const items = single.items.flatMap((item) => {
          const where = guards.and(guard, item.when);
          return where === NEVER
            ? []
            : {
                ...item,
                size: undefined,
                isCounted: undefined,
                value: held(item.value, where),
                when: where === guard ? ALWAYS : guards.fresh(),
              };
        });
        return asCopyOf(ev, { ...single, items, copiedSince: since }, [single]);
      }
      const properties = [...single.properties].map(
        ([key, property]) => [key, { ...property, value: held(property.value) }] as const,
      );
      const copy = { ...single, properties: new Map(properties), open: single.open === NEVER ? NEVER : ALWAYS };
      return asCopyOf(ev, { ...copy, copiedSince: since }, [single]);
    });
  return free(value, ev.now.guard, 0);
}

/** A function with its own copies of the variables that it has taken from the code `since` a loop began. */
export function withCaptured(ev: Evaluator, fn: Closure, since: number, copy: (value: Value) => Value): Closure {
  const scope = newScope(fn.scope);
  for (const [declaration, slot] of capturedBy(fn)) {
    if (slot.born.time < since || ev.isOld(slot)) continue;
    // A copy would miss the assignments.
    if (isReassigned(ev.sources, declaration, "anywhere")) slot.volatile = true;
    else scope.slots.set(declaration, { ...slot, value: copy(slot.value) });
  }
  // `this` is not copied, as it mostly holds the function, so what differs between its paths is known by its type.
  const { self } = scope;
  if (self?.kind === "object" && self.born.time > since && !ev.isOld(self))
    for (const [key, { value }] of self.properties) if (value.kind === "choice") loosen(self, key);
  return scope.slots.size > 0 ? { ...fn, scope, copiedSince: since } : fn;
}

/** A value as it is now, whatever is later done to the containers in it. */
export function snapshot(ev: Evaluator, value: Value, depth = 4): Value {
  const copy = (single: Single): Single => {
    if (single.kind === "list") return { ...single };
    if (single.kind !== "object" || depth === 0 || ev.isOld(single)) return single;
    const properties = [...single.properties].map(
      ([key, held]) => [key, { ...held, value: snapshot(ev, held.value, depth - 1) }] as const,
    );
    return { ...single, properties: new Map(properties) };
  };
  return ev.choose(ev.options(value).map(([guard, single]) => [guard, copy(single)]));
}

/** A list that a loop makes and stores in an older container lives on there, so what is then added to it must be too. */
export function adopt(ev: Evaluator, values: readonly Value[], container: ObjectValue | ListValue): void {
  const loop = ev.now.repetitions.find(({ since }) => container.born.time < since);
  if (!loop || ev.isOld(container)) return;
  for (const list of reachedFrom(ev, values)) {
    if (list.kind !== "list" || list.born.time < loop.since || list.families) continue;
    const items = list.items.flatMap((item) =>
      detached(ev, item.value, loop.since).map((value) => anyNumberOf({ ...item, value, when: ALWAYS })),
    );
    Object.assign(list, { items, born: container.born });
  }
}
