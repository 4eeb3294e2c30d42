// What bounds the model calls of a prebuilt agent. These types are public, and so must lead to none of TypeScript's.

export type AgentKind =
  "createAgent" | "createReactAgent" | "createDeepAgent" | "createSupervisor" | "createSwarm" | "entrypoint";

export interface AgentLimit {
  /**
   * `code`: the entrypoint's own code has a bound. `breakpoint`: each call pauses after one turn. `recursionLimit`: nothing
   * else surely stops it. `none`: a loop in an entrypoint has no bound that can be seen. `unknown`: it cannot be read.
   */
  boundedBy:
    | "modelCallLimitMiddleware"
    | "toolCallLimitMiddleware"
    | "no-tools"
    | "breakpoint"
    | "code"
    | "recursionLimit"
    | "none"
    | "unknown";
  /** The most times that one `invoke` goes round the agent's loop. `null` for an entrypoint. */
  turns: number | null;
  /** The most model calls of one `invoke`, with those of its middleware and its tools. */
  calls: number | null;
  /** Why a limit does not count, or why there is no number. */
  notes: string[];
}

export function unbounded(boundedBy: "recursionLimit" | "none" | "unknown", ...notes: string[]): AgentLimit {
  return { boundedBy, turns: null, calls: null, notes };
}

/** The one that promises least. */
export function weakestOf(limits: readonly AgentLimit[]): AgentLimit {
  const rank = ({ boundedBy }: AgentLimit): number => ["recursionLimit", "unknown", "none"].indexOf(boundedBy);
  const most = (key: "turns" | "calls"): number | null =>
    limits.some((one) => one[key] === null) ? null : Math.max(...limits.map((one) => one[key]!));
  const [weakest] = limits.toSorted((a, b) => rank(b) - rank(a) || (b.turns ?? 0) - (a.turns ?? 0));
  const notes = limits.filter((one) => rank(one) === rank(weakest!)).flatMap((one) => one.notes);
  const differs = limits.some(({ boundedBy }) => boundedBy !== weakest!.boundedBy);
  return {
    boundedBy: weakest!.boundedBy,
    turns: most("turns"),
    calls: most("calls"),
    notes: [...new Set(notes), ...(differs ? ["it is made in several ways, and this is the least bounded"] : [])],
  };
}
