// What a written value does to the variables in its field.
import type { Change, Transfer, Field, Tested, Write } from "../../graph/graph.js";
import {
  includesUndefined,
  isPrimitive,
  isType,
  isVague,
  literalsOf,
  propertyType,
  type ts,
  type Type,
} from "../../typescript/index.js";
import {
  ABSENT,
  asLinear,
  byTests,
  constant,
  expand,
  hullOf,
  isClaimed,
  isFoundTruthy,
  isUndefinedConstant,
  itemsOf,
  lengthOf,
  NEVER,
  pathInto,
  rangeOf,
  sizeOf,
  typeOf,
  type Evaluator,
  type Guard,
  type Path,
  type Range,
  type Single,
  type Unknown,
  type Value,
} from "../evaluate/index.js";
import { growthOf } from "./histories.js";

/** Past this many, the cases of one write no longer say on which paths each happens. */
const MOST_CASES = 16;
const MOST_LITERALS = 16;
const UNKNOWN: Transfer = { kind: "unknown" };

export function move(scale: number, min: number, max: number): Transfer {
  return { kind: "move", scale, min, max };
}

export interface Writing {
  ev: Evaluator;
  field: Field;
  overwrites: boolean;
  site: ts.Node;
  /** The field is of the state that the value was worked out from, and not of a graph that is called. */
  isOwn: boolean;
}

export type Case = { guard: Guard } & Pick<Write, "transfers" | "parts">;

export function isNoWrite({ field, overwrites }: Writing, value: Single): boolean {
  return isUndefinedConstant(value) && !overwrites && field.kind !== "value";
}

/** What a write does on the current paths, split where those differ. */
export function casesOf(writing: Writing, value: Single): Case[] {
  const { ev, field } = writing;
  const paths = ev.paths.changedBy(field.name);
  if (isNoWrite(writing, value)) {
    const parts = paths.map(({ name }) => ({ variable: name, sure: false, transfers: [] }));
    return [{ guard: ev.now.guard, transfers: [move(1, 0, 0)], parts }];
  }
  let cases: Case[] = onField(writing, value).map(([guard, transfers]) => ({ guard, transfers, parts: [] }));
  for (const path of paths) {
    const options = onPart(writing, value, path);
    const any = {
      variable: path.name,
      sure: options.every(([, one]) => one.sure),
      transfers: options.flatMap(([, one]) => one.transfers),
    };
    const apart: [Guard, Change][] = cases.length * options.length <= MOST_CASES ? options : [[ev.now.guard, any]];
    cases = cases
      .flatMap((one) =>
        apart.map(([guard, change]) => ({
          ...one,
          guard: ev.guards.and(one.guard, guard),
          parts: [...one.parts!, change],
        })),
      )
      .filter(({ guard }) => guard !== NEVER);
  }
  return cases;
}

/** Works something out for each thing that a value can be, on its own paths. */
function forEach<T>(ev: Evaluator, make: () => Value, work: (single: Single) => T): [Guard, T][] {
  const { guard: outer } = ev.now;
  const value = make();
  const results = ev.options(value, outer).map(([guard, single]): [Guard, T] => [(ev.now.guard = guard), work(single)]);
  ev.now.guard = outer;
  return results;
}

function onField(writing: Writing, value: Single): [Guard, Transfer[]][] {
  const { ev, field, overwrites, site } = writing;
  const replaces = overwrites || field.combine === "replace";
  const always = (...transfers: Transfer[]): [Guard, Transfer[]][] => [[ev.now.guard, transfers]];
  if (field.combine === "concat") {
    const size = (): Value => sizeOf(ev, itemsOf(ev, value, site), site);
    if (replaces) return forEach(ev, size, (single) => assigned(writing, field.name, single));
    const { least, most } = hullOf(ev, size()) ?? { least: 0, most: Infinity };
    return always(move(value.kind === "unknown" && value.optional ? 0 : 1, Math.max(0, least), most));
  }
  if (!replaces && field.combine !== "add") return always(UNKNOWN);
  const members = value.kind === "unknown" && !value.path && field.numeric ? ev.singles(expand(ev, value)) : [];
  const values = members.length > 0 && members.every(({ kind }) => kind === "constant") ? members : [value];
  if (!replaces) return always(...values.flatMap((one) => added(writing, one)));
  const transfers = values.flatMap((one) => assigned(writing, field.name, one));
  return byTests(ev, value).map(([guard, tested]) => [guard, asTested(transfers, tested)]);
}

