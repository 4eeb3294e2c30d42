// The most model calls of one call of a function: an entrypoint's, or a hook's.
import type { Uncounted } from "../../../graph/effects.js";
import type { ts } from "../../../typescript/index.js";
import { callValue } from "../../../read/evaluate/calls.js";
import { one } from "../../../read/evaluate/lists.js";
import { awaited } from "../../../read/evaluate/promises.js";
import { native, type Value } from "../../../read/evaluate/values.js";
import { tryFollowing } from "../arguments.js";
import type { AgentEvaluator } from "./evaluator.js";

export interface Count {
  most: number;
  uncounted: Uncounted[];
}

/** With `handler`, the function wraps another: its second argument, each call of which makes so many. */
export function countCalls(ev: AgentEvaluator, fn: Value, site: ts.Node, handler?: number): Count {
  const { modelCalls } = ev;
  const supplied = (): Value => modelCalls.supply(ev.ofType(site, () => undefined));
  const count = tryFollowing(ev, (): Count | undefined => {
    if (ev.singles(fn).some(({ kind }) => kind !== "function")) return undefined;
    const { now } = ev;
    const { mark } = now.effects;
    now.root = site;
    const inner =
      handler === undefined ? supplied() : native((_, at) => (modelCalls.addCalls(handler, at), supplied()));
    awaited(ev, callValue(ev, fn, [one(supplied()), one(inner)], site));
    const most = now.effects.mostModelCallsSince(mark);
    return {
      // A recursive call that is cut short may call the handler again, which its syntax does not show.
      most: now.recursed && most > 0 ? Infinity : most,
      uncounted: now.effects.modelCallsSince(mark).flatMap(({ uncounted }) => uncounted ?? []),
    };
  });
  return count ?? { most: Infinity, uncounted: [] };
}
