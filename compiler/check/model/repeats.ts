// What writes come to when they happen only in part, or any number of times.
import { groupBy } from "../../graph/collections.js";
import type { Transfer, Write } from "../../graph/graph.js";
import { partsOfAny } from "../../graph/variables.js";
import type { Arrival, Move } from "./places.js";

/** What a subgraph's write comes to when only some of its steps have run. A sure move may have got part of the way. */
export function cutShort(write: Write): Write {
  const partly = (transfer: Transfer): Transfer =>
    transfer.kind === "move" && transfer.scale === 1
      ? { ...transfer, min: Math.min(transfer.min, 0), max: Math.max(transfer.max, 0) }
      : transfer;
  const parts = write.parts?.map((part) => ({ ...part, sure: false, transfers: part.transfers.map(partly) }));
  return { ...write, sure: false, transfers: write.transfers.map(partly), parts };
}

/** The tasks of an `each` node may all finish differently, so together they make one move that may do it all. */
export function asOneMove(moves: readonly Move[]): Move {
  const arrivals = new Map(moves.flatMap(({ to }) => to).map((arrival) => [arrival.place, arrival]));
  const to = [...arrivals.values()].map((arrival): Arrival => {
    const isSure = moves.every((move) =>
      move.to.some((other) => other.place === arrival.place && other.count === "one"),
    );
    return { ...arrival, most: undefined, count: arrival.send ? "many" : isSure ? "one" : "maybe" };
  });
  const writes = [
    ...groupBy(
      moves.flatMap((move) => move.writes),
      (write) => write.field,
    ).values(),
  ].map((all): Write => ({
    ...all[0]!,
    sure: all.length === moves.length && all.every((write) => write.sure),
    overwrites: all.some((write) => write.overwrites),
    empty: all.every((write) => write.empty),
    guessed: all.every((write) => write.guessed),
    transfers: repeatedTransfers(all.flatMap((write) => write.transfers)),
    // The tasks write in the order sent, which is not known.
    parts: partsOfAny(all)?.map((part) => ({ ...part, sure: false, transfers: repeatedTransfers(part.transfers) })),
  }));
  return {
    ...moves[0]!,
    kind: "outcome",
    to,
    writes,
    when: true,
    emptyLength: undefined,
    pauses: false,
    effects: undefined,
    ends: moves.some((move) => move.ends),
    never: moves.every((move) => move.never),
  };
}

/** What some transfers come to when they happen any number of times, in any order. */
export function repeatedTransfers(transfers: readonly Transfer[]): Transfer[] {
  const shifts = transfers.flatMap((transfer) => (transfer.kind === "move" && transfer.scale === 1 ? transfer : []));
  if (transfers.every((transfer) => transfer.kind !== "move" || transfer.scale === 0))
    return transfers.map(({ from: _, ...transfer }) => transfer);
  if (shifts.length < transfers.length) return [{ kind: "unknown" }];
  return [
    {
      kind: "move",
      scale: 1,
      min: shifts.some(({ min }) => min < 0) ? -Infinity : 0,
      max: shifts.some(({ max }) => max > 0) ? Infinity : 0,
    },
  ];
}
