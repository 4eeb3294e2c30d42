// The values in a node's updates, as plain data. A `Write` tells what becomes of a counter, and this what was written.
import type { Scalar, Span } from "../../graph/graph.js";
import { methodOf, spanOf, ts } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER, type Guard } from "../../read/evaluate/guards.js";
import { typeOf } from "../../read/evaluate/by-type.js";
import type { ObjectValue, Single, Value } from "../../read/evaluate/values.js";
import { entryOf } from "../../read/spec/reader.js";

export type Form = "list" | "object" | "scalar";

export interface Constant {
  value: Scalar;
  span: Span;
}

/** One value that a node can write to a channel. */
export interface Written {
  field: string;
  /** That of its `Write`. */
  span: Span;
  form: Form | undefined;
  /** The value or, for a list, its items. Absent unless they are all constants. */
  constants: Constant[] | undefined;
  /** The same for each key of an object that is known in full. */
  parts: ReadonlyMap<string, Constant[] | undefined> | undefined;
  overwrites: boolean;
  /** `kept` is the channel's own value, `subset` some of its items, and `empty` is `[]` or `{}`. */
  is: "kept" | "subset" | "empty" | undefined;
  /** It is this key of the node's payload. */
  handedOn: string | undefined;
  /** The literal that it is an entry of, if that is returned on the spot. No path to that return leaves it out. */
  speltIn: Span | undefined;
  /** A comment at it speaks of clearing. */
  isSaidToClear: boolean;
}

const CLEARS = /\b(clear|reset|wipe|flush|discard|limpa|limpia)|清[空除理]|重置|초기화|クリア|リセット/i;
const DENIES = /\b(not|never|no|without|cannot)\b|n't|不/i;

/** The values of an update on the current paths. `payload` is what the node was given, if that is not the state. */
export function writtenIn(ev: Evaluator, update: ObjectValue, payload: Value | undefined): Written[] {
  return [...update.properties].flatMap(([field, { node, value }]) => {
    const span = spanOf(entryOf(node));
    const describe = (single: Single, within: Guard, overwrites: boolean): Written => {
      const constants = (of: Value): Constant[] | undefined => constantsIn(ev, of, within, span);
      const isClosed = single.kind === "object" && !single.unstable && ev.guards.and(within, single.open) === NEVER;
      const isOfPayload =
        single.kind === "unknown" && payload?.kind === "unknown" && single.owner?.facts === payload.facts;
      const is = relationTo(field, single);
      return {
        field,
        span,
        form: formOf(ev, single),
        constants: constants(single),
        parts: isClosed ? new Map([...single.properties].map(([key, one]) => [key, constants(one.value)])) : undefined,
        overwrites,
        is,
        handedOn: isOfPayload ? single.key : undefined,
        speltIn:
          entryOf(node).parent === update.node && ts.isReturnStatement(update.node.parent)
            ? spanOf(update.node)
            : undefined,
        isSaidToClear: is === "empty" && isSaidToClear(entryOf(node), field),
      };
    };
    return ev.options(value).flatMap(([guard, single]) => {
      if (single.kind === "absent") return [];
      if (single.kind !== "overwrite") return describe(single, guard, false);
      return ev.options(single.value, guard).map(([within, inner]) => describe(inner, within, true));
    });
  });
}

function constantsIn(ev: Evaluator, value: Value, within: Guard, span: Span, isItem = false): Constant[] | undefined {
  const all = ev.options(value, within).flatMap(([guard, single]): (Constant | undefined)[] => {
    if (single.kind === "absent") return [{ value: undefined, span }];
    if (single.kind === "list" && !single.unstable && !isItem)
      return single.items.flatMap(
        (item) => constantsIn(ev, item.value, ev.guards.and(guard, item.when), span, true) ?? undefined,
      );
    // A flag in a module's settings is there to be changed, and a name in a table of names is not.
    if (single.kind !== "constant" || (single.soft && typeof single.value !== "string")) return [undefined];
    const isInCode = single.node && !single.node.getSourceFile().isDeclarationFile;
    return [{ value: single.value, span: isInCode ? spanOf(single.node!) : span }];
  });
  return all.every((one) => one !== undefined) ? all : undefined;
}

function formOf(ev: Evaluator, value: Single): Form | undefined {
  if (value.kind === "list" || value.kind === "object") return value.kind;
  if (value.kind === "constant" || value.kind === "linear") return "scalar";
  const type = value.kind === "unknown" ? typeOf(ev, value)?.getNonNullableType() : undefined;
  return type && ev.checker.isArrayLikeType(type) ? "list" : undefined;
}

function relationTo(field: string, value: Single): Written["is"] {
  if (value.kind === "unknown") {
    const isCut = /^(filter|slice)$/.test(methodOf(value.node)) && !value.node.getText().endsWith("()");
    return value.field === field ? "kept" : value.repeats === field && isCut ? "subset" : undefined;
  }
  if (value.kind === "object")
    return value.properties.size === 0 && value.open === NEVER && !value.unstable ? "empty" : undefined;
  if (value.kind !== "list" || value.unstable) return undefined;
  if (value.items.length === 0) return "empty";
  return value.items.every(({ repeats, isSubset }) => repeats === field && isSubset) ? "subset" : undefined;
}

/** The comment is the entry's own, or stands above its statement and names the channel. */
function isSaidToClear(entry: ts.Node, field: string): boolean {
  const { text } = entry.getSourceFile();
  // A comment on the line where the last entry ended belongs to that one.
  const above = (node: ts.Node): string => text.slice(node.pos, node.getStart()).replace(/^.*/, "");
  const beside = /^[\s,;)}]*?(\/[/*].*)/.exec(/.*/.exec(text.slice(entry.end, entry.end + 300))![0])?.[1] ?? "";
  const statement = ts.findAncestor(entry, (node) => ts.isReturnStatement(node) || ts.isExpressionStatement(node));
  const general = statement && above(statement).toLowerCase().includes(field.toLowerCase()) ? above(statement) : "";
  return [above(entry), beside, general].some((comment) => CLEARS.test(comment) && !DENIES.test(comment));
}