function asTested(transfers: Transfer[], tested: Tested | undefined): Transfer[] {
  return tested ? transfers.map((transfer) => ({ ...transfer, tested })) : transfers;
}

function onPart(writing: Writing, value: Single, path: Path): [Guard, Change][] {
  const { ev, field, overwrites, site } = writing;
  const variable = path.name;
  const replaces = overwrites || field.combine === "replace";
  if (!replaces && field.combine !== "merge") {
    const isHistory = field.kind === "messages" && path.kind === "length" && path.keys.length === 1;
    return [
      [ev.now.guard, { variable, sure: true, transfers: [isHistory ? growthOf(ev, field, value, site) : UNKNOWN] }],
    ];
  }
  // A spread of a value that lacks a key writes nothing to it.
  const sure = replaces || (value.kind === "object" ? !value.rest : value.kind === "unknown" && !value.path);
  const [first, ...inner] = path.keys;
  const part = (): Value => {
    if (replaces) return partAt(ev, value, path.keys, path.kind, site);
    const written = partAt(ev, value, [first!], inner.length > 0 ? "value" : path.kind, site, ABSENT);
    return ev.each(written, (single) =>
      single.kind === "absent" ? single : partAt(ev, single, inner, path.kind, site),
    );
  };
  const changes = forEach(ev, part, (single): [Guard, Change][] => {
    if (single.kind === "absent") return [[ev.now.guard, { variable, sure: false, transfers: [] }]];
    const isWritten =
      sure ||
      (value.kind === "object" &&
        value.properties.get(first!)?.value.kind !== "choice" &&
        value.properties.has(first!));
    const transfers = assigned(writing, variable, single);
    return byTests(ev, single).map(([guard, tested]) => [
      guard,
      { variable, sure: isWritten, transfers: asTested(transfers, tested) },
    ]);
  });
  return changes.flatMap(([, cases]) => cases);
}

/**
 * What lies under some keys of a value. Where the way there is cut, no test gets to it, so a length is simply 0. `missing`
 * stands for a last key that is not there.
 */
export function partAt(
  ev: Evaluator,
  value: Value,
  keys: readonly string[],
  kind: Path["kind"],
  site: ts.Node,
  missing?: Single,
): Value {
  const [key, ...rest] = keys;
  if (key === undefined) return value;
  const isLength = kind === "length" && rest.length === 0;
  const anything = (): Value => ev.ofType(site, () => undefined);
  const inside = (owner: Unknown): Value =>
    ev.ofType(site, () => propertyType(ev.checker, typeOf(ev, owner), key), {
      owner,
      key,
      path: pathInto(ev, owner.path, key),
    });
  const step = (single: Single): Value => {
    if (single.kind === "list" || single.kind === "unknown") {
      if (isLength) return lengthOf(ev, single, site);
      if (single.kind === "list") return anything();
      const spelt = missing && !single.path ? expand(ev, single) : single;
      return ev.each(spelt, (one) => (one.kind === "unknown" ? inside(one) : step(one)));
    }
    if (single.kind === "constant" && single.value == null) return missing ?? constant(isLength ? 0 : undefined);
    if (single.kind === "constant" && key === "length" && typeof single.value === "string")
      return constant(single.value.length);
    const property = single.kind === "object" ? single.properties.get(key) : undefined;
    if (
      single.kind !== "object" ||
      single.unstable ||
      property?.volatile ||
      property?.getter ||
      key in Object.prototype
    )
      return anything();
    const lacking = (): Value =>
      single.rest ? inside(single.rest) : ev.select(single.open, anything(), missing ?? constant(undefined));
    return ev.each(property?.value ?? ABSENT, (held) => (held.kind === "absent" ? lacking() : held));
  };
  return partAt(ev, ev.each(value, step), rest, kind, site);
}

