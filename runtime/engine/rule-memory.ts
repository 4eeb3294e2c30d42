// What a run remembers for its rules. These types are part of the stored format, and their values are never changed in place.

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
  /** What has spoilt the last finishing. `unknown` is for a thread that was saved before the rule. */
  spoilt?: "write" | "run" | "edit" | "branch" | "unknown";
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
  /** The nodes whose finishing comes too late to count, and why. */
  voided?: [node: string, cause: "edit" | "branch" | "unknown"][];
};

export type RuleMemory = {
  /** How many steps the records cover. */
  steps: number;
  records: RuleRecord[];
};
