import { finding, type Finding } from "../../diagnostics/messages.js";
import type { Field, Shape } from "../../graph/graph.js";
import {
  includesUndefined,
  isGeneric,
  isType,
  isVague,
  literalsOf,
  propertyType,
  spanOf,
  ts,
  typeText,
  unwrap,
  type Checker,
  type Type,
} from "../../typescript/index.js";
import {
  callValue,
  exactItems,
  fieldValue,
  isUndefined,
  noteGaps,
  nullish,
  one,
  TooComplex,
} from "../evaluate/index.js";
import type { Single, Value } from "../evaluate/index.js";
import { noteMessages } from "./histories.js";
import { unsaveablePart } from "./saveable.js";
import type { Part, Reader } from "./reader.js";

const MOST_LITERALS = 64;
/** A message can replace or remove another, so the length of a history is no counter. */
const COMBINES: Partial<Record<Field["kind"], Field["combine"]>> = {
  value: "replace",
  sum: "add",
  append: "concat",
  merge: "merge",
};

/** A field with the types that the checks of writes need. */
export interface TypedField {
  field: Field;
  holds: Type | undefined;
  write: Type | undefined;
  shape: Shape;
}

/** `specTypes` are the types that the whole spec has been seen to have. They know a generic field's arguments. */
export function readField(
  reader: Reader,
  name: string,
  part: Part,
  specTypes: readonly (Type | undefined)[],
): TypedField {
  const { value } = part;
  const { checker, sources } = reader.ev;
  if (value.kind !== "field") return reader.notStatic(part, "field");
  if (name === "__interrupt__") reader.invalid(part.key, { kind: "field-name", name });
  for (const found of value.library ? noteMessages(reader.ev, value.library, value.node) : []) reader.report(found);
  const claim = reader.claim(part.node, value.node);
  const candidates = [
    ...specTypes.map((type) => propertyType(checker, propertyType(checker, type, "fields"), name)),
    part.type(),
    checker.getTypeAtLocation(value.node),
  ].map((type) => propertyType(checker, type, "~types"));
  const [holds, write] = ["holds", "write"].map((key) =>
    candidates.map((types) => propertyType(checker, types, key)).find((type) => type && !isGeneric(checker, type)),
  );

  const reduced = value.reduce && readReducer(reader, name, value.reduce, value.node, holds, write);
  if (value.reduce) claim.suspect = reducerMismatch(reader, name, value.node);
  const combine = reduced?.combine ?? COMBINES[value.of] ?? "other";
  for (const start of value.initial ? reader.ev.singles(value.initial) : []) noteGaps(reader.ev, name, start);
  const literals = literalsOf(checker, holds);
  const field: Field = {
    name,
    span: spanOf(part.key),
    kind: value.of,
    combine,
    hasInitial: value.initial !== undefined,
    initial: initialOf(reader, value.initial, combine, part.node),
    allowsUndefined: !holds || isVague(holds) || includesUndefined(checker, holds),
    numeric:
      holds !== undefined &&
      !isVague(holds) &&
      checker.isTypeAssignableTo(holds.getNonNullableType(), checker.getNumberType()),
    isNumber: isAlwaysNumber(checker, holds),
    literals: literals && literals.length <= MOST_LITERALS ? literals : undefined,
    holds: typeText(sources, holds),
    write: typeText(sources, write),
    unsaveable: holds && unsaveablePart(sources, holds, value.library ?? reader.ev.modelLibrary),
    mutations: reduced?.mutations ?? [],
  };
  const entries: [string, Shape][] = [["kind", value.of]];
  if (value.initial) entries.push(["initial", { is: "anything" }]);
  if (value.reduce) entries.push(["reduce", { is: "function" }]);
  return { field, holds, write, shape: { entries } };
}

export function isAlwaysNumber(checker: Checker, type: Type | undefined): boolean {
  return type !== undefined && !isVague(type) && checker.isTypeAssignableTo(type, checker.getNumberType());
}

function initialOf(
  { ev }: Reader,
  initial: Value | undefined,
  combine: Field["combine"],
  site: ts.Node,
): Field["initial"] {
  if (!initial) return { value: undefined };
  if (combine !== "concat") return initial.kind === "constant" ? { value: initial.value } : undefined;
  const items = initial.kind === "list" ? exactItems(ev, initial, site) : undefined;
  return items && { value: items.length };
}

