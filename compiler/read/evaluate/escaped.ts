// An object or list that is stored where it cannot be followed can come back as an unknown value: out of a `Map` from
// the context, say. A change to an unknown value may therefore be a change to any of them.
import type { ts, Type } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import type { Evaluator } from "./evaluator.js";
import { passGapsOn } from "./gaps.js";
import { ALWAYS } from "./guards.js";
import { declarationOf, forgetItems } from "./lists.js";
import { define, forgetProperties, noteKeyChange } from "./members.js";
import { loosen } from "./modules.js";
import { ABSENT, OWNS_SOME, STORED } from "./values.js";
import type { ListValue, ObjectValue, Single, Unknown, Value } from "./values.js";

/** Some values, and all that the containers among them hold, as far as this function has made those. */
export function reachedFrom(ev: Evaluator, values: readonly Value[]): Single[] {
  const found = new Set(values.flatMap((value) => ev.singles(value)));
  for (const single of found) {
    if ((single.kind !== "object" && single.kind !== "list") || ev.isOld(single)) continue;
    const held = single.kind === "list" ? single.items : [...single.properties.values()];
    const others = single.kind === "object" ? (single.others ?? []) : [];
    for (const inner of [...held.flatMap(({ value }) => ev.singles(value)), ...others]) found.add(inner);
  }
  return [...found];
}

export function markEscaped(ev: Evaluator, values: readonly Value[], seen = new Set<Single>()): void {
  for (const single of reachedFrom(ev, values)) {
    // What a promise gives may hold that promise.
    const isNew = single.kind === "promise" && seen.size < seen.add(single).size;
    if (isNew) markEscaped(ev, [single.value], seen);
    if ((single.kind === "object" || single.kind === "list") && !ev.isOld(single)) ev.now.escaped.add(single);
  }
}

function typeOfContainer({ checker }: Evaluator, { node }: ObjectValue | ListValue): Type {
  return checker.getTypeAtLocation(declarationOf(node));
}

/** What an unknown value may be, by its type. */
function aliasesOf(ev: Evaluator, value: Unknown): (ObjectValue | ListValue)[] {
  if (value.partOf !== undefined || ev.now.escaped.size === 0) return [];
  const type = typeOf(ev, value);
  return [...ev.now.escaped].filter((one) => !type || ev.checker.isTypeAssignableTo(typeOfContainer(ev, one), type));
}

export function changeEscapedLists(ev: Evaluator, changed: Unknown, site: ts.Node): void {
  for (const list of aliasesOf(ev, changed)) {
    if (list.kind === "list")
      forgetItems(ev, list, [ev.ofType(site, () => typeOfContainer(ev, list).getNumberIndexType())]);
  }
}

export function changeEscaped(ev: Evaluator, changed: Unknown, key: Value, value: Value, site: ts.Node): void {
  changeEscapedLists(ev, changed, site);
  for (const object of aliasesOf(ev, changed)) {
    if (object.kind !== "object") continue;
    const name = key.kind === "constant" ? String(key.value) : undefined;
    const held = name === undefined ? undefined : object.properties.get(name);
    if (name === undefined) forgetProperties(ev, object, site);
    else if (held) ev.assign(held, ev.anyOf([held.value, value]));
    else if (ev.now.fields.has(name))
      define(ev, object, key, { value: ev.anyOf([value, ABSENT]), node: site, type: () => undefined });
    else if (!ev.dialect) loosen(object, name);
    noteKeyChange(ev, object, name, [value]);
  }
}

/** Notes that a part of the state goes into a container that is known by its type alone. */
export function store(ev: Evaluator, container: Unknown, values: readonly Value[]): void {
  passGapsOn(ev, values, container);
  const part = values
    .flatMap((value) => ev.options(value))
    .map(([, single]) => single.kind === "unknown" && single.partOf)
    .find((field) => typeof field === "string");
  // Where it also holds things of its own, a change to one that is picked proves no fault.
  if (part === undefined || container.madeIn !== ev.now.phase || container.facts.has(OWNS_SOME))
    container.facts.set(OWNS_SOME, ALWAYS);
  else STORED.set(container.facts, part);
}
