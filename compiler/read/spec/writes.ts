// What an update writes, and whether each write fits its field.
import { groupBy } from "../../graph/collections.js";
import { finding, type Finding } from "../../diagnostics/messages.js";
import type { WriteFault } from "../../diagnostics/wording/state.js";
import type { Field, Write } from "../../graph/graph.js";
import { partsOfAny } from "../../graph/variables.js";
import {
  includesUndefined,
  isGeneric,
  isVague,
  literalsOf,
  setsPrototype,
  spanOf,
  ts,
  type Type,
} from "../../typescript/index.js";
import {
  constant,
  expand,
  isClaimed,
  isLiteral,
  isUndefined,
  itemsOf,
  NEVER,
  noteGaps,
  repeatedBy,
  spreadInto,
  truthy,
  typeOf,
  UNDEFINED,
  type Evaluator,
  type Guard,
  type ObjectValue,
  type Option,
  type Property,
  type Single,
  type Value,
} from "../evaluate/index.js";
import { casesOf, isNoWrite } from "./transfers.js";
import type { TypedField } from "./fields.js";
import type { GraphEnv } from "./graph.js";
import { trims } from "./histories.js";
import { entryOf, type Claim } from "./reader.js";

export interface GuardedWrite {
  guard: Guard;
  write: Write;
  /** It could matter to a counter or a flag, so it is the first to split an outcome. */
  counts: boolean;
}

const MOST_VERDICTS = 4;

/** The writes of one update, on the current paths. */
export function readWrites(env: GraphEnv, node: string, update: Single, site: ts.Node, claim: Claim): GuardedWrite[] {
  const { reader, typed } = env;
  const { ev } = reader;
  const here = ev.now.guard;
  if (update.kind !== "object" && update.kind !== "unknown" && update.kind !== "state") return [];
  let object: ObjectValue;
  if (
    update.kind === "object" &&
    !update.unstable &&
    ![...update.properties.values()].some((one) => one.getter || one.volatile)
  )
    object = update;
  else spreadInto(ev, (object = ev.object(site)), update, site);

  const writes: GuardedWrite[] = [];
  for (const [name, property] of object.properties) {
    const options = ev.options(property.value, here).filter(([, value]) => value.kind !== "absent");
    const known = typed.get(name);
    if (options.length === 0) continue;
    claim.spans.push(spanOf(entryOf(property.node)));
    const span = spanOf(property.node);
    if (setsPrototype(property.node)) reader.report(finding("not-static", span, { kind: "prototype" }));
    else if (!known) {
      const by = { kind: "node", node } as const;
      reader.report(finding("unknown-field", span, { field: name, fields: [...typed.keys()], by }));
    } else {
      for (const [guard, given] of options) {
        ev.now.guard = guard;
        checkType(env, node, known, property, given, claim);
        for (const [when, value] of ev.options(expanded(ev, known.field, given))) {
          ev.now.guard = when;
          writes.push(...writeOf(ev, known.field, property, value));
        }
      }
    }
  }
  ev.now.guard = here;
  // Changing the state and then returning it is one mistake.
  const changes = ev.now.mutations.filter(({ field, node }) => !ev.dialect?.keepsEcho(node, field));
  for (const { write } of writes) {
    if (changes.some(({ field }) => field === write.field || update.kind === "state")) write.echo = false;
  }
  return [...writes, ...anyWrites(ev, [...env.fields.values()], object, site)];
}

