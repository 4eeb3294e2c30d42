import { ts } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { asCopyOf } from "./copies.js";
import { detached } from "./detach.js";
import type { Laps } from "./effects.js";
import type { Evaluator } from "./evaluator.js";
import { mayBeMissing } from "./gaps.js";
import { ALWAYS, NEVER, TooComplex, type Guard } from "./guards.js";
import { noteLaps } from "./once.js";
import { ownOrigins } from "./origins.js";
import { traitsOf } from "./traits.js";
import {
  identity,
  isForgettable,
  isReference,
  type Item,
  type ListValue,
  type ObjectValue,
  type Single,
  type Slot,
  type Value,
} from "./values.js";

/** After `exact` passes, or `hard` ones in a hard loop, a slot that still gains values has its numbers and texts forgotten. */
const PASSES = { hard: 1, exact: 6, most: 100 };
/** How many numbers and texts a slot may hold after a hard loop. */
const MOST_VALUES = 24;

export const ONCE = (): Laps => ({ most: 1 });

/** Follows a loop, or a call that stands for one. If it proves hard, it is forgotten on which path it assigned what. */
export function looping<T>(ev: Evaluator, loop: ts.Node, work: () => T): T {
  const { now, guards } = ev;
  const [entry, since, first] = [now.guard, guards.nextVariable, now.assigned.length];
  const result = now.effort.inLoop(loop, work);
  const exit = now.guard;
  if (!now.effort.isHard(loop)) return result;
  now.guard = guards.blurred(exit, since, 1);
  if (guards.without(exit, now.paused) === NEVER) now.paused = guards.or(now.paused, now.guard);
  for (const slot of new Set(now.assigned.slice(first))) {
    const loose = (within: Guard): Value => ev.anyOf(ev.singles(slot.value, within));
    // The paths that have thrown or jumped out of the loop may read the slot too.
    slot.value = fewer(ev, ev.select(entry, ev.select(now.guard, loose(exit), loose(entry)), slot.value), loop);
  }
  return result;
}

/** A running total comes to hold one of very many numbers, and each would be carried through all the code that follows. */
function fewer(ev: Evaluator, value: Value, site: ts.Node): Value {
  if (value.kind !== "choice" || value.options.filter(([, one]) => isForgettable(one)).length <= MOST_VALUES)
    return value;
  const origins = value.options.flatMap(([, one]) => ownOrigins(one));
  const anything = ev.ofType(site, () => undefined, { origins: [...new Set(origins)] });
  return ev.choose(value.options.map(([guard, one]) => [guard, isForgettable(one) ? anything : one]));
}

/**
 * Follows code that runs any number of times. Each pass stands for one more iteration, and starts from every value that
 * the earlier passes could leave; when a pass adds no new value, it stands for all that follow.
 *
 * `pass` returns the paths that leave the loop, and leaves those that would go round again as the current guard.
 * `laps` gives the most that there are. It is asked afterwards, and only if they have effects to count.
 */
export function repeat(ev: Evaluator, site: ts.Node, pass: () => Guard, laps?: () => Laps): Slot[] {
  const { now, guards } = ev;
  const { mark } = now.effects;
  const firstOnce = now.onces.length;
  const goesOn: Guard[] = [];
  const repetition = ev.repetition();
  const seen = new Map<Slot, Set<unknown>>();
  const forgotten = new Map<Slot, Single>();
  let later = now.guard;
  let left = NEVER;
  now.repetitions.push(repetition);
  for (let passes = 1; ; passes++) {
    if (passes > PASSES.most) throw new TooComplex();
    const here = guards.fresh();
    now.guard = guards.and(later, here);
    later = guards.without(later, here);
    repetition.grew = false;
    left = guards.or(left, pass());
    goesOn.push(now.guard);
    // The later passes come after a first one, so they share a pause that it is sure to make.
    if (passes === 1 && guards.without(now.guard, now.paused) === NEVER) now.paused = guards.or(now.paused, later);

    for (const slot of repetition.assigned) {
      const earlier = ev.singles(slot.value, later);
      const latest = detached(ev, slot.value);
      const origins = seen.get(slot) ?? new Set(earlier.flatMap((one) => traitsOf(ev, one)));
      seen.set(slot, origins);
      const isLate = passes >= (now.effort.isInHardLoop ? PASSES.hard : PASSES.exact);
      const isNew = (one: Single): boolean => isForgettable(one) && !origins.has(traitsOf(ev, one)[0]);
      if (isLate && !forgotten.has(slot) && latest.some(isNew)) {
        const anything = ev.ofType(site, () => undefined);
        forgotten.set(slot, anything);
      }
      const loosened = (single: Single): Single => (isForgettable(single) && forgotten.get(slot)) || single;
      const [before, after] = [earlier.map(loosened), latest.map(loosened)];
      for (const trait of after.flatMap((one) => traitsOf(ev, one)))
        if (origins.size < origins.add(trait).size) repetition.grew = true;
      // What an object holds may differ from pass to pass, though it comes from the same place.
      if (passes < 3 && after.some((single) => single.kind !== "constant" && single.kind !== "linear"))
        repetition.grew = true;
      slot.value = ev.select(
        later,
        ev.anyOf(carried(ev, [...new Set([...before, ...after])], repetition.since)),
        slot.value,
      );
    }
    if (!repetition.grew) break;
    repetition.widening = true;
    repetition.forgets = passes >= PASSES.exact;
  }
  now.repetitions.pop();
  now.guard = repetition.entry;
  if (laps !== ONCE) noteLaps(ev, now.onces.slice(firstOnce), goesOn);
  const paths = { entry: repetition.entry, goesOn, left: ts.isDoStatement(site) ? NEVER : left };
  now.effects.repeat(mark, paths, laps ?? (() => ({ most: Infinity })), { cause: laps ? "loop" : "callback", site });
  now.guard = left;
  return [...repetition.assigned];
}

