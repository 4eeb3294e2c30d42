// Sums a subgraph up as the one node that it is in its parent.
import { groupBy } from "../graph/collections.js";
import { SURE_PAUSE } from "../graph/effects.js";
import type { Body, Transfer, Graph, Node, Write } from "../graph/graph.js";
import { canPause, isChangedBySchema, requiredInput, sharedFields } from "../graph/queries.js";
import { partsOfAny } from "../graph/variables.js";
import type { Analysis } from "./analysis.js";
import { indexOf, isFork } from "./model/places.js";
import { repeatedTransfers } from "./model/repeats.js";
import { alwaysPauses } from "./model/pauses.js";

export function summarise(parent: Graph, node: Node, { flow, dataFlow, termination }: Analysis): Node {
  const { graph } = flow;
  const { span } = node;
  const { goingIn, comingOut } = sharedFields(parent, graph);
  const goesIn = (field: string): boolean => goingIn.some(({ name }) => name === field);
  const startsAlike = (field: string): boolean => goesIn(field) && !isChangedBySchema(graph, field);
  const moves = flow.liveMoves();

  const byField = groupBy(
    moves.flatMap((move) => move.writes),
    ({ field }) => field,
  );
  const writes = comingOut.flatMap(({ name, kind }): Write[] => {
    const all = byField.get(name) ?? [];
    if (all.length === 0) return [];
    const sure = dataFlow.alwaysWrites(name);
    // What a child works out from its own copy of a field says nothing of the parent's, unless the two began alike.
    const isAlike =
      kind === "sum" || kind === "append"
        ? startsAlike(name) || !all.some(({ overwrites }) => overwrites)
        : startsAlike(name) && kind === "value";
    const writers = moves.filter((move) => move.writes.some((write) => write.field === name));
    const { from } = writers[0]!;
    // Visits are counted for one call, and a child that pauses is run by several.
    const isOnce =
      writers.every((move) => move.from === from) &&
      termination.visits[indexOf(from)]! <= 1 &&
      !(canPause(graph) && (flow.isOnCycle(from) || moves.some(isFork)));
    // What a transfer copies is the child's own, and may have changed since it was entered.
    const total = (transfers: Transfer[], isSure: boolean, isShared: boolean): Transfer[] => {
      const own = transfers.map(({ from: _, ...transfer }) => transfer);
      if (!isShared && own.some((transfer) => transfer.kind === "move" && transfer.scale !== 0))
        return [{ kind: "unknown" }];
      return isOnce ? own : repeated(own, isSure);
    };
    const parts = partsOfAny(all)?.map((part) => ({
      ...part,
      transfers: total(
        part.transfers,
        sure && part.sure,
        startsAlike(name) && (kind !== "merge" || !moves.some(isFork)),
      ),
    }));
    return [
      {
        field: name,
        span,
        sure,
        overwrites: all.some(({ overwrites }) => overwrites),
        transfers: total(
          all.flatMap(({ transfers }) => transfers),
          sure,
          isAlike,
        ),
        parts,
        echo: false,
        empty: false,
      },
    ];
  });

  const required = requiredInput(graph).map((field) => ({ field, span, when: true, sure: true }));
  const reads = [...required, ...dataFlow.earlyReads.map((read) => ({ ...read, when: true }))].filter(({ field }) =>
    goesIn(field),
  );
  const body: Body = {
    ...node.body,
    reads,
    effects: canPause(graph) ? [{ kind: "pause", span }] : [],
  };
  return {
    ...node,
    body,
    outcomes: [{ when: true, writes, goto: undefined, effects: alwaysPauses(flow) ? [SURE_PAUSE] : [], span }],
  };
}

/** Like `repeatedTransfers`, but a counter that is sure to be moved has moved at least once. */
function repeated(transfers: readonly Transfer[], sure: boolean): Transfer[] {
  return repeatedTransfers(transfers).map((total) => {
    if (!sure || total.kind !== "move" || total.scale !== 1) return total;
    const shifts = transfers.flatMap((transfer) => (transfer.kind === "move" ? transfer : []));
    const [min, max] = [Math.min(...shifts.map((shift) => shift.min)), Math.max(...shifts.map((shift) => shift.max))];
    return { ...total, min: min > 0 ? min : total.min, max: max < 0 ? max : total.max };
  });
}