/** An unknown write as the things that it can be, where a check can tell them apart. */
function expanded(ev: Evaluator, field: Field, value: Single): Value {
  if (mayOverwrite(ev, value)) return expand(ev, value);
  if (value.kind !== "unknown" || field.combine !== "replace") return value;
  const type = typeOf(ev, value);
  if (field.kind === "reducer" && type && includesUndefined(ev.checker, type))
    return ev.select(isUndefined(ev, value), UNDEFINED, value);
  // A verdict that the node has tested tells its router which way the node went.
  const isFlag = !value.path && field.literals && !field.numeric && !isClaimed(value);
  const literals = (isFlag && literalsOf(ev.checker, typeOf(ev, value, "first"))) || [];
  if (literals.length < 2 || literals.length > MOST_VERDICTS) return value;
  if (value.facts.has("split")) {
    const options = literals.map((one): Option => [isLiteral(ev, value, one), constant(one)]);
    // A value that was tested before its type was known may seem to be none of them.
    const others = options.reduce((rest, [guard]) => ev.guards.without(rest, guard), ev.now.guard);
    return others === NEVER ? ev.choose(options) : value;
  }
  const isBoolean = literals.every((one) => typeof one === "boolean");
  return isBoolean && value.facts.has("truthy") ? ev.boolean(truthy(ev, value)) : value;
}

/** A value that is typed as an `Overwrite` and nothing else. `UpdateOf` allows one everywhere, which says nothing. */
function mayOverwrite(ev: Evaluator, value: Single): boolean {
  const type = value.kind === "unknown" && !value.optional && value.field === undefined ? typeOf(ev, value) : undefined;
  return type !== undefined && ev.checker.membersOf(type).some((member) => member.symbol?.name === "Overwrite");
}

function writeOf(ev: Evaluator, field: Field, property: Property, given: Single, isOwn = true): GuardedWrite[] {
  const overwrites = given.kind === "overwrite";
  const outer = ev.now.guard;
  const site = property.node;
  const writing = { ev, field, overwrites, site, isOwn };
  return ev.options(overwrites ? given.value : given).flatMap(([guard, value]) => {
    ev.now.guard = guard;
    const adds = !overwrites && field.combine !== "replace";
    const isEmpty =
      value.kind === "list"
        ? value.items.length === 0 && !value.unstable && (field.combine === "concat" || field.kind === "messages")
        : value.kind === "object" && value.properties.size === 0 && value.open === NEVER && field.combine === "merge";
    const common = {
      field: field.name,
      span: spanOf(entryOf(property.node)),
      sure: true,
      overwrites,
      echo: adds && echoes(ev, field, value, site),
      empty: isNoWrite(writing, value) || (adds && isEmpty),
      trims: adds && field.kind === "messages" && trims(ev, field, value, site),
    };
    noteGaps(ev, field.name, value);
    const cases = casesOf(writing, value);
    ev.now.guard = outer;
    return cases.map(({ guard: when, transfers, parts = [] }) => {
      const counts = [transfers, ...parts.map((part) => part.transfers)].flat().some(({ kind }) => kind !== "unknown");
      return { guard: when, write: { ...common, transfers, parts }, counts };
    });
  });
}

/** The writes that may be made on some paths, as one for each field. */
export function writesUnder({ guards }: Evaluator, writes: readonly GuardedWrite[], paths: Guard): Write[] {
  const possible = writes.filter(({ guard }) => guards.and(paths, guard) !== NEVER);
  return [...groupBy(possible, ({ write }) => write.field)].map(([field, group]) => {
    const all = group.map(({ write }) => write);
    return {
      field,
      span: (all.findLast(({ echo, trims }) => echo || trims) ?? all[0]!).span,
      sure: group.reduce((rest, { guard }) => guards.without(rest, guard), paths) === NEVER,
      overwrites: all.some(({ overwrites }) => overwrites),
      transfers: all.flatMap(({ transfers }) => transfers),
      parts: partsOfAny(all),
      echo: all.some(({ echo }) => echo),
      empty: all.every(({ empty }) => empty),
      trims: all.some(({ trims }) => trims),
    };
  });
}

/** What the input of a `run.call` writes to the fields of the graph that is called, on the current paths. */
export function inputWrites(ev: Evaluator, fields: readonly Field[], input: Value, site: ts.Node): Write[] {
  const paths = ev.now.guard;
  const object = ev.object(site);
  spreadInto(ev, object, input, site);
  const writes = fields.flatMap((field) => {
    const property = object.properties.get(field.name);
    const given = property ? ev.options(property.value, paths).filter(([, value]) => value.kind !== "absent") : [];
    return given.flatMap(([guard, value]) => ((ev.now.guard = guard), writeOf(ev, field, property!, value, false)));
  });
  ev.now.guard = paths;
  return writesUnder(ev, [...writes, ...anyWrites(ev, fields, object, site)], paths);
}

