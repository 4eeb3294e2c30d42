import { distance } from "fastest-levenshtein";
import { START, type BodyOwner, type OwnedGap } from "../graph/graph.js";
import type { Cost } from "../graph/proof.js";

/** A user's name, safe to put in a message. */
export function quote(name: string): string {
  return name === "__end__" ? "END" : name === "__start__" ? "start" : JSON.stringify(name);
}

export function listOf(names: readonly string[], joiner = "and"): string {
  const shown = names.length > 8 ? [...names.slice(0, 7).map(quote), `${names.length - 7} more`] : names.map(quote);
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}` : (shown[0] ?? "none");
}

/** The candidates that a name is most likely a slip for. Several are equally likely. */
export function allNearest(name: string, candidates: readonly string[]): string[] {
  const costs = candidates.map((one) => distance(name.toLowerCase(), one.toLowerCase()));
  const least = Math.min(...costs, Math.max(2, Math.floor(name.length / 3)), name.length - 1);
  return candidates.filter((_, at) => costs[at] === least);
}

export function nearest(name: string, candidates: readonly string[]): string | undefined {
  return allNearest(name, candidates)[0];
}

/** Whether the name of no node was meant as `END`. */
export function meansEnd(name: string): boolean {
  return /^_*end_*$/i.test(name);
}

/** The nearest of some names, or else all of them after `lead`. */
export function suggest(name: string, candidates: readonly string[], lead: string): string {
  const guess = nearest(name, candidates);
  return guess === undefined ? `${lead} ${listOf(candidates)}` : `did you mean ${quote(guess)}?`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A bound in words. */
export function atMost(count: number | null, noun: string): string {
  return count === null ? `no bound on ${noun}s` : `at most ${plural(count, noun)}`;
}

/** A graph's model calls, or nothing where they need no mention: it makes none, and has no meter. */
export function shownCalls(cost: Cost | undefined, isMetered = false): number | null | undefined {
  return cost?.calls === 0 && !isMetered ? undefined : cost?.calls;
}

export function describeCalls(calls: number | null): string {
  return calls === null ? "an unknown number of model calls" : atMost(calls, "model call");
}

/** Such as "at most 6 steps and 6 model calls". */
export function describeWorstCase(steps: number | null, calls: number | null | undefined): string {
  const ofSteps = atMost(steps, "step");
  if (calls === undefined) return ofSteps;
  if (steps === null || calls === null) return `${ofSteps}, and ${describeCalls(calls)}`;
  return `${ofSteps} and ${plural(calls, "model call")}`;
}

export function describeOwner(owner: BodyOwner): string {
  if (!("node" in owner)) return owner.kind === "reducer" ? "a reducer" : "`output`";
  if (owner.kind === "node") return quote(owner.node);
  return owner.node === START ? "the start router" : `the router of ${quote(owner.node)}`;
}

const GAPS = {
  opaque:
    "is too intricate to follow, so it is taken to read any field, to pause, to call any graph and to return all that its type allows",
  rough: "is too intricate to follow path by path, so it may be taken to do things together that it never does",
  run: "hands `run` to code that cannot be followed, which may call any graph that the spec's files hold",
  state: "hands the state to code that cannot be followed, which is trusted not to change it",
};

export function describeGap({ kind, owner }: OwnedGap): string {
  return `${describeOwner(owner)} ${GAPS[kind]}`;
}
