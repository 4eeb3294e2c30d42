// One value stands for all the items of a list that is not known in full. Two of those items may differ, so what a test
// finds of one must not hold for the other.
import { mayBeObject, methodOf, symbolOf, ts } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import type { ObjectValue, Property, Single, Value } from "./values.js";

/** What the variable of a loop has read of an object, since that was last picked. */
const reads = new WeakMap<ObjectValue, Map<Property, { variable: ts.Node; held: Value; read: Value }>>();

/** One of the items that a value stands for. */
export function oneOfMany(ev: Evaluator, value: Value): Value {
  if (ev.dialect) return value;
  return ev.choose(ev.options(value).map(([guard, single]) => [guard, another(ev, single)]));
}

function another(ev: Evaluator, single: Single): Single {
  // An object must stay itself, so that a change to it is seen in the list.
  if (single.kind === "object" && single.isOfEachPass && !ev.isOld(single)) {
    reads.set(single, new Map());
    for (const property of single.properties.values()) property.isShared = true;
  }
  if (single.kind !== "unknown") return single;
  // What has been stored in an object is known by its facts.
  const type = single.madeIn === ev.now.phase ? typeOf(ev, single) : undefined;
  if (type && mayBeObject(ev.checker, type)) return single;
  return {
    ...single,
    facts: new Map([...single.facts].filter(([fact, guard]) => guard === ALWAYS && fact !== "split")),
  };
}

/** What a property holds in one of the objects that share it. */
export function readShared(ev: Evaluator, object: ObjectValue, property: Property, site: ts.Node): Value {
  const variable = ts.isPropertyAccessExpression(site) ? loopVariableOf(ev, site.expression) : undefined;
  const earlier = reads.get(object)?.get(property);
  if (earlier && earlier.variable === variable && earlier.held === property.value) return earlier.read;
  const read = ev.anyOf(ev.singles(property.value).map((single) => another(ev, single)));
  if (variable) reads.get(object)?.set(property, { variable, held: property.value, read });
  return read;
}

/** A name that gets another item only when one is picked. */
function loopVariableOf(ev: Evaluator, name: ts.Node): ts.Node | undefined {
  const declaration = ts.isIdentifier(name) ? symbolOf(ev, name)?.valueDeclaration : undefined;
  if (!declaration) return undefined;
  const holder = declaration.parent.parent;
  const isOfCallback =
    ts.isParameterDeclaration(declaration) && /^(forEach|map|flatMap|filter)$/.test(methodOf(holder));
  const isOfLoop = ts.isForOfStatement(holder) && (declaration.parent.flags & ts.NodeFlags.Const) !== 0;
  return isOfCallback || isOfLoop ? declaration : undefined;
}
