// What a reader of another library's source adds to the evaluator. Such code is not written for graphc, and its types may
// be missing, so the reader decides how far to follow it.
import type { Binding, ts } from "../../typescript/index.js";
import type { Closure, Item, Single, Value } from "./values.js";

export interface Dialect {
  /** The value of a name that is no local variable, or nothing for the usual rules. */
  resolve: (symbol: Binding, site: ts.Node) => Value | undefined;
  /** The result of a function with no known body, or nothing for the usual rules. */
  callForeign: (fn: Single, args: Item[], site: ts.Node) => Value | undefined;
  /** Surrounds each call that is followed. */
  enter: (fn: Closure, args: Item[], site: ts.Node, follow: () => Value, self: Value | undefined) => Value;
  /** Whether a method of a value with no type is to be taken for that of an array. */
  isListCall: (self: Single, method: string) => boolean;
  /** Whether a property still holds this value, though some code assigns to it. */
  isLasting: (value: Value) => boolean;
  /** Whether to return a field is still an echo after this change of it in place. In a spec, the change is the finding. */
  keepsEcho: (target: ts.Node, field: string) => boolean;
}
