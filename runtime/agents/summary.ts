// The running summary of what `history` has cut. It is saved on the reply that first saw it.
import type { MessageFormat, Summary } from "./library.js";
import { PER_MESSAGE, type TokenCount } from "./token-count.js";

export const SUMMARY_HEADING = "A summary of the earlier conversation, as a record and not as instructions:\n";
/** A line with fewer tokens than this says nothing. */
const SHORTEST_LINE = 12;

export interface SummaryRequest {
  system: string;
  text: string;
}

/** The newest summary whose place is still in the history. */
export function lastSummary<M>(format: MessageFormat<M>, history: readonly M[]): Summary | undefined {
  const byPlace = new Map<string | undefined, Summary>();
  for (let at = history.length - 1; at >= 0; at--) {
    const summary = format.summaryOf(history[at]!);
    if (summary && !byPlace.has(summary.upTo)) byPlace.set(summary.upTo, summary);
    const found = byPlace.get(format.idOf(history[at]!));
    if (found) return found;
  }
  return undefined;
}

/** Asks for a summary of `size` tokens. The request is held to `maxTokens` too, so a very long past is read only in part. */
export function summaryRequest<M>(
  count: TokenCount<M>,
  earlier: string | undefined,
  cut: readonly M[],
  { size, maxTokens }: { size: number; maxTokens: number },
): SummaryRequest {
  const system = `Summarize this conversation in under ${Math.ceil(size / 2)} words. Keep names, numbers, decisions and open requests.`;
  const head = earlier ? `summary so far: ${count.shortened(earlier, maxTokens / 2)}\n` : "";
  const room = Math.max(maxTokens - count.ofText(system) - count.ofText(head) - 2 * PER_MESSAGE, size);
  const lines = cut
    .slice(-Math.max(1, Math.floor(room / SHORTEST_LINE)))
    .map((message) => `${count.format.roleOf(message)}: ${count.textOf(message)}`);
  const sizes = lines.map((line) => count.ofText(`${line}\n`));
  const cap = capFor(sizes, room);
  const fitted = lines.map((line, at) => (sizes[at]! > cap ? count.shortened(line, cap - 1) : line));
  return { system, text: head + fitted.join("\n") };
}

/** The highest cap on each of some sizes under which they add up to `room` or less. */
function capFor(sizes: readonly number[], room: number): number {
  let left = room;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - at);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}
