// Sets of fields as bit masks, in the order of the graph's fields.
import type { Flow } from "./flow.js";
import type { Move } from "./places.js";

export function maskOf(flow: Flow, fields: readonly string[]): bigint {
  return fields.reduce((mask, name) => {
    const bit = flow.fieldIndex(name);
    return bit === undefined ? mask : mask | (1n << BigInt(bit));
  }, 0n);
}

/** A node that always throws never gets to leave a field unset. */
export function writesOf(flow: Flow, move: Move): { sure: bigint; may: bigint } {
  const mask = (writes: Move["writes"]): bigint =>
    writes.length > 0
      ? maskOf(
          flow,
          writes.map(({ field }) => field),
        )
      : 0n;
  return { sure: move.never ? -1n : mask(move.writes.filter(({ sure }) => sure)), may: mask(move.writes) };
}
