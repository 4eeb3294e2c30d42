// The tasks of a fan-out write in one step, so a reducer that keeps the last write keeps one task's result.
import { groupBy, uniqueBy } from "../../graph/collections.js";
import { indexOf, type Move } from "../../check/model/places.js";
import { writesIn, type LangGraph, type LangGraphField, type LangGraphNode } from "../read/model.js";
import type { Form, Written } from "../read/written.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

/** The words of a name which say that any one task's value will do. */
const LATEST = /\b(last|latest|current|active|recent)\b/;
const PROGRESS =
  /\b(status|stage|phase|step|progress|errors?|err|failed|retries|attempts|updated|timestamp|time|at|sender|next|done)\b/;
const FORMS: Form[] = ["list", "object", "scalar"];

export function checkLostResults({ graph, flow }: LangGraphAnalysis): LangGraphFinding[] {
  const found = flow.liveMoves().flatMap((move) => {
    const tasks = tasksOf(move, graph);
    const results = [...tasks.keys()].flatMap((node) => resultsOf(graph, node).map((write) => ({ node, write })));
    return [...groupBy(results, ({ write }) => write.field).values()].flatMap((rivals) => {
      const nodes = [...new Set(rivals.map(({ node }) => node))];
      const several = nodes.find((node) => tasks.get(node)! > 1);
      // Nodes that differ may each be meant for a case of its own, unless they make lists.
      if (!several && (nodes.length < 2 || !rivals.every(({ write }) => write.form === "list"))) return [];
      const { write } = rivals.find(({ node }) => node === (several ?? nodes[1]))!;
      const names = (several ? [several] : nodes).map(({ name }) => name);
      return { span: write.span, params: { field: write.field, nodes: names } };
    });
  });
  return uniqueBy(found, ({ params }) => params.field).map(({ span, params }) =>
    finding("write-conflict", span, params),
  );
}

/** The most tasks that one move sends to each node. */
function tasksOf({ to }: Move, { nodes }: LangGraph): Map<LangGraphNode, number> {
  const tasks = new Map<LangGraphNode, number>();
  for (const { place, count, most } of to.filter(({ send }) => send)) {
    const node = nodes[indexOf(place)]!;
    tasks.set(node, (tasks.get(node) ?? 0) + (count !== "many" ? 1 : typeof most === "number" ? most : Infinity));
  }
  return tasks;
}

/** The writes of a sent node that are its task's own result, and that another task's would replace. */
function resultsOf(graph: LangGraph, node: LangGraphNode): Written[] {
  const isUsedBy = (field: string, by: (name: string) => boolean): boolean =>
    graph.leaving!.some(({ from, edge }) => by(from) && edge.uses?.includes(field));
  const isUsedLater = (field: string): boolean =>
    graph.nodes.some((other) => other !== node && other.uses?.includes(field)) ||
    isUsedBy(field, (from) => from !== node.name) ||
    graph.output?.some(({ name }) => name === field) === true;
  const isShared = ({ handedOn }: Written): boolean =>
    handedOn !== undefined &&
    graph.sends!.every(({ node: to, keys }) => to !== node.name || (keys?.get(handedOn)?.isShared ?? true));

  return [...groupBy(writtenBy(node), ({ field }) => field)].flatMap(([name, all]) => {
    const field = graph.fields.find((one) => one.name === name);
    const words = name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replaceAll("_", " ")
      .toLowerCase();
    if (!field?.habits || LATEST.test(words)) return [];
    const writes = all.filter((write) => !write.overwrites && !write.is && !isShared(write) && replaces(field, write));
    const lists = writes.filter(({ form }) => form === "list");
    if (lists.length > 0) return lists;
    // A router sees what its own task wrote, and a subgraph hands back its working values too.
    const isPrivate = (node.child !== undefined || isUsedBy(name, (from) => from === node.name)) && !isUsedLater(name);
    const values = new Set(writes.flatMap(({ constants }) => constants?.map(({ value }) => value ?? null) ?? []));
    const varies = writes.some(({ constants }) => !constants) || values.size - Number(values.has(null)) > 1;
    return varies && !isPrivate && !PROGRESS.test(words) ? writes : [];
  });
}

/** Those of a subgraph are what its own nodes write to the channels that it hands back. */
function writtenBy(node: LangGraphNode): Written[] {
  const inner = (node.child as LangGraph | undefined)?.nodes.flatMap(writtenBy);
  if (!inner) return node.written ?? [];
  return inner
    .filter(({ field }) => writesIn(node).some((write) => write.field === field))
    .map((write) => ({ ...write, span: node.span, handedOn: undefined }));
}

function replaces({ habits }: LangGraphField, { form }: Written): boolean {
  return (form ? [form] : FORMS).every(habits!.keepsLast);
}
