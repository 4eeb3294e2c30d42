// What code with no body may read and change of its arguments, as far as the types of its parameters tell.
import { isBinding, isVague, ts } from "../../typescript/index.js";
import type { Binding, Signature, Type } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER } from "./guards.js";
import { reachedFrom } from "./escaped.js";
import { forgetItems } from "./lists.js";
import { noteKeyChange } from "./members.js";
import { UNDEFINED } from "./values.js";
import type { Single, Value } from "./values.js";

const DEEPEST_CHANGE = 2;

/** What a function with no body may do with an argument, by the type of its parameter. Returns whether it may use all of it. */
export function handOver(
  ev: Evaluator,
  argument: Value,
  signature: Signature | undefined,
  index: number,
  site: ts.Node,
  isKept = false,
): boolean {
  const { checker, now } = ev;
  const parameter = signature?.parameters[Math.min(index, signature.parameters.length - 1)];
  const isRest =
    parameter?.valueDeclaration && ts.isRestParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
  if (signature && (!parameter || (index >= signature.parameters.length && !isRest))) return false;
  const declared = parameter && checker.getTypeOfSymbol(parameter).getNonNullableType();
  const type = isRest ? declared?.getNumberIndexType() : declared;
  const properties = type && !isVague(type) ? type.getProperties() : [];
  // A function that takes anything, such as a logger, is trusted to leave it alone.
  const mayChange = !signature || (properties.length > 0 && type?.aliasSymbol?.name !== "Readonly");

  ev.each(argument, (single) => {
    const holdsRun = single.kind !== "run" && reachedFrom(ev, [single]).some(({ kind }) => kind === "run");
    if (single.kind === "run") now.mayPause ||= properties.some(({ name }) => name === "interrupt");
    now.mayPause ||= holdsRun && mayChange;
    if (single.kind === "state") {
      const needed = properties.filter((one) => now.fields.has(one.name) && !isBinding(one, "Optional"));
      // The whole state as a type says nothing of what is read. A part of it does.
      const maybe = needed.length < now.fields.size ? ev.guards.and(now.guard, ev.guards.fresh()) : NEVER;
      for (const { name } of needed) ev.read(name, site, maybe);
    }
    if (mayChange && !isKept) change(ev, single, signature && type, site);
    return UNDEFINED;
  });
  return argument.kind !== "run" || !type || isVague(type) || properties.some(({ name }) => name === "call");
}

/** A container that this function has made may be changed as far as `type` allows, or in any way with none. */
function change(ev: Evaluator, container: Single, type: Type | undefined, site: ts.Node, depth = 0): void {
  if ((container.kind !== "object" && container.kind !== "list") || ev.isOld(container)) return;
  if (container.kind === "list") {
    if (!type || type.getProperty("push"))
      forgetItems(ev, container, [ev.ofType(site, () => type?.getNumberIndexType())]);
    return;
  }
  const properties = type ? type.getProperties() : [];
  for (const [key, held] of container.properties) {
    const declared = properties.find(({ name }) => name === key);
    if (type && !declared) continue;
    const inner = declared && ev.checker.getTypeOfSymbol(declared).getNonNullableType();
    if (depth < DEEPEST_CHANGE && !(inner && (isVague(inner) || inner.aliasSymbol?.name === "Readonly")))
      ev.each(held.value, (single) => (change(ev, single, inner, site, depth + 1), UNDEFINED));
    if (declared && isReadonly(declared)) continue;
    ev.assign(held, ev.anyOf([held.value, ev.ofType(site, () => undefined)]));
    noteKeyChange(ev, container, key, []);
  }
  if (!type || properties.some(({ name }) => !container.properties.has(name)))
    container.open = ev.guards.or(container.open, ev.now.guard);
}

function isReadonly({ valueDeclaration }: Binding): boolean {
  return !!valueDeclaration && (ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Readonly) !== 0;
}
