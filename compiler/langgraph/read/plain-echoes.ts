// The echoes that syntax alone shows, in a function that has too many paths to follow and whose result is a node's update.
import type { Span } from "../../graph/graph.js";
import { descendants, hasBody, isAccess, isWrapper, methodOf, spanOf } from "../../typescript/index.js";
import { symbolOf, syntaxPart, ts, unwrap, usesOf } from "../../typescript/index.js";
import { isWritten } from "../../read/evaluate/aliases.js";
import type { Guard } from "../../read/evaluate/guards.js";
import type { Single, Value } from "../../read/evaluate/values.js";
import { aliasedBy, fixedDeclarationOf, pickedBy } from "./aliases.js";
import type { ProjectEvaluator } from "./evaluator.js";
import type { Reading } from "./follow.js";
import { keepsContents, wholeListsIn } from "./keeps.js";
import { nameOf } from "./models/names.js";
import { functionAround } from "./syntax.js";

export interface PlainEcho {
  field: string;
  span: Span;
}

/** A channel whose whole list an object has under the channel's name, and the entry that puts it there if there is one. */
interface Held {
  field: string;
  at?: ts.Node | undefined;
}

/** A call that is being read. */
interface Frame {
  ev: ProjectEvaluator;
  parameters: ReadonlyMap<ts.Node, Held[]>;
  callers: ts.Node[];
}

const DEEPEST = 4;
const CHANGES_LIST = /^(pop|shift|splice|fill|copyWithin)$/;

/** `returned` is what the node that has just been followed gives. `unfollowed` is its function, if all of that was given up. */
export function plainEchoes(reading: Reading, returned: Value, unfollowed: Value | undefined): PlainEcho[] {
  const { ev } = reading.library;
  const isIntact = (name: string): boolean =>
    ev.now.mutations.every(({ field, node }) => ![name, ""].includes(field) || keepsContents(ev.checker, node, name));
  const lists = reading.state.channels
    .filter(({ name, reducer }) => reducer !== "messages" && reading.fields.get(name)!.combine === "concat")
    .flatMap(({ name }): Held[] => (isIntact(name) ? [{ field: name }] : []));
  const frame: Frame = { ev, parameters: new Map(), callers: [] };
  const results = ev.singles(returned).flatMap((single) => (single.kind === "unknown" ? single.node : []));
  const calls = (ev.givenUp.get(ev.now) ?? []).filter(({ site }) => results.includes(site));
  return [
    ...(unfollowed?.kind === "function" ? returnedBy(frame, unfollowed.node, [lists]) : []),
    ...calls.flatMap(({ fn, args, site, guard }) => {
      const given = args.map(({ value }) => lists.filter(({ field }) => hasChannel(ev, value, field, guard)));
      return returnedBy(frame, fn, given, site);
    }),
  ].map(({ field, at }) => ({ field, span: spanOf(at!) }));
}

/** Whether an argument may be the state, or a copy of it that has all of a list. */
function hasChannel(ev: ProjectEvaluator, argument: Value, field: string, paths: Guard): boolean {
  const isWhole = (list: Single): boolean =>
    list.kind === "list"
      ? list.items.some(({ repeats, isSubset }) => repeats === field && !isSubset)
      : list.kind === "unknown" && list.field === field;
  return ev.options(argument, paths).some(([guard, object]) => {
    const entry = object.kind === "object" ? object.properties.get(field) : undefined;
    return object.kind === "state" || (entry !== undefined && ev.singles(entry.value, guard).some(isWhole));
  });
}

function returnedBy({ ev, callers }: Frame, fn: ts.Node, args: readonly Held[][], site?: ts.Node): Held[] {
  if (!hasBody(fn) || callers.includes(fn) || callers.length >= DEEPEST || args.flat().length === 0) return [];
  if (site && isSteered(ev, fn, site)) return [];
  const parameters = new Map(fn.parameters.map((one, at) => [one, one.dotDotDotToken ? [] : (args[at] ?? [])]));
  const frame: Frame = { ev, parameters, callers: [...callers, fn] };
  const exits = ts.isBlock(fn.body)
    ? descendants(fn.body, (at) => ts.isReturnStatement(at) && functionAround(at) === fn)
    : [fn.body];
  return exits.flatMap((exit) => {
    const result = ts.isReturnStatement(exit) ? exit.expression : exit;
    return (result ? heldBy(frame, result) : []).map(({ field, at }) => ({ field, at: at ?? exit }));
  });
}

