// What a run's model calls have used, by node, as the rows of a table.
import { START } from "../../../runtime/engine/machine.js";
import type { Snapshot, Usage, UsageEvent } from "../../../runtime/index.js";
import { printable } from "../../diagnostics/printable.js";

/** In the order of each node's first call. */
export type UsageByNode = [node: string, usage: Usage][];

const NOTHING: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, usd: 0 };

function sumOf(a: Usage, b: Usage): Usage {
  return {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    usd: a.usd === null || b.usd === null ? null : a.usd + b.usd,
  };
}

export function addUsage(byNode: UsageByNode, event: UsageEvent): void {
  const name = [...event.path, event.node === START ? "(start)" : event.node].join("/");
  const known = byNode.find(([node]) => node === name);
  const usage = sumOf(known?.[1] ?? NOTHING, { ...event, calls: 1 });
  if (known) known[1] = usage;
  else byNode.push([name, usage]);
}

function dollars(usd: number | null): string {
  if (usd === null) return "unknown";
  return usd > 0 && usd < 0.0001 ? "< $0.0001" : `$${usd.toFixed(4)}`;
}

/**
 * A heading and rows, or nothing if no model has been called. A thread keeps only totals, which are shown where they
 * count calls that `byNode` has not seen.
 */
export function usageRows(byNode: UsageByNode, saved?: Snapshot["usage"]): string[][] {
  const total = byNode.map(([, usage]) => usage).reduce(sumOf, NOTHING);
  const rows: UsageByNode = byNode.length > 1 ? [...byNode, ["(total)", total]] : [...byNode];
  if (saved && saved.run.calls > total.calls) rows.push(["(whole run)", saved.run]);
  if (saved && saved.thread.calls > saved.run.calls) rows.push(["(whole thread)", saved.thread]);
  if (rows.length === 0) return [];
  const cells = rows.map(([node, { calls, inputTokens, outputTokens, usd }]) => [
    printable(node),
    ...[calls, inputTokens, outputTokens].map((count) => count.toLocaleString("en-US")),
    dollars(usd),
  ]);
  const hasPrice = rows.some(([, { usd }]) => usd !== null);
  const heading = ["Node", "Model calls", "Tokens in", "Tokens out", "Cost"];
  return [heading, ...cells].map((row) => (hasPrice ? row : row.slice(0, -1)));
}
