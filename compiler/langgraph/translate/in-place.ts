// Finds where a node changes the state in place, and whether a returned update can plainly say the same.
import {
  contains,
  descendants,
  isAccess,
  isAssignment,
  methodOf,
  ownerOf,
  sourceKey,
  spanOf,
  ts,
  unwrap,
  type Type,
} from "../../typescript/index.js";
import type { Node } from "../../graph/graph.js";
import type { Builder, Channel } from "../read/model.js";
import { isConst } from "./names.js";
import { endsAfter, updateIn } from "./returns.js";
import type { Fn, Survey } from "./survey.js";

/** How much of a field must be copied, so that the changes reach nothing else. */
export type CopyKind = "list" | "object" | "deep" | "messages";

export interface ChangedField {
  name: string;
  copy: CopyKind;
  /** For messages, the keys under which something changes. */
  keys: string[];
  /** It has a reducer, which its new value must pass by. */
  isReduced: boolean;
  site: ts.Node;
  /** Where the function ends with no write of its new value: an update, a bare `return`, or its body. */
  ends: ts.Node[];
}

interface Change {
  site: ts.Node;
  /** The field, and the keys from there to the object that changes. An empty list is the state itself. */
  path: string[];
  /** The method, if it is a call. */
  method: string;
  /** The field as an expression. */
  holder: ts.Node | undefined;
  /** The key that is set. */
  key?: string | undefined;
}

const CHANGES_LIST = /^(push|unshift|pop|shift|splice|sort|reverse|fill)$/;
const DATA_OF_MESSAGE = /^(content|tool_calls|additional_kwargs|response_metadata)$/;
const VISITS_ITEMS = /^(forEach|map)$/;
const KEEPS_ITEMS = /^(filter|slice|toSorted|toReversed)$/;
const PICKS_ITEM = /^(at|find|findLast)$/;

/** Nothing if the node changes nothing, or in a way that is not plain, which `check` then reports. */
export function changesOf(survey: Survey, builder: Builder, node: Node, fn: Fn): ChangedField[] | undefined {
  const [parameter] = fn.parameters;
  if (!parameter || !fn.body || node.kind !== "run") return undefined;
  const changes = changesIn(survey, fn, parameter);
  if (changes.length === 0 || survey.callsTo(fn).length > 0) return undefined;
  const lines = changes.map(({ site }) => spanOf(site));
  const isSeen = node.body.mutations.every(({ span }) =>
    lines.some(({ file, line, endLine }) => file === span.file && line <= span.line && span.line <= endLine),
  );
  if (!isSeen) return undefined;
  // LangGraph hands each task an object of its own, so to set a key of that changes nothing else.
  const setKeys = changes.filter(({ path }) => path.length === 0).map(({ key }) => key);
  const names = new Set(changes.flatMap(({ path }) => path[0] ?? []));
  const fields = [...names].map((name) => {
    const own = changes.filter(({ path }) => path[0] === name);
    const field = fieldOf(survey, builder, fn, name, own);
    const isAlsoSet = setKeys.some((key) => key === undefined || key === name);
    return field && isAlsoSet && field.ends.length > 0 ? undefined : field;
  });
  return fields.every((field) => field !== undefined) ? fields : undefined;
}

function changesIn(survey: Survey, fn: Fn, state: ts.ParameterDeclaration): Change[] {
  /** With `isNewList`, it is a list of its own that holds items of the one at `path`. */
  type Place = Pick<Change, "path" | "holder"> & { isNewList?: boolean };
  const itemsOf = (list: Place | undefined): Place | undefined => list && { ...list, isNewList: true };
  const step = (from: Place | undefined, key: string, node: ts.Node): Place | undefined =>
    from && { path: [...from.path, key], holder: from.holder ?? node };
  const keyOf = (node: ts.AccessExpression): string | undefined =>
    ts.isPropertyAccessExpression(node) ? node.name.text : undefined;
  const ofDeclaration = (held: ts.Node): Place | undefined => {
    if (held === state) return { path: [], holder: undefined };
    if (ts.isBindingElement(held) && ts.isObjectBindingPattern(held.parent) && !held.dotDotDotToken)
      return step(ofDeclaration(held.parent.parent), sourceKey(held), held.name!);
    const call = ts.isParameterDeclaration(held) && ownerOf(held).parameters[0] === held ? held.parent.parent : held;
    if (ts.isCallExpression(call) && VISITS_ITEMS.test(methodOf(call)))
      return step(placeOf((call.expression as ts.PropertyAccessExpression).expression), "", held);
    if (!ts.isVariableDeclaration(held) || !isConst(held) || !contains(fn, held)) return undefined;
    const loop = held.parent.parent;
    if (ts.isForOfStatement(loop)) return step(placeOf(loop.expression), "", held);
    return held.initializer && placeOf(held.initializer);
  };
  const open = new Set<ts.Node>();
  const placeOf = (given: ts.Expression): Place | undefined => {
    const node = unwrap(given);
    if (isAccess(node)) return step(placeOf(node.expression), keyOf(node) ?? "", node);
    if (ts.isBinaryExpression(node) && /^(\?\?|\|\|)$/.test(node.operatorToken.getText())) return placeOf(node.left);
    if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
      const { expression: list, name } = node.expression;
      if (KEEPS_ITEMS.test(name.text)) return itemsOf(placeOf(list));
      return PICKS_ITEM.test(name.text) ? step(placeOf(list), "", node) : undefined;
    }
    const [only, ...others] = ts.isArrayLiteralExpression(node) ? node.elements : [];
    if (only && others.length === 0 && ts.isSpreadElement(only)) return itemsOf(placeOf(only.expression));
    const [held] = ts.isIdentifier(node) ? survey.lookUp(node).declarations : [];
    if (!held || open.has(held)) return undefined;
    open.add(held);
    const place = ofDeclaration(held);
    open.delete(held);
    return place;
  };
  return descendants(fn.body!, (node) => targetOf(node) !== undefined).flatMap((site) => {
    const target = targetOf(site)!;
    const place = placeOf(target.expression);
    const method = ts.isCallExpression(site) ? keyOf(target)! : "";
    return place && !place.isNewList ? { ...place, site, method, key: keyOf(target) } : [];
  });
}

