// What each `Send` hands its target, and what the target makes of that.
import { nearest } from "../../diagnostics/words.js";
import { uniqueBy } from "../../graph/collections.js";
import { END, type Graph, type Route, type Span } from "../../graph/graph.js";
import { routesOf } from "../../graph/queries.js";
import { spanOf, ts } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER, type Guard } from "../../read/evaluate/guards.js";
import type { Constant, Single } from "../../read/evaluate/values.js";
import type { Reading } from "./follow.js";
import { callsOf, writesIn, type Builder, type NodeCall } from "./model.js";
import { keysWrittenFor, lacksOf, type Lack } from "./payloads.js";
import { isWritten } from "./updates.js";

export interface Sent {
  node: string;
  /** That of the payload. */
  span: Span;
  /** All that the payload may have. Absent unless that is known. */
  keys: ReadonlyMap<string, SentKey> | undefined;
  /** The same for two readings of one `Send` with the same constants. */
  identity: string;
  /** The keys of what its target can return for this payload. Absent unless that is known. */
  writes?: ReadonlySet<string> | undefined;
}

interface SentKey {
  constant: Constant | undefined;
  /** It is a channel or a constant, so each task that this `Send` starts gets the same. */
  isShared: boolean;
  /** It is the channel of its name, as `...state` hands on. */
  isOwnChannel: boolean;
}

export function sentBy(
  { library, state }: Reading,
  node: string,
  send: Single & { kind: "send" },
  within: Guard,
): Sent {
  const { ev } = library;
  const span = spanOf((ts.isNewExpression(send.node) && send.node.arguments?.[1]) || send.node);
  // Which of several payloads goes to which target may hang on a test that is not followed, so they count as one.
  const entries = ev.options(send.payload, within).map(([guard, payload]) => entriesOf(ev, payload, guard));
  const keys = entries.every((one) => one !== undefined) ? entries.flat() : undefined;
  const mayHoldMore = state.open && keys?.some(([, { isOwnChannel }]) => isOwnChannel);
  if (!keys || mayHoldMore) return { node, span, keys: undefined, identity: JSON.stringify(span) };
  const loosened = keys.map(([name, key]) => [name, { ...key, constant: undefined }] as const);
  const known = new Map(entries.length > 1 ? loosened : keys);
  const identity = JSON.stringify([span, [...known].map(([name, { constant }]) => [name, constant?.value])]);
  return { node, span, keys: known, identity };
}

function entriesOf(ev: Evaluator, payload: Single, within: Guard): [string, SentKey][] | undefined {
  if (payload.kind === "state")
    return [...ev.now.fields.keys()].map((name) => [name, { constant: undefined, isShared: true, isOwnChannel: true }]);
  if (payload.kind !== "object" || payload.unstable || ev.guards.and(within, payload.open) !== NEVER) return undefined;
  const entries: [string, SentKey][] = [];
  for (const [name, property] of payload.properties) {
    const values = ev.singles(property.value, within);
    if (values.every(({ kind }) => kind === "absent")) continue;
    const [only] = values.length === 1 ? values : [];
    const channel = only?.kind === "unknown" ? only.field : undefined;
    // The keys of a spread value are known by its type, and it may have more.
    if (channel !== name && !isWritten(property)) return undefined;
    const constant = only?.kind === "constant" ? only : undefined;
    entries.push([name, { constant, isShared: (channel ?? constant) !== undefined, isOwnChannel: channel === name }]);
  }
  return entries;
}

/** Follows the target of each `Send` on its payload, and notes in the `Send` what it then writes. */
export function lacksIn(reading: Reading, builder: Builder, graph: Graph, sends: readonly Sent[]): Lack[] {
  const { ev } = reading.library;
  const targets = routesOf(graph).flatMap((route) => route.targets);
  const lacks = callsOf(builder, "node").flatMap((call) => {
    const name = call.name.text;
    const own = uniqueBy(
      sends.filter(({ node }) => node === name),
      ({ identity }) => identity,
    );
    const child = graph.nodes.find((node) => node.name === name)?.child;
    if (child) return own.flatMap((sent) => lacksOfSubgraph(ev, call, child, sent, own));
    const getsState = targets.some(({ node, send }) => node === name && !send);
    const mayGet = (key: string): boolean =>
      (getsState && reading.fields.has(key)) || own.some(({ keys }) => keys?.has(key) ?? true);
    const receiver = { action: call.action, fields: reading.fields, has: () => false, mayGet };
    if (call.subgraph || call.toolNode) return [];
    const writes = new Map(own.map((sent) => [sent.identity, keysWrittenFor(ev, call.action, sent)]));
    for (const sent of sends.filter(({ node }) => node === name)) sent.writes = writes.get(sent.identity);
    return own.flatMap((sent) => lacksOf(ev, receiver, sent));
  });
  return uniqueBy(lacks, ({ node, key, span }) => JSON.stringify([node, key, span]));
}

/** A payload is a subgraph's input: a key that is no channel is dropped, and a channel that it leaves out has its default. */
function lacksOfSubgraph(ev: Evaluator, call: NodeCall, child: Graph, sent: Sent, all: readonly Sent[]): Lack[] {
  const { keys } = sent;
  if (!keys || call.subgraph!.state.open) return [];
  const fields = new Map(child.fields.map((field) => [field.name, field]));
  const dropped = [...keys.keys()].filter((key) => !fields.has(key) && !keys.get(key)!.isOwnChannel);
  const mayGet = (key: string): boolean => all.some((other) => other.keys?.has(key) ?? true);
  const ways = routesOf(child).flatMap(({ targets }) => targets);
  const starts = child.start.choices.map(({ route }) => route);
  const count = (routes: readonly Route[], name: string): number =>
    routes.flatMap(({ targets }) => targets).filter(({ node }) => node === name).length;
  return callsOf(call.subgraph!, "node").flatMap(({ name: { text }, action, subgraph, toolNode }) => {
    if (subgraph || toolNode || text === END || ways.some(({ node, send }) => node === text && send)) return [];
    const isFirst = starts.every((route) => count([route], text) > 0);
    const isAfterStart = count(starts, text) === ways.filter(({ node }) => node === text).length;
    const earlier = isAfterStart ? [] : child.nodes.filter(({ name }) => name !== text).flatMap(writesIn);
    const has = (key: string): boolean =>
      !fields.has(key) ||
      (fields.get(key)!.hasInitial && nearest(key, dropped) === undefined) ||
      earlier.some(({ field }) => field === key);
    // Only the first node is sure to run, and a channel with a default is no more than empty.
    return lacksOf(ev, { action, fields, has, mayGet }, sent)
      .filter(({ key }) => isFirst || !mayGet(key))
      .map((lack) => ({
        ...lack,
        throws: lack.throws && isFirst && !fields.get(lack.key)!.hasInitial,
        meant: nearest(lack.key, dropped),
        isChannel: false,
      }));
  });
}
