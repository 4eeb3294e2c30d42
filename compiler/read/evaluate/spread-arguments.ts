// A spread may give an argument on some paths only, which moves those after it.
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import { anyNumberOf, one } from "./lists.js";
import type { Item, Value } from "./values.js";

/** Each may double the calls that are followed. */
const MOST_CONDITIONAL = 4;

/** Follows a call once for each list of arguments that it can have. */
export function withSureArguments(ev: Evaluator, args: Item[], call: (args: Item[]) => Value): Value {
  const conditional = args.filter(({ many, when }) => !many && when !== ALWAYS);
  const [first] = conditional;
  if (!first) return call(args);
  if (conditional.length > MOST_CONDITIONAL) return call(args.map(anyNumberOf));
  const at = args.indexOf(first);
  const given = (...items: Item[]): Value =>
    withSureArguments(ev, [...args.slice(0, at), ...items, ...args.slice(at + 1)], call);
  return ev.fork(
    first.when,
    () => given(one(first.value)),
    () => given(),
  );
}
