// Splits what a node returns into the ways in which it can finish.
import { finding } from "../../diagnostics/messages.js";
import { SURE_PAUSE } from "../../graph/effects.js";
import type { Outcome, Route, Scalar } from "../../graph/graph.js";
import { isType, spanOf, type ts } from "../../typescript/index.js";
import { expand, NEVER, typeOf } from "../evaluate/index.js";
import type { Evaluator, Guard, Single, Value } from "../evaluate/index.js";
import type { GraphEnv } from "./graph.js";
import type { Claim } from "./reader.js";
import { readRoutes } from "./routes.js";
import { readWrites, writesUnder } from "./writes.js";

/** Past this many, a write that only some paths make is marked as not sure, and no longer splits its outcome. */
const MOST_OUTCOMES = 32;

export function outcomesOf(env: GraphEnv, node: string, returned: Value, site: ts.Node, claim: Claim): Outcome[] {
  const { reader } = env;
  const { ev } = reader;
  const { guards, now } = ev;
  const finished = now.guard;
  const outcomes: Outcome[] = [];
  const within = <T>(guard: Guard, work: () => T): T => {
    now.guard = guard;
    return work();
  };

  const finish = (guard: Guard, update: Single, goto: Route | undefined, at: ts.Node): void => {
    const found = misfitOf(ev, update);
    if (found !== undefined) {
      const isRoute =
        ["send", "list"].includes(update.kind) || (update.kind === "constant" && typeof update.value === "string");
      // Where it was meant to lead is not known, so nothing more can be said of the edges.
      if (isRoute) reader.isBroken = true;
      reader.report(finding("update-type", spanOf(at), { kind: "result", node, found, isRoute }));
    }
    const writes = within(guard, () => readWrites(env, node, update, at, claim));
    let parts = [guards.and(guard, now.paused), guards.without(guard, now.paused)].filter((part) => part !== NEVER);
    for (const { guard: present } of writes.toSorted((a, b) => Number(b.counts) - Number(a.counts))) {
      const split = parts
        .flatMap((part) => [guards.and(part, present), guards.without(part, present)])
        .filter((part) => part !== NEVER);
      if (split.length <= MOST_OUTCOMES) parts = split;
    }
    for (const part of parts) {
      const pauses = guards.without(part, now.paused) === NEVER;
      const counts = now.effects.countsOf(part).filter(({ kind }) => !pauses || kind !== "pause");
      outcomes.push({
        when: guards.condition(part),
        writes: writesUnder(ev, writes, part),
        goto,
        effects: pauses ? [SURE_PAUSE, ...counts] : counts,
        span: spanOf(at),
      });
    }
  };

  for (const [guard, result] of ev.options(returned, finished)) {
    const at =
      ("node" in result && result.node && !result.node.getSourceFile().isDeclarationFile && result.node) || site;
    if (result.kind !== "goto") {
      finish(guard, result, undefined, at);
      continue;
    }
    for (const [when, route] of within(guard, () => readRoutes(env, result.to, result.node, claim))) {
      for (const [part, update] of within(when, () => ev.options(expand(ev, result.update), when)))
        finish(part, update, route, at);
    }
  }
  now.guard = finished;
  return outcomes;
}

/** What a node's result is, if it is no update. */
function misfitOf(ev: Evaluator, result: Single): { value: Scalar } | { type: string } | undefined {
  if (result.kind === "object" || result.kind === "state") return undefined;
  if (result.kind === "constant") return result.value === undefined ? undefined : { value: result.value };
  if (result.kind !== "unknown") return { type: result.kind === "linear" ? "number" : result.kind };
  const type = typeOf(ev, result);
  if (isType(type, "stringLike")) return { type: "string" };
  return isType(type, "numberLike") ? { type: "number" } : undefined;
}
