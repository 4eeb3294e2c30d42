// Whether the item at a place in a list of the state is what the list's type says. TypeScript gives `byId[id]` a type whether
// it is there or not, so a list that is written from such a value may have a gap, and is not taken at its word.
import { includesUndefined, isGeneric, isPrimitive, isType, isVague, propertyType } from "../../typescript/index.js";
import type { Checker, Type } from "../../typescript/index.js";
import { isClaimed, typeOf } from "./by-type.js";
import { reachedFrom } from "./escaped.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import { isFoundTruthy } from "./ranges.js";
import { fieldOfParts, HAS_GAPS, type Single, type Unknown, type Value } from "./values.js";

export class Gaps {
  /** Counts the fields that were trusted before a write was read that can leave a gap in them. */
  late = 0;
  private readonly trusted = new Set<string>();
  private readonly doubted = new Set<string>();
  /** By field, those whose parts are written to it. */
  private readonly sources = new Map<string, Set<string>>();

  trusts(field: string): boolean {
    const isWhole = this.isWhole(field);
    if (isWhole) this.trusted.add(field);
    return isWhole;
  }

  /** A field may be given a gap: any that `source` has, or with no source, one of its own. */
  note(field: string, source?: string): void {
    if (source === undefined) this.doubted.add(field);
    else this.sources.set(field, new Set(this.sources.get(field)).add(source));
    for (const one of this.trusted) if (!this.isWhole(one) && this.trusted.delete(one)) this.late++;
  }

  private isWhole(field: string): boolean {
    const all = new Set([field]);
    for (const one of all) for (const source of this.sources.get(one) ?? []) all.add(source);
    return ![...all].some((one) => this.doubted.has(one));
  }
}

/** Notes the gaps that the lists in a written value may have. */
export function noteGaps(ev: Evaluator, field: string, written: Single): void {
  const held = (value: Value): Single[] => ev.singles(value, ALWAYS);
  const all = new Set([written]);
  for (const single of all) {
    if (single.kind === "list") {
      for (const { value, many } of single.items) {
        for (const item of ev.isOld(single) ? held(value) : ev.singles(value)) {
          // A test of one item says nothing of the others that it stands for.
          const isTested = !many && item.kind === "unknown" && isFoundTruthy(ev, item);
          if (!isTested && mayBeMissing(ev, item)) ev.gaps.note(field);
          all.add(item);
        }
      }
    } else if (single.kind === "object") {
      const values = [...single.properties.values()].flatMap(({ value }) => held(value));
      for (const value of [...values, ...(single.others ?? [])]) all.add(value);
    }
    if (single.kind === "unknown" && single.facts.has(HAS_GAPS)) ev.gaps.note(field);
    const source = ("partOf" in single && single.partOf) || ("borrows" in single && single.borrows);
    const copied = source || (single.kind === "unknown" && single.copies);
    if (copied && copied !== field) ev.gaps.note(field, copied);
  }
}

/** Notes that some values go into one that is known by its type alone, which would hide a gap among them. */
export function passGapsOn(ev: Evaluator, values: readonly Value[], into: Unknown): Unknown {
  const isGap = (one: Single): boolean => mayBeMissing(ev, one) || (one.kind === "unknown" && one.facts.has(HAS_GAPS));
  if (!ev.dialect && reachedFrom(ev, values).some(isGap)) into.facts.set(HAS_GAPS, ALWAYS);
  return into;
}

/** Whether a value may be `undefined` or `null`, whatever its type says. */
export function mayBeMissing(ev: Evaluator, item: Single): boolean {
  if (item.kind !== "unknown") return item.kind === "absent" || (item.kind === "constant" && item.value == null);
  const { owner, key } = item;
  const isEntry = owner !== undefined && (key === undefined || !propertyType(ev.checker, typeOf(ev, owner), key));
  return isEntry || item.mayBeUndefined === true;
}

/** What every item of a list is, if it is in the state: `set` is neither `undefined` nor `null`. */
export function everyItemOf(ev: Evaluator, list: Unknown): "truthy" | "set" | undefined {
  const { checker } = ev;
  const field = ev.now.fields.get(fieldOfParts(list) ?? "");
  if (ev.dialect || !field || field.combine === "other" || isClaimed(list)) return undefined;
  const declared = typeOf(ev, list, "first")?.getNonNullableType();
  const type = declared && checker.isArrayType(declared) ? declared.getNumberIndexType() : undefined;
  if (!type || includesUndefined(checker, type)) return undefined;
  const members = checker.membersOf(type);
  const isOpen = (one: Type): boolean => isVague(one) || isType(one, "null", "never") || isGeneric(checker, one, 4);
  if (members.some(isOpen) || !ev.gaps.trusts(field.name)) return undefined;
  return members.every((member) => isTruthyType(checker, member)) ? "truthy" : "set";
}

/** A type such as `{}` or `{ length: number }` takes a primitive too. */
function isTruthyType(checker: Checker, type: Type): boolean {
  if (isPrimitive(type)) return Boolean(checker.literalOf(type)?.value);
  return !["", 0, false].some((falsy) => checker.isTypeAssignableTo(checker.typeOfLiteral(falsy), type));
}
