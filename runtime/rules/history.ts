// How the histories of two stretches of a run add up. compiler/check/rules/history.ts mirrors this.
import type { History } from "../engine/rule-memory.js";

/** JSON has no `undefined`. */
export function present<T extends object>(object: { [K in keyof T]: T[K] | undefined | false }): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined && value !== false)) as T;
}

function spoilerIn({ wrote, ran }: History): History["spoilt"] {
  return wrote !== undefined ? "write" : ran && "run";
}

/** One stretch, and then another. */
export function inTurn(first: History, second: History): History {
  const spoiler = spoilerIn(second);
  const approved = second.approved ?? (spoiler ? undefined : first.approved);
  return present<History>({
    ...first,
    ...second,
    approved,
    spoilt: approved === undefined && (second.spoilt ?? spoiler ?? first.spoilt),
    owed: second.owed ?? (!second.settled && first.owed),
  });
}

/** The nodes of one step. None of them comes after another. */
export function sideBySide(all: readonly History[]): History {
  const spoilers = all.filter(spoilerIn);
  const approved = all.find((one) => one.approved !== undefined && spoilers.every((other) => other === one))?.approved;
  const merged = Object.assign({}, ...all) as History;
  return present<History>({
    ...merged,
    approved,
    spoilt: approved === undefined && (merged.spoilt ?? spoilerIn(merged)),
  });
}
