// An instance is an object that holds its fields and its methods.
import { baseOf, ts } from "../../typescript/index.js";
import { isSetLater } from "./changes.js";
import { bindParameters, callValue } from "./calls.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { ALWAYS } from "./guards.js";
import { define, defineSetter, propertyKey } from "./members.js";
import { runBody } from "./statements.js";
import { constant, native, newScope, UNDEFINED, type Closure, type Item, type Value } from "./values.js";
import { one } from "./lists.js";

/** Follows `new`. A subclass passes its own instance, so that its base fills that in. */
export function construct(ev: Evaluator, type: Closure, args: Item[], site: ts.Node, derived?: Value): Value {
  const node = type.node as ts.ClassLikeDeclaration;
  const instance = derived?.kind === "object" ? derived : ev.object(site);
  const scope = newScope(type.scope, true, instance);
  const members = node.members.filter((member) => !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static));
  const put = (key: Value, value: Value, name: ts.Node, getter = false): void =>
    define(ev, instance, key, { value, node: name, getter, type: () => ev.checker.getTypeAtLocation(name) });

  for (const member of members) {
    if (ts.isSetAccessorDeclaration(member)) defineSetter(ev, instance, member, type.scope);
    if (!(ts.isMethodDeclaration(member) || ts.isGetAccessorDeclaration(member)) || !member.body) continue;
    const key = propertyKey(ev, member.name, scope);
    if (key.kind === "constant" && instance.properties.has(String(key.value))) continue;
    put(key, { kind: "function", node: member, scope: type.scope }, member.name, ts.isGetAccessorDeclaration(member));
  }

  const constructor = members.filter(ts.isConstructorDeclaration).find((member) => member.body);
  const initialise = (): void => {
    for (const parameter of constructor?.parameters ?? []) {
      if (!ts.isParameterPropertyDeclaration(parameter, constructor!)) continue;
      put(constant(parameter.name.getText()), scope.slots.get(parameter)!.value, parameter.name);
    }
    for (const member of members.filter(ts.isPropertyDeclaration)) {
      if (member.initializer)
        put(propertyKey(ev, member.name, scope), evaluate(ev, member.initializer, scope), member.name);
    }
  };
  const base = baseOf(node);
  const callBase = (given: Item[]): Value => {
    const parent = base && evaluate(ev, base.expression, type.scope);
    if (parent) callValue(ev, parent, given, site, instance);
    if (parent && parent.kind !== "function") instance.open = ALWAYS;
    initialise();
    return UNDEFINED;
  };

  if (constructor) {
    bindParameters(ev, constructor, args, scope);
    if (base) scope.slots.set(node, { value: native((given) => callBase(given.map(one))), born: ev.birth() });
    else callBase([]);
    runBody(ev, constructor, scope);
  } else callBase(args);
  instance.soft = true;
  // Any code may call a method of an instance that outlives the call.
  const fields: ts.NamedDeclaration[] = ev.now.phase === 0 ? [...members, ...(constructor?.parameters ?? [])] : [];
  for (const field of fields) {
    if (!field.name || instance.unstable === true || !isSetLater(ev.sources, field)) continue;
    instance.unstable = new Set(instance.unstable).add(field.name.getText());
  }
  return instance;
}