/** What one pass hands to the next. The lists that the passes make may grow on each, so one list stands for them all. */
function carried(ev: Evaluator, values: Single[], since: number): Single[] {
  const isMade = (value: Single): value is ListValue => value.kind === "list" && value.born.time > since;
  const lists = values.filter(isMade);
  if (lists.length === 0) return values;
  const items = new Map<unknown, Item>();
  for (const item of lists.flatMap((list) => list.items)) {
    for (const [, value] of ev.options(item.value, ALWAYS)) {
      const key = keyOfItem(ev, value);
      items.set(key, { value, when: ALWAYS, many: true, repeats: item.repeats ?? items.get(key)?.repeats });
    }
  }
  const merged = asCopyOf(ev, { ...lists.at(-1)!, items: [...items.values()] }, lists);
  return [...values.filter((value) => !isMade(value)), merged];
}

/** Equal for items of which one can stand for the other. */
function keyOfItem(ev: Evaluator, value: Single): unknown {
  if (value.kind !== "unknown" || value.field !== undefined) return identity(value);
  const isPlain = !isReference(value) && (ev.dialect !== undefined || (!value.range && !mayBeMissing(ev, value)));
  if (isPlain) return typeOf(ev, value) ?? value.node;
  return ev.dialect ? value.node : traitsOf(ev, value)[0];
}

/** A container has changed, and gained some values. Each loop around it needs another pass, if that is news to it. */
export function noteGrowth(ev: Evaluator, container: ListValue | ObjectValue, gained: readonly Single[]): void {
  for (const loop of ev.now.repetitions.filter(({ since }) => container.born.time < since)) {
    const before = loop.added.get(container.born);
    const after = new Set([...(before ?? []), container.node, ...gained.flatMap((one) => traitsOf(ev, one))]);
    loop.added.set(container.born, after);
    loop.grew ||= after.size !== before?.size;
  }
}

/** Follows a callback that something else calls, any number of times. Returns the slots that it assigns. */
export function repeatCallback(ev: Evaluator, site: ts.Node, call: () => void, laps?: () => Laps): Slot[] {
  const pass = (): Guard => {
    const { now, guards } = ev;
    const done = guards.and(now.guard, guards.fresh());
    now.guard = guards.without(now.guard, done);
    call();
    return done;
  };
  return looping(ev, site, () => repeat(ev, site, pass, laps));
}

/** Follows code that runs at most once, and may not have by the time that what it assigns is read. */
export function perhaps<T>(ev: Evaluator, work: () => T): T {
  const [result, assigned] = inOnePass(ev, work);
  for (const slot of assigned) slot.volatile = true;
  return result;
}

/** Follows code that runs once at most, out of order with what is around it. Also gives the older slots that it assigns. */
export function inOnePass<T>(ev: Evaluator, work: () => T): [result: T, assigned: Set<Slot>] {
  const repetition = { ...ev.repetition(), once: true };
  ev.now.repetitions.push(repetition);
  const result = work();
  ev.now.repetitions.pop();
  return [result, repetition.assigned];
}
