// A write goes through its channel's reducer, so `[]` clears nothing that a reducer gathers, and a part trims nothing.
import { groupBy, uniqueBy } from "../../graph/collections.js";
import { writesIn, type LangGraphField, type LangGraphNode } from "../read/model.js";
import type { Written } from "../read/written.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";
import { isFilledBefore } from "./subgraph-echoes.js";

const CLEARS = /clear|reset|wipe/i;

/** `startsFilled` says that a run can begin with what an earlier one on its thread, or a parent graph, has gathered. */
export function checkClears(
  { graph, flow }: LangGraphAnalysis,
  startsFilled: (field: string) => boolean,
): LangGraphFinding[] {
  const isGathered = (field: string): boolean =>
    graph.nodes.flatMap(writesIn).some((write) => write.field === field && !write.empty);
  const found = graph.nodes.flatMap((node, index) =>
    [...groupBy(node.written ?? [], ({ field }) => field)].flatMap(([name, all]) => {
      const field = graph.fields.find((one) => one.name === name);
      if (!field?.habits || node.body.mutations.some((one) => one.field === name)) return [];
      const trim = all.find((write) => trimsNothing(node, field, write));
      if (trim) return finding("no-op-write", trim.span, { node: node.name, field: name, trims: true });

      // An empty update is a common way to say nothing. It is meant to clear only where there is something to clear.
      const empty = all.filter(
        ({ is, overwrites, form }) => is === "empty" && !overwrites && field.habits!.ignoresEmpty(form!),
      );
      const said = empty.find(({ isSaidToClear }) => isSaidToClear || CLEARS.test(node.name));
      const isAll = empty.length > 0 && all.every((write) => empty.includes(write) || write.is === "kept");
      const write = said ?? (isAll && name !== "messages" ? empty[0] : undefined);
      const isFilled = (): boolean =>
        isFilledBefore(flow, index, name) ||
        node.uses!.includes(name) ||
        (said !== undefined && (name === "messages" || (startsFilled(name) && isGathered(name))));
      return write && isFilled()
        ? finding("no-op-write", write.span, { node: node.name, field: name, trims: false })
        : [];
    }),
  );
  return uniqueBy(found, ({ file, line, column }) => `${file}:${line}:${column}`);
}

/** To a reducer that only appends, the same write is an echo. */
function trimsNothing(node: LangGraphNode, { name, habits }: LangGraphField, { is, overwrites }: Written): boolean {
  const echoes = writesIn(node).some(({ field, echo }) => field === name && echo);
  return is === "subset" && !overwrites && !echoes && habits!.gathers();
}
