// Which budgets a model call falls under, and whether they let it start.
import { show } from "../dsl/errors.js";
import type { Budget } from "../dsl/usage.js";
import { randomId } from "../engine/attempt.js";
import type { Execution } from "../engine/execution.js";
import { reprice, rounded, RUN, tallyIn, THREAD, type Ledger, type PriceOf } from "./ledger.js";
import { checkBudget } from "./options.js";

/** A budget, with the key of the tally that it caps. */
export interface AppliedBudget extends Budget {
  key: string;
  /** Whose it is, for a message. */
  owner: string;
}

/** What a call under way holds back. `null` is all that is left, since nothing is known of its size. */
export type Reservation = {
  keys: string[];
  tokens: number | null;
  usd: number | null;
  /** Another model call has been made inside it. */
  isOuter: boolean;
};

export interface ModelRequest {
  budgets: AppliedBudget[];
  reservation: Reservation;
  /** It is made inside another model call, and so must not wait for any such. */
  isInner: boolean;
  /** It is a client's own retry of a request that has failed, and so no further call. */
  isRepeat?: boolean;
  priceOf: PriceOf;
}

export type Unit = "calls" | "tokens" | "usd";

/** `problem` follows the name of the node. */
export type Decision = "start" | "wait" | { key: string; problem: string };

/** While there is nothing to go by, a call of unknown size is charged a share of the budget, up to these amounts. */
const BLIND = { share: 0.1, tokens: 100_000, usd: 1 };

/** The budgets of a graph and of those around it, and the ones that the caller has `given`. */
export function budgetsOf(execution: Execution, given: readonly Budget[]): AppliedBudget[] {
  const applied: AppliedBudget[] = given.map((budget) => ({ ...budget, key: budget.per ?? RUN, owner: "the" }));
  for (let at: Execution | undefined = execution; at; at = at.parent) {
    const { budget, name } = at.machine;
    if (!budget || at.frame.inline) continue;
    checkBudget(budget, `The budget of ${show(name)}`);
    const inner = budget.per === THREAD ? `${THREAD} ${name}` : `${RUN} ${runsOf(at)[at.path.length - 1]}`;
    const key = at.parent ? inner : (budget.per ?? RUN);
    applied.push({ ...budget, key, owner: at.parent ? `${show(name)}'s own` : "the graph's own" });
  }
  return applied;
}

/** The ids of a subgraph's run and of those around it. They are kept in its frame, and so outlast a pause or a rewind. */
export function runsOf({ frame, parent }: Execution): string[] {
  if (!parent) return [];
  return frame.inline ? runsOf(parent) : (frame.runs ??= [...runsOf(parent), randomId()]);
}

export function caps(budgets: readonly Budget[], units: readonly Unit[] = ["calls", "tokens", "usd"]): boolean {
  return budgets.some((budget) => units.some((unit) => (budget[unit] ?? Infinity) < Infinity));
}

/** The calls under way in a tally that a request may wait for. */
export function awaitedBy({ isInner }: ModelRequest, open: readonly Reservation[], key: string): Reservation[] {
  return open.filter(({ keys, isOuter }) => keys.includes(key) && !(isInner && isOuter));
}

/**
 * A call starts only if what is spent and what is reserved leave some of each budget. So as long as no call outgrows its
 * reservation, only the last to start can pass one.
 */
export function decide(draft: Ledger, open: readonly Reservation[], request: ModelRequest): Decision {
  let decision: Decision = "start";
  for (const budget of request.budgets) {
    const { key, owner, per = RUN, calls = Infinity } = budget;
    const refusal = (amount: string, used = ""): Decision => ({
      key,
      problem: `may not call a model: ${owner} budget of ${amount} for the ${per} is spent${used}`,
    });
    if (!request.isRepeat && tallyIn(draft, key).calls >= calls) return refusal(counted(calls, "call"));
    if (caps([budget], ["usd"])) {
      reprice(draft, key, request.priceOf);
      const model = tallyIn(draft, key).unpriced[0]?.[0];
      if (model !== undefined) {
        const problem = `the ${per} has used ${show(model)}, which has no price; give it one in the option prices`;
        return { key, problem: `may not call a model under a budget in usd: ${problem}` };
      }
    }
    for (const unit of ["tokens", "usd"] as const) {
      const most = budget[unit] ?? Infinity;
      if (most === Infinity) continue;
      const { spent, unknown } = spentOf(draft, open, request, key, unit, most);
      if (request.reservation[unit] === 0 && spent <= most) continue;
      const words = (amount: number): string => (unit === "usd" ? `$${amount}` : counted(amount, "token"));
      const guess = unknown > 0 ? `, with an estimate for ${counted(unknown, "call")} of unknown size` : "";
      if (spent >= most) return refusal(words(most), ` (${words(spent)} used${guess})`);
      // A call that has outgrown `tokensPerCall` shows that others may too.
      const held = (size: number | null): number => (size ? Math.max(size, draft.largest[unit] ?? 0) : (size ?? most));
      if (awaitedBy(request, open, key).reduce((sum, one) => sum + held(one[unit]), spent) >= most) decision = "wait";
    }
  }
  return decision;
}

/** A call that was cut off, or reported nothing, is charged as much as the largest so far, or as a call reserves. */
function spentOf(
  ledger: Ledger,
  open: readonly Reservation[],
  { reservation }: ModelRequest,
  key: string,
  unit: "tokens" | "usd",
  most: number,
): { spent: number; unknown: number } {
  const { inputTokens, outputTokens, usd, unfinished, unreported } = tallyIn(ledger, key);
  const unknown = unreported + Math.max(0, unfinished - open.filter(({ keys }) => keys.includes(key)).length);
  const sizes = [ledger.largest[unit], reservation[unit]].filter((size) => size !== null);
  const each = sizes.length > 0 ? Math.max(...sizes) : Math.min(most * BLIND.share, BLIND[unit]);
  const spent = unit === "usd" ? rounded(usd + unknown * each) : inputTokens + outputTokens + Math.ceil(unknown * each);
  return { spent, unknown };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
