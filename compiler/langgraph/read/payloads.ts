// A node that is started by a `Send` gets its payload and nothing of the state. This finds the keys that it then misses.
import { nearest } from "../../diagnostics/words.js";
import type { Field, Span } from "../../graph/graph.js";
import { includesUndefined, isAccess, isVague, spanOf, ts } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { ALWAYS, NEVER, TooComplex, type Guard } from "../../read/evaluate/guards.js";
import { one } from "../../read/evaluate/lists.js";
import { isUndefined, nullish, truthy } from "../../read/evaluate/logic.js";
import { fieldValue, objectOf } from "../../read/evaluate/members.js";
import { awaited } from "../../read/evaluate/promises.js";
import type { Single, Value } from "../../read/evaluate/values.js";
import { withMembers } from "./arguments.js";
import type { Argument } from "./model.js";
import type { Sent } from "./sends.js";
import { isLogged, isPassedOn, isRequired, isTested, needsValue } from "./uses.js";

/** A key that a `Send` leaves out, and its target reads. */
export interface Lack {
  node: string;
  key: string;
  /** That of the payload. */
  span: Span;
  read: Span;
  /** No task with this payload can finish. */
  throws: boolean;
  /** A key of the payload that is never read, and may have been meant. */
  meant: string | undefined;
  isChannel: boolean;
  /** It is used only as an argument, or as a part of an object or a list. */
  isPassedOn: boolean;
}

export interface Receiver {
  action: Argument;
  /** The channels of the graph that it is a node of. */
  fields: ReadonlyMap<string, Field>;
  /** Whether it has a key in any case, as a node of a subgraph may. */
  has: (key: string) => boolean;
  /** Whether some other way into it gives a key. It may then read that only when it is come to that way. */
  mayGet: (key: string) => boolean;
}

export function lacksOf(ev: Evaluator, receiver: Receiver, sent: Sent): Lack[] {
  const { action, fields, has, mayGet } = receiver;
  const given = sent.keys;
  const asked = given && keysReadBy(ev, action);
  if (!given || !asked) return [];
  const all = [...new Set([...given.keys(), ...asked, ...fields.keys()])];
  const missing = all.filter((key) => !given.has(key) && !has(key) && !(key in Object.prototype));
  const unread = [...given.keys()].filter((key) => !asked.has(key) && !given.get(key)!.isOwnChannel);
  const anything = (): Value => ev.ofType(action.syntax, () => undefined);
  const values = new Map([...given].map(([key, { constant }]) => [key, constant ?? anything()]));
  const payloadWith = (standIn: (key: string) => Value | undefined): Value => {
    const entries = all.flatMap((key) => {
      const value = missing.includes(key) ? standIn(key) : (values.get(key) ?? anything());
      return value ? [[key, value] as const] : [];
    });
    return objectOf(ev, action.syntax, Object.fromEntries(entries));
  };
  const finishesWithout = (key: string): boolean => {
    const payload = (): Value => payloadWith((other) => (other === key ? undefined : anything()));
    return run(ev, action, [], payload, () => ev.now.guard !== NEVER) ?? true;
  };

  // Each missing key stands in as a channel, so that the evaluator notes where it is used.
  const marked = (): Value => payloadWith((key) => fieldValue(ev, key, action.syntax, () => undefined));
  const uses = run(ev, action, missing, marked, () => {
    // What is sent is taken to be set, so a key that is read only in the place of one that is sent is not missed.
    const usual = whereSet(ev, [...values.values()]);
    // Nor is one that is read only if another is there, which is not sent either.
    const alone = (key: string): Guard =>
      missing
        .filter((other) => other !== key && asked.has(other))
        .reduce(
          (paths, other) =>
            ev.guards.without(
              paths,
              truthy(
                ev,
                fieldValue(ev, other, action.syntax, () => undefined),
              ),
            ),
          usual,
        );
    return ev.now.guard === NEVER
      ? []
      : missing.flatMap(
          (key) => useOf(ev, key, action, nearest(key, unread) === undefined ? alone(key) : ALWAYS) ?? [],
        );
  });
  return (uses ?? []).flatMap(({ key, first, unguarded, isSure, isWanted }) => {
    const meant = nearest(key, unread);
    const throws = !finishesWithout(key);
    const isOptional = unguarded && !needsValue(unguarded) && mayBeLeftOut(ev, unguarded, fields.get(key));
    const isFault = unguarded && !isOptional && (isSure || meant !== undefined || !mayGet(key));
    // That another way in gives a key does not excuse a payload that misspells it.
    const isMisspelt = meant !== undefined && (!mayGet(key) || !fields.has(meant));
    const isMissed = isMisspelt || (isWanted && !mayGet(key));
    // A key that is read only from a copy of the payload may have got a default there.
    if (!throws && !(asked.has(key) && (isFault || isMissed))) return [];
    const read = spanOf(unguarded ?? first);
    return {
      node: sent.node,
      key,
      span: sent.span,
      read,
      throws,
      meant,
      isChannel: fields.has(key),
      isPassedOn: unguarded !== undefined && !needsValue(unguarded),
    };
  });
}

