// A graph's rules, as plain data.
import type { Condition, Graph, Span } from "./graph.js";
import { childrenOf } from "./queries.js";

/** A node, behind the subgraph nodes around it. */
export type NodePath = string[];

export const RULE_KEYS = ["after", "fresh", "unchanged", "notAfter", "when", "unless", "followedBy"] as const;
export type RuleKey = (typeof RULE_KEYS)[number];

/** An empty list is a key that the rule lacks. */
export interface Rule {
  node: NodePath;
  after: NodePath[];
  fresh: boolean;
  unchanged: string[];
  notAfter: NodePath[];
  followedBy: NodePath[];
  when: Predicate | undefined;
  unless: Predicate | undefined;
  span: Span;
  /** Those of the keys that it has. */
  spans: Partial<Record<RuleKey, Span>>;
}

/** A function of the state. */
export interface Predicate {
  /** Its expression, or its name. */
  text: string;
  /** When it can be true, and when it can be false. */
  holds: Condition;
  fails: Condition;
  /** The two exclude each other, since it does nothing but test variables. */
  isFollowed: boolean;
}

export function nameOf(path: NodePath): string {
  return path.join("/");
}

/** Whether one of some paths is that very node, and not one inside it. */
export function names(paths: readonly NodePath[], node: string): boolean {
  return paths.some((path) => path.length === 1 && path[0] === node);
}

export function predicatesOf({ when, unless }: Rule): Predicate[] {
  return [when, unless].filter((one) => one !== undefined);
}

/** A rule, and the nodes around the graph that has it. */
export interface PlacedRule {
  rule: Rule;
  around: NodePath;
}

/** Those of a graph, and of the graphs inside it at any depth. */
export function rulesIn(graph: Graph, around: NodePath = []): PlacedRule[] {
  return [
    ...(graph.rules ?? []).map((rule) => ({ rule, around })),
    ...graph.nodes.flatMap((node) => childrenOf(node).flatMap((child) => rulesIn(child, [...around, node.name]))),
  ];
}
