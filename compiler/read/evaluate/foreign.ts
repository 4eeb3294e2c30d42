// Calls of functions that have no body to follow: the standard library, packages, and whatever the context holds.
import { ts } from "ts-morph";
import { isVague } from "../types.js";
import { leastOf } from "./arithmetic.js";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import { callListMethod, forgetItems, itemsOf, LIST_MUTATORS, one } from "./lists.js";
import { asLinear, compare, truthy } from "./logic.js";
import { forgetProperties, spreadInto } from "./members.js";
import { awaitAll, callPromiseMethod, promised } from "./promises.js";
import { repeatCallback } from "./repeat.js";
import { constant, UNDEFINED, type Item, type Single, type Value } from "./values.js";

const MUTATORS = /^(set|add|delete|clear|set[A-Z]\w+)$/;
const OBJECT_MUTATORS = /^(Object\.(assign|definePropert(y|ies)|setPrototypeOf)|Reflect\.(set|de\w+Property))$/;
/** Library calls that cannot throw, so a `try` around them has no path that skips what follows. */
const HARMLESS = /^(console\.\w+|Math\.\w+|Date\.now|String|Boolean|Number)$/;
const PURE_MATH = new Set(["floor", "ceil", "round", "trunc", "abs", "min", "max", "pow", "sqrt"]);

/** Follows a method that the standard library declares. */
export function callLibrary(ev: Evaluator, self: Single, method: string, args: Item[], site: ts.CallExpression): Value {
  const values = args.map((arg) => arg.value);
  const [first = UNDEFINED] = values;
  const type = self.kind === "unknown" ? typeOf(ev, self)?.getNonNullableType() : undefined;
  const isList = self.kind === "list" || (type !== undefined && ev.checker.isArrayLikeType(type));
  const mutates = LIST_MUTATORS.has(method) || MUTATORS.test(method);
  if (self.kind === "unknown" && self.partOf !== undefined && mutates) ev.mutate(self.partOf, site.expression);

  if (["then", "catch", "finally"].includes(method)) return callPromiseMethod(ev, self, method, values, site);
  const name = site.expression.getText();
  const modelled = isList ? callListMethod(ev, self, method, args, site) : callStatic(ev, name, args, site);
  if (modelled) return modelled;

  if (OBJECT_MUTATORS.test(name)) changeObject(ev, first, site);
  const partOf = self.kind === "unknown" ? (self.partOf ?? self.borrows) : undefined;
  followCallbacks(ev, values, site, method === "forEach" ? partOf : undefined);
  if (!HARMLESS.test(name)) ev.mayThrow();
  if (/^Object\.(values|entries)$/.test(name) && first.kind === "unknown") {
    return ev.unknown(site, { borrows: method === "values" ? (first.partOf ?? first.borrows) : undefined });
  }
  return ev.unknown(site, { partOf: method === "get" ? partOf : undefined });
}

function callStatic(ev: Evaluator, name: string, args: Item[], site: ts.CallExpression): Value | undefined {
  const [first = UNDEFINED, second] = args.map((arg) => arg.value);
  switch (name) {
    case "Promise.resolve":
      return promised(ev, () => first);
    case "Promise.all":
      return awaitAll(ev, first, site);
    case "Object.freeze":
      return first;
    case "Array.from":
      return second ? undefined : ev.list(site, itemsOf(ev, first, site));
    case "Object.assign":
      if (first.kind !== "object" || args.some((arg) => arg.many)) return undefined;
      for (const { value } of args.slice(1)) spreadInto(ev, first, value, site);
      return first;
    default:
      return name.startsWith("Math.") && args.every((arg) => !arg.many)
        ? math(ev, name.slice(5), args, site)
        : undefined;
  }
}

function math(ev: Evaluator, name: string, args: Item[], site: ts.Node): Value | undefined {
  const values = args.map((arg) => arg.value);
  const numbers = values.flatMap((value) => (value.kind === "constant" && !value.soft ? [Number(value.value)] : []));
  if (PURE_MATH.has(name) && numbers.length === values.length) {
    return constant((Math[name as "max"] as (...all: number[]) => number)(...numbers), site);
  }
  const [a, b] = values;
  if ((name !== "min" && name !== "max") || !a || !b || values.length > 2 || numbers.length !== 1) return undefined;
  const [bound, other] = a.kind === "constant" ? [a, b] : [b, a];
  return ev.each(other, (single) => {
    if (single.kind === "constant" || asLinear(ev, single)) {
      const { comparisons } = ev.now;
      const seen = comparisons.length;
      const passes = compare(ev, single, name === "min" ? ">" : "<", bound, site);
      // Clamping a number ends no loop, so it is not listed among the tests.
      comparisons.length = seen;
      return ev.select(passes, bound, single);
    }
    // One operand may be NaN, unless something is known of it.
    const least = leastOf(ev, single);
    return ev.unknown(site, { least: least === undefined ? undefined : Math[name](least, numbers[0]!) });
  });
}

function changeObject(ev: Evaluator, target: Value, site: ts.Node): void {
  ev.each(target, (single) => {
    if (single.kind === "state") ev.mutate("", site);
    else if (single.kind === "unknown" && single.partOf !== undefined) ev.mutate(single.partOf, site);
    else if (single.kind === "object") forgetProperties(ev, single, site);
    return UNDEFINED;
  });
}

