// The effects that a function has been seen to have, and how many of them one path can have together.
import type { EffectCount } from "../../graph/effects.js";
import type { ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER, TooComplex, type Guard } from "./guards.js";
import type { Single, Value } from "./values.js";

type Details = { kind: "pause"; caught?: boolean } | { kind: "call"; spec: Single; input: Value };

/** An effect that happens up to `times` times on the paths of `guard`. */
export type Occurrence = Details & { node: ts.Node; guard: Guard; times: number };

/** Some paths, and how often each thing happens on them: a graph that is called, or another kind of effect. */
interface Branch {
  guard: Guard;
  counts: Map<number, number>;
}

/** Past this many, one branch with the most of everything stands for them all. */
const MOST_BRANCHES = 128;

export function occur({ now }: Evaluator, details: Details, node: ts.Node, guard = now.guard): void {
  now.effects.push({ ...details, node, guard, times: now.repetitions.every(({ once }) => once) ? 1 : Infinity });
}

/** Occurrences that are counted together have the place of the first of them. */
export function idOf({ now }: Evaluator, effect: Occurrence): number {
  const subjectOf = (one: Occurrence): unknown => (one.kind === "call" ? one.spec : one.kind);
  return now.effects.findIndex((other) => subjectOf(other) === subjectOf(effect));
}

function branchesOf(ev: Evaluator, effects: readonly Occurrence[], within: Guard): Branch[] {
  const { guards } = ev;
  let branches: Branch[] = [{ guard: within, counts: new Map() }];
  for (const effect of effects) {
    const id = idOf(ev, effect);
    const times = ev.now.recursed ? Infinity : effect.times;
    const added = ({ counts }: Branch): Branch["counts"] => new Map(counts).set(id, (counts.get(id) ?? 0) + times);
    const merged = new Map<string, Branch>();
    const keep = (guard: Guard, counts: Branch["counts"]): void => {
      const key = [...counts].sort(([a], [b]) => a - b).join();
      if (guard !== NEVER) merged.set(key, { guard: guards.or(guard, merged.get(key)?.guard ?? NEVER), counts });
    };
    try {
      for (const branch of branches) {
        keep(guards.and(branch.guard, effect.guard), added(branch));
        keep(guards.without(branch.guard, effect.guard), branch.counts);
      }
      if (merged.size > MOST_BRANCHES) throw new TooComplex();
      branches = [...merged.values()];
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      const all = branches.flatMap((branch) => [...added(branch)]);
      branches = [{ guard: within, counts: new Map(all.sort(([, a], [, b]) => a - b || 0)) }];
    }
  }
  return branches;
}

/** How often some of the function's effects happen on the paths of `within`. */
export function countsOf(ev: Evaluator, within: Guard, effects: readonly Occurrence[] = ev.now.effects): EffectCount[] {
  const { guards, now } = ev;
  return guards
    .aside(() => branchesOf(ev, effects, within))
    .flatMap(({ guard, counts }, branch) =>
      [...counts].map(([id, most]) => {
        const { kind } = now.effects[id]!;
        return { kind, callee: kind === "call" ? id : undefined, most, when: guards.roughCondition(guard), branch };
      }),
    );
}
