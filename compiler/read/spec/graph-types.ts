// The types of what a thread saves. They are worked out only when asked for, so they are kept beside the `Graph`.
import type { GraphTypes, SavedType } from "../../graph/changes.js";
import { memo, uniqueBy } from "../../graph/collections.js";
import { effectsOf } from "../../graph/effects.js";
import { emptyBody, type Body, type Graph, type Span } from "../../graph/graph.js";
import { spanOf, ts, valueTypeOf, type Sources, type Type } from "../../typescript/index.js";
import { followConversion } from "./conversion.js";
import type { GraphEnv } from "./graph.js";
import { takenBySchema } from "./input-schema.js";
import { pauseTypesOf } from "./pause-types.js";
import type { Part } from "./reader.js";

/** By a graph's list of fields, which its copies share. */
const kept = new WeakMap<Graph["fields"], GraphTypes>();

/** For any graph that was read from a spec. */
export function typesOf({ fields }: Graph): GraphTypes {
  return kept.get(fields)!;
}

export function keepTypes(env: GraphEnv, graph: Graph, state: Part | undefined): GraphTypes {
  const { ev } = env.reader;
  const { checker, sources } = ev;
  const saved = memo((type: Type): SavedType => ({
    text: checker.typeToString(type),
    values: valueTypeOf(sources, type),
  }));
  const known = (type: Type | undefined): SavedType | undefined => type && saved(type);
  const bodyOf = (node: string): Body => graph.nodes.find(({ name }) => name === node)?.body ?? emptyBody();
  const resultOf = (call: ts.Node | undefined): SavedType =>
    known(call && checker.getAwaitedType(checker.getTypeAtLocation(call))) ?? { text: "any", values: "any" };

  kept.set(graph.fields, {
    holds: (field) => known(env.typed.get(field)?.holds),
    write: (field) => known(env.typed.get(field)?.write),
    payload: (node) => known(env.taken.get(node)),
    sent: (node) => env.payloads.filter((one) => one.node === node).map(({ type }) => saved(type)),
    answers: (node) =>
      effectsOf(bodyOf(node), "pause").map(({ span }) => {
        const call = callAt(sources, span, "interrupt");
        return { ...resultOf(call), span, hasSchema: (call?.arguments.length ?? 0) > 1 };
      }),
    pauses: (node) => pauseTypesOf(bodyOf(node)),
    bySchema: (field) => env.inputSchema && takenBySchema(sources, env.inputSchema, field),
    results: (node) =>
      uniqueBy(bodyOf(node).onces ?? [], ({ key, span }) => JSON.stringify([key, span])).map(({ key, span }) => ({
        ...resultOf(callAt(sources, span, "once")),
        key,
        span,
      })),
    conversion: (fields, from) => state && followConversion(ev, state, fields, from),
  });
  return typesOf(graph);
}

/** Nothing where a library makes the call, or it goes by another name. */
function callAt({ files }: Sources, span: Span, name: string): ts.CallExpression | undefined {
  const file = files.find((one) => spanOf(one).file === span.file);
  const [start, end] = [
    file?.getPositionOfLineAndCharacter(span.line - 1, span.column - 1) ?? 0,
    file?.getPositionOfLineAndCharacter(span.endLine - 1, span.endColumn - 1) ?? 0,
  ];
  const find = (node: ts.Node): ts.CallExpression | undefined => {
    if (node.pos > start || node.end < end) return undefined;
    return ts.isCallExpression(node) && node.getStart() === start && node.end === end ? node : node.forEachChild(find);
  };
  const call = file && find(file);
  return call?.expression.getText().split(".").at(-1)!.trim() === name ? call : undefined;
}
