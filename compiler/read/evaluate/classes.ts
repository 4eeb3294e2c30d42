// An instance is an object that holds its fields and its methods.
import { baseOf, ts } from "../../typescript/index.js";
import { isStatic } from "./aliases.js";
import { isSetLater } from "./changes.js";
import { bindParameters, callValue } from "./calls.js";
import { inPlaceOf, isInDoubt, memberValue } from "./decorators.js";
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
  const members = node.members.filter((member) => !isStatic(member));
  const put = (key: Value, value: Value, name: ts.Node, getter = false): void =>
    define(ev, instance, key, { value, node: name, getter, type: () => ev.checker.getTypeAtLocation(name) });

  for (const member of members) {
    if (ts.isSetAccessorDeclaration(member)) defineSetter(ev, instance, member, type.scope);
    if (!(ts.isMethodDeclaration(member) || ts.isGetAccessorDeclaration(member)) || !member.body) continue;
    const key = propertyKey(ev, member.name, scope);
    if (key.kind === "constant" && instance.properties.has(String(key.value))) continue;
    const value = memberValue(ev, type, member, { kind: "function", node: member, scope: type.scope });
    const isGetter = ts.isGetAccessorDeclaration(member);
    // What stands for a getter that is not followed has the type of its result.
    put(key, value, member.name, isGetter && value.kind !== "unknown");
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
      else if (isInjected(member)) put(propertyKey(ev, member.name, scope), ev.unknown(member.name), member.name);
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
  // What a class inherits or assigns to itself may be replaced as well as what it declares.
  for (const [key, { value, node: name, getter }] of ev.dialect ? [] : instance.properties) {
    const isDone = value.kind === "unknown" && value.settled;
    if (!isDone && isInDoubt(ev, type, { owner: node, key, isOfInstances: true }))
      put(constant(key), inPlaceOf(ev, name, getter ? undefined : value), name);
  }
  // Any code may call a method of an instance that outlives the call.
  const fields: ts.NamedDeclaration[] = ev.now.phase === 0 ? [...members, ...(constructor?.parameters ?? [])] : [];
  for (const field of fields) {
    if (!field.name || instance.unstable === true || !isSetLater(ev.sources, field)) continue;
    instance.unstable = new Set(instance.unstable).add(field.name.getText());
  }
  return instance;
}

/** A decorator may give a field its value. */
function isInjected({ modifiers }: ts.PropertyDeclaration): boolean {
  return modifiers?.some(({ kind }) => kind === ts.SyntaxKind.Decorator) ?? false;
}
