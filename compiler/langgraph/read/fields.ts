// A channel as a field. A reducer is recognised by what the evaluator makes of it on a few samples, however it is written.
import type { Field, Scalar } from "../../graph/graph.js";
import { includesUndefined, isVague, literalsOf, spanOf, typeText, type ts } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { exactItems, one } from "../../read/evaluate/lists.js";
import { define, fieldValue } from "../../read/evaluate/members.js";
import { constant, type Value } from "../../read/evaluate/values.js";
import { attempt, only } from "./arguments.js";
import type { Channel, Given } from "./model.js";

type Sample = Scalar | Sample[] | { [key: string]: Sample };

/** Each row is a current value, a write, and the result. */
const SAMPLES: [Field["combine"], [Sample, Sample, Sample][]][] = [
  [
    "replace",
    [
      [5, 3, 3],
      [3, 5, 5],
      [5, 0, 0],
      ["a", "b", "b"],
    ],
  ],
  [
    "add",
    [
      [5, 3, 8],
      [5, 5, 10],
      [5, 0, 5],
      [500, -1, 499],
    ],
  ],
  [
    "concat",
    [
      [["a"], ["a", "b"], ["a", "a", "b"]],
      [["a"], [], ["a"]],
      [
        ["a", "b"],
        ["a", "b", "c"],
        ["a", "b", "a", "b", "c"],
      ],
    ],
  ],
  [
    "merge",
    [
      [{ a: 1, b: 1 }, { b: 2 }, { a: 1, b: 2 }],
      [{ a: 1 }, {}, { a: 1 }],
    ],
  ],
];

export function readChannel(ev: Evaluator, channel: Channel): Field {
  const { checker } = ev;
  const { name, reducer, syntax, zod } = channel;
  const declared = channel.type?.();
  const type = declared && !isVague(declared) ? declared : undefined;
  const own = typeof reducer === "object" ? reducer : undefined;
  const combine = !reducer ? "replace" : reducer === "messages" ? "concat" : own ? combineOf(ev, own) : "other";
  const initial = channel.initial && attempt(ev, () => sampleOf(ev, made(ev, channel.initial!), syntax));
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
  };
}

/** Whether code with no types counts a field up or down, or holds it to a ceiling. */
function isCounted({ sources }: Evaluator, name: string): boolean {
  const use = new RegExp(String.raw`\b${name.replace(/\W/g, ".")}( *(\?\?|\|\|) *0\))? *([-+] *\d|[<>]=? )`);
  return sources.files.some(({ text }) => use.test(text));
}

function made(ev: Evaluator, { value, syntax }: Given): Value {
  return value.kind === "function" ? callValue(ev, value, [], syntax) : value;
}

function combineOf(ev: Evaluator, { value, syntax }: Given): Field["combine"] {
  const gives = ([current, write, result]: Sample[]): boolean | undefined =>
    attempt(ev, () => {
      const args = [current, write].map((sample) => one(valueOf(ev, sample, syntax)));
      return JSON.stringify(sampleOf(ev, callValue(ev, value, args, syntax), syntax)?.is) === JSON.stringify(result);
    });
  return SAMPLES.find(([, rows]) => rows.every(gives))?.[0] ?? "other";
}

function mutationsOf(ev: Evaluator, field: string, { value, syntax }: Given): Field["mutations"] {
  const found = attempt(ev, () => {
    callValue(
      ev,
      value,
      [one(fieldValue(ev, field, syntax, () => undefined)), one(ev.ofType(syntax, () => undefined))],
      syntax,
    );
    // Setting a key twice does no harm, and adding an item twice does.
    return ev.now.mutations.filter(({ node }) => /\.(push|unshift)$/.test(node.getText()));
  });
  return (found ?? []).map(({ node }) => ({ field, span: spanOf(node) }));
}

function valueOf(ev: Evaluator, sample: Sample, node: ts.Node): Value {
  if (typeof sample !== "object" || sample === null) return constant(sample);
  if (Array.isArray(sample))
    return ev.list(
      node,
      sample.map((item) => one(valueOf(ev, item, node))),
    );
  const object = ev.object(node);
  for (const [key, held] of Object.entries(sample))
    define(ev, object, constant(key), { value: valueOf(ev, held, node), node, type: () => undefined });
  return object;
}

/** A value as plain data, if all of it is known. */
function sampleOf(ev: Evaluator, value: Value, site: ts.Node): { is: Sample } | undefined {
  const single = only(ev, value);
  if (single?.kind === "constant") return { is: single.value };
  const isObject = single?.kind === "object" && single.open === NEVER;
  const parts = isObject
    ? [...single.properties.values()].map((held) => held.value)
    : single?.kind === "list"
      ? exactItems(ev, single, site)
      : undefined;
  const samples = parts?.map((part) => sampleOf(ev, part, site));
  if (!samples?.every((sample) => sample !== undefined)) return undefined;
  const all = samples.map((sample) => sample.is);
  return { is: isObject ? Object.fromEntries([...single.properties.keys()].map((key, at) => [key, all[at]])) : all };
}
