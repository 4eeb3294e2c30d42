// What is made in one pass of a loop is known under the guards of that pass, and means nothing on any other path.
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER, type Guard } from "./guards.js";
import { reachedFrom } from "./escaped.js";
import { anyNumberOf } from "./lists.js";
import type { ListValue, ObjectValue, Single, Value } from "./values.js";

const DEEPEST = 12;

/** What a value can be here, freed of the guards of the code that has been followed `since` a loop began. */
export function detached(ev: Evaluator, value: Value, since = ev.now.repetitions.at(-1)?.since ?? 0): Single[] {
  const { guards } = ev;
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
      // A container from before the loop is the same on every pass, and a copy would miss later changes to it.
      if ((single.kind !== "object" && single.kind !== "list") || single.born.time < since || ev.isOld(single))
        return single;
      if (single.kind === "list") {
        const items = single.items.flatMap((item) => {
          const where = guards.and(guard, item.when);
          return where === NEVER
            ? []
            : {
                ...item,
                size: undefined,
                isCounted: undefined,
                value: loose(item.value, where),
                when: where === guard ? ALWAYS : guards.fresh(),
              };
        });
        return { ...single, items };
      }
      const properties = [...single.properties].map(
        ([key, held]) => [key, { ...held, value: loose(held.value) }] as const,
      );
      const open = single.open === NEVER ? NEVER : ALWAYS;
      return { ...single, properties: new Map(properties), open, isOfEachPass: true };
    });
  return free(value, ev.now.guard, 0);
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
    if (list.kind !== "list" || list.born.time < loop.since) continue;
    const items = list.items.flatMap((item) =>
      detached(ev, item.value, loop.since).map((value) => anyNumberOf({ ...item, value, when: ALWAYS })),
    );
    Object.assign(list, { items, born: container.born });
  }
}
