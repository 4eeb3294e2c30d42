// A channel as a field. A reducer is recognised by what the evaluator makes of it on a few samples, however it is written.
import { groupBy } from "../../graph/collections.js";
import type { Field } from "../../graph/graph.js";
import { includesUndefined, isVague, literalsOf, spanOf, typeText } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { one } from "../../read/evaluate/lists.js";
import { fieldValue } from "../../read/evaluate/members.js";
import type { Value } from "../../read/evaluate/values.js";
import { tryFollowing } from "./arguments.js";
import type { Channel, Argument, LangGraphField } from "./model.js";
import { habitsOf, OF_MESSAGES } from "./reducers.js";
import { sampleOf, valueOf, type Sample } from "./samples.js";

/** A reducer is of a kind if it gives the result of each of that kind's rows. */
const SAMPLES: { combine: Field["combine"]; current: Sample; write: Sample; result: Sample }[] = [
  { combine: "replace", current: 5, write: 3, result: 3 },
  { combine: "replace", current: 3, write: 5, result: 5 },
  { combine: "replace", current: 5, write: 0, result: 0 },
  { combine: "replace", current: "a", write: "b", result: "b" },
  { combine: "add", current: 5, write: 3, result: 8 },
  { combine: "add", current: 5, write: 5, result: 10 },
  { combine: "add", current: 5, write: 0, result: 5 },
  { combine: "add", current: 500, write: -1, result: 499 },
  { combine: "concat", current: ["a"], write: ["a", "b"], result: ["a", "a", "b"] },
  { combine: "concat", current: ["a"], write: [], result: ["a"] },
  { combine: "concat", current: ["a", "b"], write: ["a", "b", "c"], result: ["a", "b", "a", "b", "c"] },
  { combine: "merge", current: { a: 1, b: 1 }, write: { b: 2 }, result: { a: 1, b: 2 } },
  { combine: "merge", current: { a: 1 }, write: {}, result: { a: 1 } },
];

export function readChannel(ev: Evaluator, channel: Channel): LangGraphField {
  const { checker } = ev;
  const { name, reducer, syntax, zod } = channel;
  const declared = channel.type?.();
  const type = declared && !isVague(declared) ? declared : undefined;
  const own = typeof reducer === "object" ? reducer : undefined;
  const combine = !reducer ? "replace" : reducer === "messages" ? "concat" : own ? combineOf(ev, own) : "other";
  const initial = channel.initial && tryFollowing(ev, () => sampleOf(ev, made(ev, channel.initial!), syntax));
  const numeric = type
    ? checker.isTypeAssignableTo(type.getNonNullableType(), checker.getNumberType())
    : zod
      ? zod === "number" || zod === "int"
      : typeof initial?.is === "number" || (combine === "replace" && isCounted(ev, name));
  const start = !channel.initial ? { is: combine === "concat" ? [] : combine === "add" ? 0 : undefined } : initial;
  const value = Array.isArray(start?.is) && combine === "concat" ? start.is.length : start?.is;
  return {
    name,
    span: spanOf(syntax),
    kind: reducer ? "reducer" : "value",
    combine,
    hasInitial: channel.initial !== undefined || reducer === "messages" || reducer === "unread",
    initial: start && (typeof value !== "object" || value === null) ? { value } : undefined,
    allowsUndefined: channel.optional === true || (type !== undefined && includesUndefined(checker, type)),
    numeric: numeric || (combine === "add" && !type && !zod && initial === undefined),
    literals: literalsOf(checker, type),
    holds: typeText(ev.sources, type),
    write: undefined,
    unsaveable: undefined,
    mutations: own ? mutationsOf(ev, name, own) : [],
    habits: own ? habitsOf(ev, own, combine) : reducer === "messages" ? OF_MESSAGES : undefined,
  };
}

/** Whether code with no types counts a field up or down, or holds it to a ceiling. */
function isCounted({ sources }: Evaluator, name: string): boolean {
  const use = new RegExp(String.raw`\b${name.replace(/\W/g, ".")}( *(\?\?|\|\|) *0\))? *([-+] *\d|[<>]=? )`);
  return sources.files.some(({ text }) => use.test(text));
}

function made(ev: Evaluator, { value, syntax }: Argument): Value {
  return value.kind === "function" ? callValue(ev, value, [], syntax) : value;
}

function combineOf(ev: Evaluator, { value, syntax }: Argument): Field["combine"] {
  const gives = ({ current, write, result }: (typeof SAMPLES)[number]): boolean | undefined =>
    tryFollowing(ev, () => {
      const args = [current, write].map((sample) => one(valueOf(ev, sample, syntax)));
      return JSON.stringify(sampleOf(ev, callValue(ev, value, args, syntax), syntax)?.is) === JSON.stringify(result);
    });
  return [...groupBy(SAMPLES, ({ combine }) => combine)].find(([, rows]) => rows.every(gives))?.[0] ?? "other";
}

function mutationsOf(ev: Evaluator, field: string, { value, syntax }: Argument): Field["mutations"] {
  const found = tryFollowing(ev, () => {
    const [current, write] = [fieldValue(ev, field, syntax, () => undefined), ev.ofType(syntax, () => undefined)];
    callValue(ev, value, [one(current), one(write)], syntax);
    // Setting a key twice does no harm, and adding an item twice does, unless the reducer first looks whether it is there.
    if (value.kind === "function" && /\.(includes|some|find|findIndex|indexOf|has)\(/.test(value.node.getText()))
      return [];
    return ev.now.mutations.filter(({ node }) => /\.(push|unshift)$/.test(node.getText()));
  });
  return (found ?? []).map(({ node }) => ({ field, span: spanOf(node) }));
}
