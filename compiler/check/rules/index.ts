// The verdict on one rule. An exploration starts with little detail, and follows more only where a run that breaks the rule
// has passed a test or a limit. So a large graph costs little, and a run that is reported agrees with all its tests.
import { predicatesOf, type Rule } from "../../graph/rules.js";
import { askedBy } from "../model/abstract.js";
import { transfersOf } from "../model/tracking.js";
import { holdsOnEveryBranch } from "./branches.js";
import { detailsOf, hasRoughEntry } from "./details.js";
import { levelOf, levelsIn, testsOfRule, type Level, type Modelled } from "./level.js";
import { Search, type Breach } from "./search.js";
import { Spaces, TooLarge, type Detail } from "./spaces.js";
import { witnessOf, type Witness } from "./witness.js";

export type { Spoiler } from "./history.js";
export type { Turn } from "./witness.js";

export interface Counterexample {
  /** Absent where the graph has too many configurations even with no detail. */
  run: (Omit<Breach, "trail"> & Witness) | undefined;
  /** Not all that the run hangs on could be followed, so it may be one that no machine makes. */
  isRough: boolean;
}

/** `unproved`: it holds if what cannot be followed in its `when` or `unless` comes out in its favour. */
export type Verdict = { is: "proved" } | ({ is: "broken" | "unproved" } & Counterexample);

/** How many searches one rule gets, and how many of them may prove too large. */
const MOST_ROUNDS = 40;
const MOST_FAILURES = 4;

export function verdictOn(modelled: Modelled, rule: Rule, { explore = true, ignoresNaN = false } = {}): Verdict {
  const level = levelOf(modelled, rule, ignoresNaN);
  if (holdsOnEveryBranch(level)) return { is: "proved" };
  const find = (isTrusting: boolean): Counterexample | undefined =>
    explore ? counterexampleOf(level, isTrusting) : { run: undefined, isRough: true };
  const found = find(false);
  if (!found) return { is: "proved" };
  if (predicatesOf(rule).every(({ isFollowed }) => isFollowed)) return { is: "broken", ...found };
  const sure = holdsOnEveryBranch(trusting(level)) ? undefined : find(true);
  return sure ? { is: "broken", ...sure } : { is: "unproved", ...found };
}

/** With each function that cannot be followed taken to be true, if it never has to be false. */
function trusting(level: Level): Level {
  const [when, unless] = [level.when, level.unless].map((one) =>
    one && !one.isFollowed && one.holds === true ? { ...one, fails: false } : one,
  );
  return { ...level, when, unless };
}

function counterexampleOf(level: Level, isTrusting: boolean): Counterexample | undefined {
  const transfers = levelsIn(level).map(({ flow }) => transfersOf(flow, flow.liveMoves()));
  /** A variable brings those that are copied into it. */
  const widened = (detail: Detail, more: readonly string[]): Detail => {
    const all = new Set([...detail, ...more]);
    for (const name of all)
      for (const { from } of transfers.flatMap((on) => on(name))) if (from) all.add(from.variable);
    return all;
  };
  const search = (detail: Detail): Breach | "holds" | "too large" => {
    try {
      return new Search(new Spaces(level, detail), isTrusting).breachOf(level) ?? "holds";
    } catch (error) {
      if (error instanceof TooLarge) return "too large";
      throw error;
    }
  };

  let detail: Detail = new Set();
  const asked = [...new Set(levelsIn(level).flatMap(testsOfRule).flatMap(askedBy))];
  let wanted = asked;
  let found: Breach | undefined;
  const skipped = new Set<string>();
  // All that is wanted is added at once. If that is too much, it is added one at a time, after a look with none of it.
  for (let round = 0, failures = 0, width = Infinity; round < MOST_ROUNDS && failures < MOST_FAILURES; round++) {
    const added = wanted.slice(0, found || failures === 0 ? width : 0);
    const tried = widened(detail, added);
    const breach = search(tried);
    if (breach === "holds") return undefined;
    if (breach === "too large") {
      if (added.length === 0) break;
      if (added.length === 1) skipped.add(added[0]!);
      [failures, width] = [failures + 1, 1];
    } else {
      [detail, found] = [tried, breach];
      const lacking = detailsOf(breach.trail).flatMap((grades) => grades.find((one) => !tried.has(one)) ?? []);
      wanted = [...new Set([...wanted, ...lacking])];
    }
    wanted = wanted.filter((one) => !skipped.has(one) && !detail.has(one));
    if (found && wanted.length === 0) break;
  }
  if (!found) return { run: undefined, isRough: true };
  const { key, history, trail } = found;
  const needed = [...asked, ...detailsOf(trail).flat()];
  const isRough = needed.some((one) => !detail.has(one)) || hasRoughEntry(trail);
  return { run: { key, history, ...witnessOf(found) }, isRough };
}
