// The model calls of a graph's `inputSchema`. They come before its first step, as those of its start do.
import { inTurn, type EffectCount, type Unmetered } from "../../graph/effects.js";
import type { Edge } from "../../graph/graph.js";
import { spanOf } from "../../typescript/index.js";
import { callsOfSchema, type Evaluator } from "../evaluate/index.js";
import type { Part } from "./reader.js";

const ANY_NUMBER: EffectCount = { kind: "model", most: Infinity, when: true, branch: 0 };

export function withSchemaCalls(ev: Evaluator, start: Edge, schema: Part): Edge {
  const { most, uncounted } = callsOfSchema(ev, schema.value, "input-schema", schema.key);
  if (most === 0) return start;
  const span = spanOf(schema.key);
  // The input is checked before the graph's meter opens, and that of a subgraph outside any node's function.
  const unmetered: Unmetered[] = [{ cause: "input-schema", span }];
  const { body, choices } = start;
  return {
    ...start,
    body: {
      ...body,
      effects: [{ kind: "model", span, text: "inputSchema", uncounted, unmetered }, ...body.effects],
      counts: inTurn([ANY_NUMBER], body.counts),
    },
    choices: choices.map((choice) => ({ ...choice, effects: inTurn([ANY_NUMBER], choice.effects ?? body.counts) })),
  };
}