/** The keys that a node can return for a payload, whose values are taken to be set. Nothing if that is not known. */
export function keysWrittenFor(ev: Evaluator, action: Argument, { keys }: Sent): Set<string> | undefined {
  if (!keys) return undefined;
  const values = [...keys].map(
    ([key, { constant }]) => [key, constant ?? ev.ofType(action.syntax, () => undefined)] as const,
  );
  const keysIn = (result: Value, paths: Guard): (string | undefined)[] =>
    ev.options(result, paths).flatMap(([guard, single]) => {
      if (single.kind === "goto") return keysIn(single.update, guard);
      if (single.kind === "constant") return [];
      if (single.kind !== "object" || single.unstable || ev.guards.and(guard, single.open) !== NEVER)
        return [undefined];
      return [...single.properties].flatMap(([key, { value }]) =>
        ev.singles(value, guard).some(({ kind }) => kind !== "absent") ? key : [],
      );
    });
  // A channel or an index may well be empty or 0, where an item of a list hardly is.
  const items = values.flatMap(([key, value]) =>
    keys.get(key)!.isShared || /^(i|idx)$|index$/i.test(key) ? [] : value,
  );
  const payload = (): Value => objectOf(ev, action.syntax, Object.fromEntries(values));
  const found = run(ev, action, [], payload, (result) => {
    const paths = ev.guards.and(ev.now.guard, whereSet(ev, items));
    return paths === NEVER ? undefined : keysIn(result, paths);
  });
  return found?.every((key) => key !== undefined) ? new Set(found) : undefined;
}

function whereSet(ev: Evaluator, values: readonly Value[]): Guard {
  return values
    .filter(({ kind }) => kind === "unknown")
    .map((value) => ev.guards.without(truthy(ev, value), nullish(ev, value)))
    .reduce((all, guard) => ev.guards.and(all, guard), ALWAYS);
}

interface KeyUse {
  key: string;
  first: ts.Node;
  /** Where it is used, if the code never asks whether it is there. */
  unguarded: ts.Node | undefined;
  /** It is used on every path, or after an error, which any task can meet. */
  isSure: boolean;
  /** The code gives up without it. */
  isWanted: boolean;
}

function useOf(ev: Evaluator, key: string, { syntax }: Argument, usual: Guard): KeyUse | undefined {
  const { guards, now } = ev;
  const reads = now.reads
    .filter(({ field, node }) => field === key && node !== syntax && (isAccess(node) || ts.isIdentifier(node)))
    .filter(({ guard }) => guards.and(guard, usual) !== NEVER);
  if (reads.length === 0) return undefined;
  const value = fieldValue(ev, key, syntax, () => undefined);
  const unset = guards.without(isUndefined(ev, value), truthy(ev, value));
  const asks = new RegExp(String.raw`(has\w*[(.][^()]*\(?|(?=\S+\s+in\b))["']${key.replace(/\W/g, ".")}["']`);
  const isAsked = reads.some(
    ({ node, guard }) => isTested(node) || guards.and(guard, unset) === NEVER || asks.test(node.getSourceFile().text),
  );
  const used = reads.filter(({ node }) => !isAsked && (needsValue(node) || isPassedOn(node)) && !isLogged(node));
  const paths = used.reduce<Guard>((all, { guard }) => guards.or(all, guard), NEVER);
  const unguarded = (used.find(({ node }) => needsValue(node)) ?? used[0])?.node;
  const isSure =
    guards.without(now.guard, paths) === NEVER || used.some(({ node }) => ts.findAncestor(node, ts.isCatchClause));
  return { key, first: reads[0]!.node, unguarded, isSure, isWanted: reads.some(({ node }) => isRequired(node)) };
}

function mayBeLeftOut({ checker }: Evaluator, use: ts.Node, channel: Field | undefined): boolean {
  const type = checker.getTypeAtLocation(use);
  return isVague(type) ? channel?.allowsUndefined === true : includesUndefined(checker, type);
}

/** Nothing if the payload may be filled in: it is handed to code that cannot be followed, and the result is dropped. */
function keysReadBy(ev: Evaluator, action: Argument): Set<string> | undefined {
  const keys = new Set<string>();
  const calls: ts.Node[] = [];
  const payload = (): Single => ({ ...withMembers((key) => void keys.add(key)), onHandOver: (at) => calls.push(at) });
  run(ev, action, [], payload, () => undefined);
  const isDropped = ({ parent }: ts.Node): boolean =>
    ts.isExpressionStatement(ts.isAwaitExpression(parent) ? parent.parent : parent);
  return calls.some((call) => isDropped(call) && !isLogged(call)) ? undefined : keys;
}

/** Follows a node on a payload, apart from all else, and then calls `look`. Gives nothing if it is too much to follow. */
function run<T>(
  ev: Evaluator,
  { value, syntax }: Argument,
  channels: readonly string[],
  payload: () => Value,
  look: (result: Value) => T,
): T | undefined {
  const fields = new Map(channels.map((name) => [name, plainField(name, spanOf(syntax))]));
  try {
    return ev.activate(fields, (now) => {
      now.root = syntax;
      return look(awaited(ev, callValue(ev, value, [one(payload()), one(ev.ofType(syntax, () => undefined))], syntax)));
    });
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return undefined;
    throw error;
  }
}

function plainField(name: string, span: Span): Field {
  const unknown = {
    initial: undefined,
    literals: undefined,
    holds: undefined,
    write: undefined,
    unsaveable: undefined,
  };
  const flags = { hasInitial: false, allowsUndefined: true, numeric: false };
  return { name, span, kind: "value", combine: "replace", mutations: [], ...flags, ...unknown };
}
