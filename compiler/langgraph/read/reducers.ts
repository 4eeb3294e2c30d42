// What a reducer does with a write, where it may be none of the kinds that a spec has: one that drops repeats, say.
import { lazy, memo } from "../../graph/collections.js";
import type { Field } from "../../graph/graph.js";
import { ts } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { one } from "../../read/evaluate/lists.js";
import type { Single, Value } from "../../read/evaluate/values.js";
import { tryFollowing } from "./arguments.js";
import type { Argument } from "./model.js";
import { sampleOf, valueOf, type Sample } from "./samples.js";
import type { Form } from "./written.js";

/** Each is worked out only when it is asked for. */
export interface Habits {
  /** Whether a write of some form takes the place of what was there. */
  keepsLast: (form: Form) => boolean;
  /** Whether what was there outlasts a write of `[]` or `{}`. */
  ignoresEmpty: (form: Form) => boolean;
  /** Whether the items that were there outlast a write of others. */
  gathers: () => boolean;
  /** Whether a number stays as it is when it is written back, and does not rise when 0 is written. */
  picks: () => boolean;
}

export const OF_MESSAGES: Habits = {
  keepsLast: () => false,
  ignoresEmpty: (form) => form === "list",
  gathers: () => true,
  picks: () => false,
};

/** Pairs of what is there and what is written. */
const LAST: Record<Form, [Sample, Sample][]> = {
  scalar: [
    ["a", "bb"],
    ["bb", "a"],
  ],
  list: [
    [["a"], ["b", "c"]],
    [["a", "b"], ["c"]],
  ],
  object: [[{ a: 1 }, { b: 2 }]],
};

/** The functions of lodash and its like that keep one of each item. */
const KEEPS_EACH = /\b(uniq|union|unique)(By|With)?$/;

export function habitsOf(ev: Evaluator, { value, syntax }: Argument, combine: Field["combine"]): Habits {
  const gives = (current: Sample, write: Sample, test: (result: Value) => boolean): boolean =>
    tryFollowing(ev, () => {
      const args = [current, write].map((sample) => one(valueOf(ev, sample, syntax)));
      const result = callValue(ev, value, args, syntax);
      return ev.now.guard !== NEVER && test(result);
    }) === true;
  const is = (sample: Sample) => (result: Value) =>
    JSON.stringify(sampleOf(ev, result, syntax)?.is) === JSON.stringify(sample);
  const has = (id: string) => (result: Value) => ev.singles(result).every((list) => mayHold(ev, list, id));
  /** Items are told apart by themselves or by a key. A reducer that cannot add to an empty list picks from its writes. */
  const outlasts = (write: string[]): boolean =>
    [(id: string): Sample => id, (id: string): Sample => ({ id })].some(
      (item) => gives([item("a")], write.map(item), has("a")) && gives([], [item("b")], has("b")),
    );
  return {
    keepsLast: memo((form) => LAST[form].every(([current, write]) => gives(current, write, is(write)))),
    ignoresEmpty: memo((form) =>
      form === "list" ? combine === "concat" || outlasts([]) : combine === "merge" || gives({ a: 1 }, {}, is({ a: 1 })),
    ),
    gathers: lazy(() => outlasts(["b"])),
    picks: lazy(() => [0, 1, 5].every((n) => gives(n, n, is(n)) && (gives(n, 0, is(n)) || gives(n, 0, is(0))))),
  };
}

function mayHold(ev: Evaluator, list: Single, id: string): boolean {
  if (list.kind === "unknown") return ts.isCallExpression(list.node) && KEEPS_EACH.test(list.node.expression.getText());
  const isIt = (item: Single): boolean =>
    item.kind === "object"
      ? [...item.properties.values()].some(({ value }) => ev.singles(value).some(isIt))
      : item.kind === "constant" && item.value === id;
  return (
    list.kind === "list" &&
    list.items.some(({ value, when }) => ev.singles(value, ev.guards.and(ev.now.guard, when)).some(isIt))
  );
}
