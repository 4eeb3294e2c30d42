// Plain data as the evaluator's values and back, to try a reducer on.
import type { Scalar } from "../../graph/graph.js";
import type { ts } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { exactItems, one } from "../../read/evaluate/lists.js";
import { define } from "../../read/evaluate/members.js";
import { constant, type Value } from "../../read/evaluate/values.js";
import { only } from "./arguments.js";

export type Sample = Scalar | Sample[] | { [key: string]: Sample };

export function valueOf(ev: Evaluator, sample: Sample, node: ts.Node): Value {
  if (typeof sample !== "object" || sample === null) return constant(sample);
  if (Array.isArray(sample)) {
    const items = sample.map((item) => one(valueOf(ev, item, node)));
    return ev.list(node, items);
  }
  const object = ev.object(node);
  for (const [key, held] of Object.entries(sample))
    define(ev, object, constant(key), { value: valueOf(ev, held, node), node, type: () => undefined });
  return object;
}

/** A value as plain data, if all of it is known. */
export function sampleOf(ev: Evaluator, value: Value, site: ts.Node): { is: Sample } | undefined {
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