/** Follows a reducer on an unknown value and an unknown write, to see which built-in kind it equals. */
function readReducer(
  { ev }: Reader,
  name: string,
  fn: Value,
  site: ts.Node,
  holds: Type | undefined,
  takes: Type | undefined,
): Pick<Field, "combine" | "mutations"> {
  try {
    return ev.activate(new Map(), (now) => {
      const current = fieldValue(ev, name, site, () => holds);
      const write = ev.ofType(site, () => undefined);
      const returned = callValue(ev, fn, [one(current), one(write)], site);
      // A reducer is never given `undefined`, so `write ?? current` keeps the last write too, unless that can be null.
      const mayBeNull = !takes || ev.checker.isTypeAssignableTo(ev.checker.typeOfLiteral(null), takes);
      const given = ev.guards.without(now.guard, mayBeNull ? isUndefined(ev, write) : nullish(ev, write));
      const results = ev.singles(returned, given);
      const isWrite = (single: Single): boolean => single.kind === "unknown" && single.facts === write.facts;
      let combine: Field["combine"] = "other";
      if (results.length > 0 && results.every(isWrite)) combine = "replace";
      else if (fn.kind === "function" && ts.isFunctionLike(fn.node)) combine = recognise(fn.node, ev.checker, holds);
      return { combine, mutations: now.mutations.map(({ node }) => ({ field: name, span: spanOf(node) })) };
    });
  } catch (error) {
    if (error instanceof TooComplex) return { combine: "other", mutations: [] };
    throw error;
  }
}

/** The usual one-line reducers. */
function recognise(fn: ts.FunctionLikeDeclaration, checker: Checker, holds: Type | undefined): Field["combine"] {
  const [current, write] = fn.parameters.map(({ name }) => (ts.isIdentifier(name) ? name.text : "?"));
  // A default changes nothing here: the types below allow no `undefined`, or it is no write.
  const text = resultOf(fn)
    ?.getText()
    .replace(/\s+/g, "")
    .replace(/\((\w+)\?\?(0|\[\]|\{\})\)|,(?=[\]})]$)/g, "$1");
  const writeType = fn.parameters[1] && checker.getTypeAtLocation(fn.parameters[1]);
  if (
    [`${current}+${write}`, `${write}+${current}`].includes(text!) &&
    isType(holds, "number") &&
    isType(writeType, "number")
  )
    return "add";
  if (
    [`${current}.concat(${write})`, `[...${current},...${write}]`].includes(text!) &&
    writeType &&
    checker.isArrayType(writeType)
  )
    return "concat";
  if (text === `{...${current},...${write}}`) return "merge";
  return [`[...${write}]`, `{...${write}}`].includes(text!) ? "replace" : "other";
}

/** The expression of a function that only returns one, perhaps by way of a constant. */
function resultOf({ body }: ts.FunctionLikeDeclaration): ts.Expression | undefined {
  if (!body || !ts.isBlock(body)) return body && unwrap(body);
  const [last, first, ...others] = body.statements.toReversed();
  if (!last || !ts.isReturnStatement(last) || !last.expression || others.length > 0) return undefined;
  if (!first) return unwrap(last.expression);
  const [only, second] = ts.isVariableStatement(first) ? first.declarationList.declarations : [];
  const isReturned = !second && only?.name.getText() === last.expression.getText();
  return isReturned && only.initializer ? unwrap(only.initializer) : undefined;
}

/** What to say if TypeScript refuses a call of `reducer`. */
function reducerMismatch({ ev: { checker } }: Reader, field: string, call: ts.Node): Finding | undefined {
  const [fn, initial] = ts.isCallExpression(call) ? call.arguments : [];
  const signature = fn && checker.getTypeAtLocation(fn).getCallSignatures()[0];
  const first = signature?.parameters[0];
  if (!fn || !signature || !first) return undefined;
  const current = checker.getTypeOfSymbol(first);
  const takes = checker.typeToString(current);
  const fault = (node: ts.Node, part: "result" | "initial", type: Type): Finding =>
    finding("reducer-type", spanOf(node), { kind: "reducer", field, takes, part, found: checker.typeToString(type) });
  const result = signature.getReturnType();
  if (!checker.isTypeAssignableTo(result, current)) return fault(fn, "result", result);
  const start = initial && checker.getTypeAtLocation(initial);
  if (!start || checker.isTypeAssignableTo(start, current)) return undefined;
  return fault(initial, "initial", checker.getBaseTypeOfLiteralType(start));
}
