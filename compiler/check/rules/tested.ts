// A node may test a number and then write it. A rule takes the write to give what the tests have left possible.
import type { Graph, Transfer, Write } from "../../graph/graph.js";

/** Where the number may be NaN its tests say nothing, unless `ignoresNaN`. */
export function withTestedWrites(graph: Graph, ignoresNaN: boolean): Graph {
  const narrowed = (variable: string, transfers: readonly Transfer[]): Transfer[] =>
    transfers.flatMap((one) => (one.tested?.orNaN && !ignoresNaN ? one : withinTests(variable, one)));
  const rewritten = (write: Write): Write => ({
    ...write,
    transfers: narrowed(write.field, write.transfers),
    parts: write.parts?.map((part) => ({ ...part, transfers: narrowed(part.variable, part.transfers) })),
  });
  const nodes = graph.nodes.map((node) => ({
    ...node,
    outcomes: node.outcomes.map((outcome) => ({ ...outcome, writes: outcome.writes.map(rewritten) })),
  }));
  return { ...graph, nodes };
}

/** It keeps all else that the transfer says, so that a test never makes a proof fail. */
function withinTests(variable: string, transfer: Transfer): Transfer[] {
  const { tested } = transfer;
  if (!tested) return [transfer];
  const { low, high } = tested;
  const between = (min: number, max: number, from = transfer.from): Transfer[] =>
    min <= max ? [{ kind: "move", scale: 0, min, max, ...(from && { from }) }] : [];
  if (transfer.kind === "set") return Number.isNaN(transfer.value) ? [] : [transfer];
  if (transfer.kind === "move") {
    const { scale, min, max } = transfer;
    if (scale === 0) return between(Math.max(low, min), Math.min(high, max));
    return scale === 1 ? between(low, high, { variable, min, max }) : [transfer];
  }
  if (transfer.among) return [{ ...transfer, among: transfer.among.filter((one) => +one! >= low && +one! <= high) }];
  if (transfer.is !== "truthy") return between(low, high);
  return [...between(low, Math.min(high, -Number.MIN_VALUE)), ...between(Math.max(low, Number.MIN_VALUE), high)];
}

/** Whether some node writes a number that has only failed its tests. */
export function mayWriteNaN({ nodes }: Graph): boolean {
  const isOpen = ({ transfers }: { transfers: Transfer[] }): boolean => transfers.some(({ tested }) => tested?.orNaN);
  return nodes.some(
    ({ outcomes, child }) =>
      outcomes.some(({ writes }) => writes.some((write) => isOpen(write) || write.parts?.some(isOpen))) ||
      (child !== undefined && mayWriteNaN(child)),
  );
}
