// A router often decides nothing, and returns a label that a node has left in a channel.
import type { Condition, Span } from "../../graph/graph.js";
import { isAccess, spanOf, ts } from "../../typescript/index.js";
import type { Guard } from "../../read/evaluate/guards.js";
import type { Single, Value } from "../../read/evaluate/values.js";
import type { ProjectEvaluator } from "./evaluator.js";
import type { Use } from "./follow.js";
import { isFollowed, isLogged, isOnlyReturned } from "./uses.js";

/** A router returns what a channel holds, or what it holds under a key. */
export interface Relay {
  field: string;
  key: string | undefined;
  when: Condition;
  span: Span;
  /** It names the target of a `Send`, which no path map looks up. */
  isSent: boolean;
  /** The router may hold some values back, by a test that `when` does not show. */
  isScreened: boolean;
}

/** The relays in a router's result, and the paths on which it returns one. */
export function relaysIn(
  ev: ProjectEvaluator,
  returned: Value,
  uses: readonly Use[],
): { relays: Relay[]; paths: Guard[] } {
  const { checker, guards } = ev;
  const isHandedOver = ev.stateHandOvers.get(ev.now)?.some((site) => !isLogged(site)) ?? false;
  const found = ev.options(returned).flatMap(([within, single]) => {
    const isSent = single.kind === "send";
    return ev.options(isSent ? single.to : single, within).flatMap(([guard, label]) => {
      const source = sourceOf(label);
      if (!source || label.kind !== "unknown") return [];
      const isUnderstood = ({ field, node }: Use): boolean => {
        if (field !== source.field) return true;
        // Any other place is a call that is handed the whole state.
        if (!isAccess(node) && !ts.isIdentifier(node)) return false;
        return source.key === undefined ? isFollowed(checker, node) : isOnlyReturned(checker, node, source.key);
      };
      const isScreened = guards.project(guard) !== guard && (isHandedOver || !uses.every(isUnderstood));
      const relay = { ...source, when: guards.condition(guard), span: spanOf(label.node), isSent, isScreened };
      return { relay, guard };
    });
  });
  return { relays: found.map(({ relay }) => relay), paths: found.map(({ guard }) => guard) };
}

function sourceOf(label: Single): Pick<Relay, "field" | "key"> | undefined {
  if (label.kind !== "unknown") return undefined;
  if (label.field !== undefined) return { field: label.field, key: undefined };
  const field = label.owner?.field;
  return field !== undefined && label.key !== undefined ? { field, key: label.key } : undefined;
}