/** The `a.b` of `a.b = 1`, `a.b++`, `delete a.b` or `a.push(1)`. */
function targetOf(node: ts.Node): ts.AccessExpression | undefined {
  const isStep =
    (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) &&
    /^(\+\+|--)$/.test(ts.tokenToString(node.operator)!);
  if (ts.isCallExpression(node)) {
    const callee = node.expression;
    return ts.isPropertyAccessExpression(callee) && CHANGES_LIST.test(callee.name.text) ? callee : undefined;
  }
  const target = isAssignment(node)
    ? node.left
    : isStep
      ? node.operand
      : ts.isDeleteExpression(node) && node.expression;
  const bare = target && unwrap(target);
  return bare && isAccess(bare) ? bare : undefined;
}

function fieldOf(survey: Survey, builder: Builder, fn: Fn, name: string, changes: Change[]): ChangedField | undefined {
  const channel = builder.state.channels.find((one) => one.name === name);
  const field = survey.derive(builder)!.graph.fields.find((one) => one.name === name);
  const copy = channel && copyKind(survey, changes, channel);
  if (!field || !copy) return undefined;
  const isReduced = copy !== "messages" && channel.reducer !== undefined && field.combine !== "replace";
  const [{ site }] = changes as [Change];
  const ends: ts.Node[] = [];
  for (const end of endsAfter(fn, site)) {
    const update = ts.isExpression(end) ? updateIn(survey, end) : end;
    if (!update) return undefined;
    const isState = (node: ts.Node): boolean => survey.lookUp(node).declarations[0] === fn.parameters[0];
    const parts = ts.isObjectLiteralExpression(update) ? [...update.properties] : [];
    const spreads = parts.filter(ts.isSpreadAssignment);
    const isNamed = parts.some(
      (part) => !ts.isSpreadAssignment(part) && part.name.getText().replace(/["']/g, "") === name,
    );
    const isWritten = isNamed || isState(update) || spreads.some(({ expression }) => isState(expression));
    if (ts.isIdentifier(update) && !isWritten) return undefined;
    // A reducer would be given the changed value, and another spread may hold the field.
    if (isWritten ? isReduced : spreads.length > 0) return undefined;
    if (!isWritten || (copy === "messages" && isNamed)) ends.push(update);
  }
  const keys = [...new Set(changes.flatMap(({ path }) => path[2] ?? []))];
  return { name, copy, keys, isReduced, site, ends };
}

function copyKind({ checker }: Survey, changes: Change[], channel: Channel): CopyKind | undefined {
  const isMessages = channel.reducer === "messages";
  const declared = channel.type?.() ?? checker.getTypeAtLocation(changes[0]!.holder!);
  const isPlainChange = ({ path, method }: Change): boolean =>
    path.length === 1 ? method === "push" : path.length === 2 ? !method : DATA_OF_MESSAGE.test(path[2]!);
  if (isMessages)
    return changes.every((one) => isPlainChange(one) && (one.key !== "id" || one.path.length > 2))
      ? "messages"
      : undefined;
  const type = declared.getNonNullableType();
  const isShallow = changes.every(({ path }) => path.length === 1);
  if (isShallow && (checker.isArrayLikeType(type) || changes.some(({ method }) => method))) return "list";
  const seen = new Set<Type>();
  /** Whether a copy loses no class. The types of packages are not known here, and count as classes. */
  const isData = (one: Type, depth: number): boolean => {
    if (depth === 0 || seen.size === seen.add(one).size) return true;
    if (one.isUnion()) return one.types.every((member) => isData(member, depth));
    if (
      /^(string|number|boolean|undefined|null|Date)$/.test(checker.typeToString(checker.getBaseTypeOfLiteralType(one)))
    )
      return true;
    const inner = [one.getNumberIndexType(), one.getStringIndexType()].filter((item) => item !== undefined);
    if (checker.isArrayLikeType(one)) return inner.every((item) => isData(item, depth - 1));
    const members = one.getProperties();
    const isRecord = members.every(
      ({ declarations }) => !declarations?.some((is) => ts.isClassElement(is) || ts.isFunctionLike(is)),
    );
    const types = [...inner, ...members.map((member) => checker.getTypeOfSymbol(member))];
    return isRecord && types.length > 0 && types.every((member) => isData(member, depth - 1));
  };
  if (isShallow && !/\bnull\b/.test(checker.typeToString(declared))) return isData(type, 1) ? "object" : undefined;
  return isData(type, Infinity) ? "deep" : undefined;
}
