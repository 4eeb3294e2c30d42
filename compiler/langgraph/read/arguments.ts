// Takes the arguments of LangGraph's functions apart.
import { ts } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER, TooComplex } from "../../read/evaluate/guards.js";
import { exactItems } from "../../read/evaluate/lists.js";
import { native, UNDEFINED, type Native, type Single, type Value } from "../../read/evaluate/values.js";
import type { Argument } from "./model.js";

/** An object of a library, known by its properties. */
export function withMembers(member: NonNullable<Native["member"]>, call: Native["call"] = () => UNDEFINED): Native {
  return { ...native(call), member };
}

/** A function that sees the syntax of its arguments too. */
export function taking(work: (args: Argument[], site: ts.Node) => Value): Native {
  return native((values, site) => {
    const written = (ts.isCallExpression(site) || ts.isNewExpression(site)) && site.arguments;
    const args = values.map((value, index) => ({ value, syntax: (written && written[index]) || site }));
    return work(args, site);
  });
}

/** What a value is on the current paths, if it is one thing. */
export function only(ev: Evaluator, value: Value | undefined): Single | undefined {
  const options = value ? ev.options(value) : [];
  return options.length === 1 ? options[0]![1] : undefined;
}

export function isLeftOut(ev: Evaluator, given: Argument | undefined): boolean {
  const value = only(ev, given?.value);
  return !given || value?.kind === "absent" || (value?.kind === "constant" && value.value == null);
}

/** The known entries of an object, each with its key, and whether there may be more. */
export function entriesOf(
  ev: Evaluator,
  given: Argument | undefined,
): { entries: Map<string, Argument & { key: ts.Node }>; open: boolean } {
  const object = only(ev, given?.value);
  if (object?.kind !== "object") return { entries: new Map(), open: !isLeftOut(ev, given) };
  const entries = [...object.properties]
    .filter(([, { value }]) => only(ev, value)?.kind !== "absent")
    .map(([name, { value, node }]) => {
      const syntax = ts.isPropertyAssignment(node.parent) ? node.parent.initializer : node;
      return [name, { value, syntax, key: node }] as const;
    });
  const open = object.unstable !== undefined || ev.guards.and(ev.now.guard, object.open) !== NEVER;
  return { entries: new Map(entries), open };
}

/** The items of a list, if it is known just which there are. */
export function itemsIn(ev: Evaluator, { value, syntax }: Argument): Argument[] | undefined {
  const items = only(ev, value)?.kind === "list" ? exactItems(ev, value, syntax) : undefined;
  const written =
    ts.isArrayLiteralExpression(syntax) && !syntax.elements.some(ts.isSpreadElement) ? syntax.elements : [];
  return items?.map((item, index) => ({ value: item, syntax: written[index] ?? syntax }));
}

/** Follows `work` on its own. Gives nothing if it is too much. */
export function tryFollowing<T>(ev: Evaluator, work: () => T): T | undefined {
  try {
    return ev.activate(new Map(), work);
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return undefined;
    throw error;
  }
}
