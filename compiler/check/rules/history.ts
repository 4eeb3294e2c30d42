// What a stretch of a run has done that bears on one rule. It mirrors runtime/rules/history.ts.
import type { Span } from "../../graph/graph.js";

/**
 * What takes an approval away. With `copy` a subgraph writes a field of its own, which does not reach its parent as it is.
 * With `initial` it can start on another value than its parent holds.
 */
export type Spoiler =
  | { kind: "write" | "copy" | "initial" | "schema"; node: string; field: string; span: Span }
  | { kind: "run"; node: string };

export interface History {
  /** The `after` node has finished, and nothing has spoilt that since. */
  approved?: boolean | undefined;
  /** The last thing that would spoil an approval from before it. */
  spoiler?: Spoiler | undefined;
  /** What has spoilt the last approval. */
  spoilt?: Spoiler | undefined;
  /** A `notAfter` node that has started. */
  barred?: string | undefined;
  /** The node has run, and no `followedBy` node since. */
  owed?: boolean | undefined;
  /** A `followedBy` node has run. */
  settled?: boolean | undefined;
}

/** Two histories with one key have the same future. The rest is for messages. */
export function keyOfHistory({ approved, spoiler, barred, owed, settled }: History): string {
  return [approved, spoiler, barred !== undefined, owed, settled].map((one) => Number(Boolean(one))).join("");
}

/** One stretch, and then another. */
export function inTurn(first: History, second: History): History {
  const approved = second.approved === true || (first.approved && !second.spoiler);
  return {
    approved,
    spoiler: second.spoiler ?? first.spoiler,
    spoilt: approved ? undefined : (second.spoilt ?? (first.approved ? second.spoiler : first.spoilt)),
    barred: first.barred ?? second.barred,
    owed: second.owed === true || (first.owed && !second.settled),
    settled: first.settled === true || second.settled,
  };
}

/** The nodes of one step. None of them comes after another. */
export function sideBySide(all: readonly History[]): History {
  const spoilerBeside = (one: History): Spoiler | undefined =>
    all.find((other) => other !== one && other.spoiler)?.spoiler;
  const approvals = all.filter(({ approved }) => approved);
  const approved = approvals.some((one) => !spoilerBeside(one));
  return {
    approved,
    spoiler: all.find(({ spoiler }) => spoiler)?.spoiler,
    spoilt: approved ? undefined : (approvals.map(spoilerBeside)[0] ?? all.find(({ spoilt }) => spoilt)?.spoilt),
    barred: all.find(({ barred }) => barred !== undefined)?.barred,
    owed: all.some(({ owed }) => owed),
    settled: all.some(({ settled }) => settled),
  };
}