/** Where an object may have other keys, it may write anything to each field. */
function anyWrites(ev: Evaluator, fields: readonly Field[], object: ObjectValue, site: ts.Node): GuardedWrite[] {
  const open = ev.guards.and(ev.now.guard, object.open);
  return (open === NEVER ? [] : fields).map(({ name }) => ({
    guard: ev.guards.and(open, ev.guards.fresh()),
    write: {
      field: name,
      span: spanOf(site),
      sure: false,
      overwrites: false,
      transfers: [{ kind: "unknown" }],
      echo: false,
      empty: false,
    },
    counts: false,
  }));
}

function echoes(ev: Evaluator, field: Field, value: Single, site: ts.Node): boolean {
  if (field.combine === "add") return repeatedBy(ev, value) === field.name;
  if (field.combine !== "concat" || (value.kind !== "list" && value.kind !== "unknown")) return false;
  return itemsOf(ev, value, site).some(
    (item) => item.repeats === field.name && ev.guards.and(ev.now.guard, item.when) !== NEVER,
  );
}

/**
 * A constant of the wrong type, and an `undefined` that the field does not allow, are faults whatever TypeScript says.
 * For any other value its verdict decides, since it knows the context; this finds the write that it means.
 */
function checkType(
  { reader }: GraphEnv,
  node: string,
  { field, holds, write }: TypedField,
  property: Property,
  given: Single,
  claim: Claim,
): void {
  const { ev } = reader;
  const { checker } = ev;
  const expected = given.kind === "overwrite" ? holds : write;
  if (!expected || isVague(expected)) return;
  const written = property.type();
  const mismatch = (type: Type, fault: WriteFault): Finding => {
    const { parent } = property.node;
    const span = spanOf(ts.isPropertyAssignment(parent) ? parent.initializer : property.node);
    const isLiteralExpected = checker.membersOf(expected).some((one) => one.isLiteral());
    const found = checker.typeToString(isLiteralExpected ? type : checker.getBaseTypeOfLiteralType(type));
    const types = { found, expected: checker.typeToString(expected) };
    return finding("update-type", span, { kind: "write", node, field: field.name, ...types, fault });
  };
  for (const value of ev.singles(given.kind === "overwrite" ? given.value : given)) {
    const isConstant = value.kind === "constant" && !value.soft;
    const inner = given.kind === "overwrite" && written ? checker.typeArgumentsOf(written)[0] : written;
    const type = isConstant ? checker.typeOfLiteral(value.value) : value.kind === "unknown" ? typeOf(ev, value) : inner;
    if (!type || isGeneric(checker, type)) continue;

    // A later spread gives the key its own type, which says nothing of a number or a list that was there before.
    const mayBeUndefined =
      (value.kind === "constant" || value.kind === "unknown") &&
      includesUndefined(checker, type) &&
      !(value.kind === "unknown" && value.optional && property.node === value.node);
    if (
      mayBeUndefined &&
      field.kind === "value" &&
      !field.allowsUndefined &&
      (!inner || includesUndefined(checker, inner))
    ) {
      reader.report(mismatch(type, "unset"));
      continue;
    }
    const parts = checker
      .membersOf(type)
      .filter((part) => !includesUndefined(checker, part) && part.symbol?.name !== "Overwrite");
    if (parts.every((part) => checker.isTypeAssignableTo(part, expected))) continue;
    const fault = field.kind === "append" && !checker.isArrayLikeType(type) ? "item" : "type";
    // A constant has lost its enum or its brand, so the type where it is written must disagree too.
    const isProved =
      isConstant &&
      inner &&
      !isGeneric(checker, inner) &&
      !checker.membersOf(inner).some((part) => checker.isTypeAssignableTo(part, expected));
    if (isProved) reader.report(mismatch(type, fault));
    else claim.suspect ??= mismatch(type, fault);
  }
}
