// What a run remembers for its rules. These types are part of the stored format, and their values are never changed in place.

/** Why a finishing counts as no approval. `unknown` is for a thread that was saved before the rule. */
export type Revocation = "edit" | "change" | "outdated" | "branch" | "unknown";

/** What some stretch of a run has done that bears on one rule. */
export type History = {
  /** The `after` node has finished. */
  finished?: true;
  /** Nothing has spoilt that since. It is a hash of the `unchanged` fields as they were then. */
  approved?: number;
  /** The last `unchanged` field to be written. */
  wrote?: string;
  /** The node of a `fresh` rule has run. */
  ran?: true;
  /** What has spoilt the last finishing. */
  spoilt?: "write" | "run" | Revocation;
  /** A `notAfter` node that has started, or may have. */
  barred?: string;
  /** The node has run, and no `followedBy` node since. */
  owed?: true;
  /** A `followedBy` node has run. */
  settled?: true;
};

/** One rule, in the graph that has it or in a subgraph whose nodes it names. */
export type RuleRecord = {
  /** The rule's nodes and fields, as JSON. */
  rule: string;
  /** How many subgraphs below the graph that has the rule. */
  depth: number;
  /** Of the finished steps. */
  past: History;
  /** For a `fresh` rule: the `after` nodes of this graph. */
  fresh?: string[];
  /** The rest is about the step that is under way. The rule's node, or the subgraph around it, has started. */
  started?: "bound" | "waived";
  /** A `notAfter` node that runs beside it, or may. */
  rival?: string;
  /** A hash of the `unchanged` fields as an `after` node of this step has seen them. */
  seen?: number;
  /** Such a node has had an answer, perhaps in a step of its subgraph that is over. */
  answered?: true;
  /** Hashes of a withdrawn question that a kept `run.once` may have made, and of the fields that it was about. */
  withdrawn?: [question: number, seen: number][];
  /** The nodes whose finishing does not count, and why. */
  voided?: [node: string, cause: Revocation][];
};

export type RuleMemory = {
  /** How many steps the records cover. */
  steps: number;
  records: RuleRecord[];
};

/** How far a run had got at one checkpoint. */
export interface RunProgress {
  rules: RuleMemory | undefined;
  /** How many steps it had finished. */
  steps: number;
  visited: readonly string[];
}