/** Whether a call gives a constant, or nothing, for a parameter that is tested. Some returns may then be for other callers. */
function isSteered(ev: ProjectEvaluator, fn: ts.FunctionLikeDeclaration, site: ts.Node): boolean {
  const isTested = (use: ts.Node): boolean =>
    ts.findAncestor(use, (at) => {
      const { parent } = at;
      if (!parent || ts.isSourceFile(parent)) return false;
      if (ts.isConditionalExpression(parent)) return parent.condition === at;
      return (ts.isIfStatement(parent) || ts.isSwitchStatement(parent)) && parent.expression === at;
    }) !== undefined;
  return fn.parameters.some((parameter, at) => {
    const given = ts.isCallExpression(site) ? site.arguments[at] : undefined;
    const isConstant = !given || /^(true|false|null|undefined|[\d"'{][^]*)$/.test(given.getText());
    const names = descendants(parameter, (one) => one === parameter || ts.isBindingElement(one));
    return at > 0 && isConstant && names.some((name) => usesOf(ev.sources, name).some(isTested));
  });
}

/** What an object may hold. `node` is an expression or a parameter. */
function heldBy(frame: Frame, node: ts.Node): Held[] {
  const { ev, parameters } = frame;
  if (ts.isParameterDeclaration(node)) return parameters.get(node) ?? [];
  if (isWrapper(node) || ts.isAwaitExpression(node)) return heldBy(frame, node.expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap((arm) => heldBy(frame, arm));
  if (ts.isObjectLiteralExpression(node))
    return node.properties.reduce((held: Held[], entry) => afterEntry(frame, held, entry), []);
  if (ts.isCallExpression(node)) {
    const fn = functionCalledBy(ev, node);
    const args = fn ? node.arguments.map((one) => heldBy(frame, one)) : [];
    return fn ? returnedBy(frame, fn, args, node) : [];
  }
  const declaration = fixedDeclarationOf(ev, node);
  const value = declaration && (parameters.has(declaration) ? declaration : aliasedBy(ev, node));
  return value ? heldBy(frame, value).filter(({ field }) => !mayLose(ev, declaration, field)) : [];
}

function afterEntry(frame: Frame, before: readonly Held[], entry: ts.ObjectLiteralElement): Held[] {
  if (ts.isSpreadAssignment(entry)) {
    // Any other object may have the key too, so nothing before it is sure to last.
    return heldBy(frame, entry.expression).map(({ field, at }) => ({ field, at: at ?? entry }));
  }
  const field = entry.name && !ts.isComputedPropertyName(entry.name) ? nameOf(entry.name) : undefined;
  if (field === undefined) return [];
  const value = ts.isShorthandPropertyAssignment(entry) ? entry.name : syntaxPart(entry, "initializer");
  const others = before.filter((one) => one.field !== field);
  return value && hasList(frame, value as ts.Expression, field) ? [...others, { field, at: entry }] : others;
}

/** Whether a list has all the items of a channel. */
function hasList(frame: Frame, list: ts.Expression, field: string): boolean {
  const { ev } = frame;
  const isIn = (owner: ts.Node): boolean => heldBy(frame, owner).some((one) => one.field === field);
  return wholeListsIn(list).some((part) => {
    if (ts.isPropertyAccessExpression(part)) return part.name.text === field && isIn(part.expression);
    const [picked, value] = [pickedBy(ev, part), aliasedBy(ev, part)];
    const isWhole = picked ? picked.key === field && isIn(picked.from) : value && hasList(frame, value, field);
    return isWhole === true && !mayLose(ev, fixedDeclarationOf(ev, part)!, field);
  });
}

/** Whether code may take items out of a list, or the list out of an object, through a variable or one that it is handed to. */
function mayLose(ev: ProjectEvaluator, declaration: ts.Node, field: string, seen = new Set<ts.Node>()): boolean {
  if (seen.size === seen.add(declaration).size) return false;
  const loses = (use: ts.Node): boolean => {
    const { parent } = use;
    if (isWrapper(parent) || (ts.isBinaryExpression(parent) && /^(\?\?|\|\|)$/.test(parent.operatorToken.getText())))
      return loses(parent);
    if (ts.isVariableDeclaration(parent) && parent.initializer === use) return isLostThrough(parent);
    if (ts.isCallExpression(parent) && parent.expression !== use) {
      const parameter = functionCalledBy(ev, parent)?.parameters[parent.arguments.indexOf(use as ts.Expression)];
      if (parameter) return isLostThrough(parameter);
      return /^(Object\.assign|Reflect\.\w+)$/.test(parent.expression.getText()) && parent.arguments[0] === use;
    }
    if (!isAccess(parent) || parent.expression !== use) return false;
    if (isWritten(parent)) return !keepsContents(ev.checker, parent, field);
    const isTheList = ts.isPropertyAccessExpression(parent) && parent.name.text === field;
    return CHANGES_LIST.test(methodOf(parent.parent)) || (isTheList && loses(parent));
  };
  const isLostThrough = (holder: ts.VariableDeclaration | ts.ParameterDeclaration): boolean =>
    ts.isIdentifier(holder.name)
      ? mayLose(ev, holder, field, seen)
      : descendants(holder.name, ts.isBindingElement).some(
          (element) => element.getText().includes(field) && mayLose(ev, element, field, seen),
        );
  return usesOf(ev.sources, declaration).some(loses);
}

function functionCalledBy(ev: ProjectEvaluator, call: ts.CallExpression): ts.FunctionLikeDeclaration | undefined {
  const declaration = symbolOf(ev, unwrap(call.expression))?.valueDeclaration;
  const fn = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return hasBody(fn) ? fn : undefined;
}