/** A write to a sum. */
function added({ ev, field, isOwn }: Writing, value: Single): Transfer[] {
  if (isUndefinedConstant(value)) return [move(1, 0, 0)];
  const linear = asLinear(ev, value);
  if (isOwn && linear?.path.name === field.name) return [move(linear.scale + 1, linear.offset, linear.offset)];
  const range = rangeOf(ev, linear ?? value);
  if (!isOwn && linear?.scale === 1 && field.initial?.value === 0) return assigned({ ev, isOwn }, field.name, value);
  return [isBounded(range) && !range.orNaN ? move(1, range.least, range.most) : UNKNOWN];
}

function isBounded(range: Range | undefined): range is Range {
  return range !== undefined && (range.least > -Infinity || range.most < Infinity);
}

/** A variable comes to hold a value. */
function assigned({ ev, isOwn }: Pick<Writing, "ev" | "isOwn">, variable: string, value: Single): Transfer[] {
  if (value.kind === "constant") {
    const { value: given } = value;
    if (typeof given !== "number" || Number.isNaN(given)) return [{ kind: "set", value: given }];
    return [Number.isFinite(given) ? move(0, given, given) : UNKNOWN];
  }
  if (value.kind !== "unknown" && value.kind !== "linear") return [{ kind: "unknown", is: "truthy" }];
  const linear = asLinear(ev, value);
  const range = rangeOf(ev, linear ?? value);
  // As in `Math.min(s.offset + 10, s.items.length)`, where a range would say nothing.
  const oneOf = isOwn && value.kind === "unknown" && !isBounded(range) ? value.oneOf : undefined;
  if (oneOf?.some(({ path }) => path.name === variable))
    return oneOf.flatMap((one) => assigned({ ev, isOwn }, variable, one));
  const source =
    linear?.path ??
    (value.kind === "unknown" && value.path?.kind === "value"
      ? value.path
      : value.kind === "unknown"
        ? value.grows?.path
        : undefined);
  const grows = value.kind === "unknown" && !linear ? value.grows : undefined;
  const [scale, min, max] = [
    linear?.scale ?? 1,
    linear?.offset ?? grows?.least ?? 0,
    linear?.offset ?? grows?.most ?? 0,
  ];
  const isCut = source?.kind === "length" && linear?.offset === 0 && range!.most < Infinity;
  if (isOwn && source?.name === variable && !isCut) return [move(scale, min, max)];

  const transfer: Transfer = isBounded(range)
    ? { kind: "move", scale: 0, min: range.least, max: range.most, isSized: range.isSized }
    : value.kind === "unknown"
      ? byType(ev, value)
      : UNKNOWN;
  const isFollowed = source && scale === 1 && (linear ?? grows ?? (transfer.kind === "unknown" && transfer.among));
  return [
    isFollowed ? { ...transfer, from: { variable: ev.paths.follow(source), min, max } } : transfer,
    ...(isBounded(range) && range.orNaN ? [{ kind: "set", value: NaN } as const] : []),
  ];
}

/** What its type and the tests on the way say of a value. */
function byType(ev: Evaluator, value: Unknown): Transfer {
  const { checker } = ev;
  if (isFoundTruthy(ev, value)) return { kind: "unknown", is: "truthy" };
  const type = typeOf(ev, value);
  // TypeScript gives an item of a list or an entry of a record its type, whether it is there or not.
  const { owner, key } = value;
  const isItem = owner !== undefined && (key === undefined || !propertyType(checker, typeOf(ev, owner), key));
  if (!type || isVague(type) || isItem || ev.dialect) return UNKNOWN;
  const among = literalsOf(checker, type);
  if (among && among.length <= MOST_LITERALS && !isClaimed(value)) return { kind: "unknown", among };
  const members = checker.membersOf(type);
  if (includesUndefined(checker, type) || members.some((member) => isType(member, "null") || isVague(member)))
    return UNKNOWN;
  const isObject = (member: Type): boolean =>
    !isPrimitive(member) && !checker.isTypeAssignableTo(checker.getStringType(), member);
  return { kind: "unknown", is: members.every(isObject) ? "truthy" : "set" };
}