/** Whatever is given a function may call it, at any time and any number of times. */
function followCallbacks(ev: Evaluator, values: readonly Value[], site: ts.Node, partOf?: string): void {
  if (ev.now.phase === 0) return;
  const seen = new Set<Single>();
  const follow = (value: Value): void => {
    for (const [, single] of ev.options(value)) {
      if (seen.has(single)) continue;
      seen.add(single);
      if (single.kind === "object" && !ev.isOld(single))
        for (const held of single.properties.values()) follow(held.value);
      if (single.kind === "list" && !ev.isOld(single)) for (const item of single.items) follow(item.value);
      if (single.kind === "native") ev.now.mayPause ||= single.pauses === true;
      if (single.kind !== "function" || ts.isClassLike(single.node) || ev.now.stack.includes(single.node)) continue;
      const args = single.node.parameters.map(({ name }, index) =>
        one(ev.unknown(name, { partOf: index === 0 ? partOf : undefined })),
      );
      const call = (): void => {
        // What it throws may be caught by its caller, so those paths go round again too.
        const thrown = ev.catching(() => callValue(ev, single, args, site));
        ev.now.guard = ev.guards.or(ev.now.guard, thrown);
      };
      for (const slot of repeatCallback(ev, call)) slot.volatile = true;
    }
  };
  values.forEach(follow);
}

/** A function that is known by its type alone. */
export function callForeign(ev: Evaluator, fn: Single, args: Item[], site: ts.Node, why?: "recursive"): Value {
  const { checker } = ev;
  const isDirect =
    fn.kind === "unknown" &&
    (ts.isCallExpression(site) || ts.isNewExpression(site)) &&
    (why !== undefined || isCalleeOf(site, fn));
  const own = fn.kind === "unknown" && !why ? typeOf(ev, fn)?.getNonNullableType().getCallSignatures() : undefined;
  const signature = isDirect ? checker.getResolvedSignature(site) : own?.[0];
  const declaration = signature?.declaration;
  const isLibrary = declaration !== undefined && ev.sources.isLibrary(declaration);
  const name = isDirect && isLibrary ? site.expression.getText() : "";
  const [first = UNDEFINED] = args.map((arg) => arg.value);
  if (name === "Boolean") return ev.boolean(truthy(ev, first));
  if (name === "Number" && ev.options(first).every(([, single]) => asLinear(ev, single))) return first;

  followCallbacks(
    ev,
    args.map((arg) => arg.value),
    site,
  );
  if (!isLibrary) args.forEach(({ value }, index) => handOver(ev, value, signature, index, site));
  if (!HARMLESS.test(name)) ev.mayThrow();
  const result = signature?.getReturnType();
  if (result && result.flags & ts.TypeFlags.Never) ev.raise(ALWAYS);
  return ev.ofType(site, () => result);
}

/** Whether a call names this very function, and is not a method that merely takes it as a callback. */
function isCalleeOf(site: ts.CallExpression | ts.NewExpression, fn: Single & { kind: "unknown" }): boolean {
  const { node } = fn;
  const isArgument = site.arguments?.some((argument) => argument.pos <= node.pos && node.end <= argument.end);
  return !(isArgument && node.getSourceFile() === site.getSourceFile());
}

/** What a function with no body may do with an argument, by the type of its parameter. */
function handOver(
  ev: Evaluator,
  argument: Value,
  signature: ts.Signature | undefined,
  index: number,
  site: ts.Node,
): void {
  const { checker, now } = ev;
  const parameter = signature?.parameters[Math.min(index, signature.parameters.length - 1)];
  const isRest =
    parameter?.valueDeclaration && ts.isRestParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
  if (signature && (!parameter || (index >= signature.parameters.length && !isRest))) return;
  const declared = parameter && checker.getTypeOfSymbol(parameter).getNonNullableType();
  const type = isRest ? declared?.getNumberIndexType() : declared;
  const properties = type && !isVague(type) ? checker.getPropertiesOfType(type) : [];
  // A function that takes anything, such as a logger, is trusted to leave it alone.
  const mayChange = !signature || properties.length > 0;

  ev.each(argument, (single) => {
    if (single.kind === "run") now.mayPause ||= properties.some(({ name }) => name === "interrupt");
    if (single.kind === "state") {
      const needed = properties.filter(({ name, flags }) => now.fields.has(name) && !(flags & ts.SymbolFlags.Optional));
      // The whole state as a type says nothing of what is read. A part of it does.
      const maybe = needed.length < now.fields.size ? ev.guards.and(now.guard, ev.guards.fresh()) : NEVER;
      for (const { name } of needed) ev.read(name, site, maybe);
    }
    if (single.kind === "object" && mayChange && !ev.isOld(single)) {
      const changes = (key: string): boolean => !signature || properties.some(({ name }) => name === key);
      for (const [key, held] of single.properties) {
        if (changes(key)) ev.assign(held, ev.anyOf([held.value, ev.ofType(site, () => undefined)]));
      }
      if (!signature || properties.some(({ name }) => !single.properties.has(name)))
        single.open = ev.guards.or(single.open, now.guard);
    }
    if (single.kind === "list" && mayChange && !ev.isOld(single) && (!type || type.getProperty("push"))) {
      forgetItems(ev, single, [ev.ofType(site, () => type?.getNumberIndexType())]);
    }
    return UNDEFINED;
  });
}
