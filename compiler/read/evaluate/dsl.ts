// The meaning of graphc's own functions, and of the members of `run`.
import { finding } from "../../diagnostics/messages.js";
import type { Field } from "../../graph/graph.js";
import { isDropped, spanOf, ts, type Binding } from "../../typescript/index.js";
import { callValue } from "./calls.js";
import { snapshot } from "./detach.js";
import { uncounted } from "./call-counts.js";
import type { Evaluator } from "./evaluator.js";
import { one } from "./lists.js";
import { callOnce } from "./once.js";
import { pathOfCount } from "./paths.js";
import { outlineOf } from "./outline.js";
import { awaited, started } from "./promises.js";
import { callsOfSchema } from "./schemas.js";
import { constant, native, UNDEFINED, type Single, type Value } from "./values.js";

export function intrinsic(ev: Evaluator, symbol: Binding): Value | undefined {
  const field = (of: Field["kind"], initial: Value | undefined, node: ts.Node, reduce?: Value): Value => ({
    kind: "field",
    of,
    initial,
    reduce,
    node,
  });
  const routed = (route: Extract<Single, { kind: "goto" | "send" }>): Value => {
    if (ts.isCallExpression(route.node) && isDropped(route.node))
      ev.now.findings.push(finding("dropped-route", spanOf(route.node), { kind: route.kind }));
    return route;
  };
  switch (symbol.name) {
    case "state":
      return native(([fields = UNDEFINED], node) => ({ kind: "definition", fields, node }));
    case "value":
      return native(([initial], node) => field("value", initial, node));
    case "sum":
      return native(([initial = UNDEFINED], node) => {
        const isLeftOut = initial.kind === "constant" && initial.value === undefined;
        return field("sum", isLeftOut ? constant(0) : initial, node);
      });
    case "append":
      return native((_, node) => field("append", ev.list(node, []), node));
    case "merge":
      return native(([initial], node) => field("merge", initial ?? ev.object(node), node));
    case "reducer":
      return native(([reduce, initial = UNDEFINED], node) => field("reducer", initial, node, reduce));
    case "overwrite":
      return native(([value = UNDEFINED]) => ({ kind: "overwrite", value }));
    case "goto":
      return native(([to = UNDEFINED, update = UNDEFINED], node) => routed({ kind: "goto", to, update, node }));
    case "send":
      return native(([to = UNDEFINED, payload = UNDEFINED], node) => {
        const argument = ts.isCallExpression(node) ? node.arguments[1] : undefined;
        return routed({
          kind: "send",
          to,
          payload,
          node,
          type: () => argument && ev.checker.getTypeAtLocation(argument),
        });
      });
    default:
      for (const library of ev.libraries) {
        const meaning = library.intrinsic(ev, symbol);
        if (!meaning) continue;
        ev.libraryChoice.noteImport(library);
        return meaning;
      }
      return undefined;
  }
}

export function dslMember(ev: Evaluator, owner: Single, key: string): Value | undefined {
  if (owner.kind === "run") return runMember(ev, key);
  if (owner.kind !== "definition" && owner.kind !== "spec") return undefined;
  if (key === "fields") return owner.fields;
  if (owner.kind === "spec") return undefined;
  if (key === "context") return native(() => owner);
  if (key === "node" || key === "router") return native(([fn = UNDEFINED]) => fn);
  if (key !== "graph") return undefined;
  return native(([definition = UNDEFINED], node) => ({ kind: "spec", fields: owner.fields, definition, node }));
}

function runMember(ev: Evaluator, key: string): Value | undefined {
  const { now, guards } = ev;
  switch (key) {
    case "node":
      return now.visit && constant(now.visit.node);
    case "visit":
    case "step": {
      const path = now.visit && pathOfCount(ev, now.visit.node, key);
      return path && { kind: "linear", path, scale: 1, offset: now.visit!.isOver ? 0 : 1 };
    }
    case "emit":
      return native(() => UNDEFINED);
    case "usage":
      ev.isMetered = true;
      return undefined;
    case "spend": {
      ev.isMetered = true;
      const spend = native(([, fn = UNDEFINED, usageOf = UNDEFINED], node) =>
        started(ev, node, () => {
          ev.mayThrow();
          const { mark } = now.effects;
          const result = ev.modelCalls.spending(node, () => awaited(ev, callValue(ev, fn, [], node)));
          callValue(ev, usageOf, [one(result)], node);
          now.effects.dropModelCalls(mark, "assumptions");
          ev.mayThrow();
          return result;
        }),
      );
      return { ...spend, callsModels: true, onHandOver: (site) => ev.modelCalls.add(uncounted("handed", site), site) };
    }
    case "interrupt": {
      const interrupt = native(([question = UNDEFINED, schema = UNDEFINED], node) => {
        now.replays?.asked(node, question);
        if (schema !== UNDEFINED) ev.modelCalls.add(callsOfSchema(ev, schema, "callback", node), node);
        now.paused = guards.or(now.paused, now.guard);
        const within = now.stack.map((fn, at) => ({ fn, site: now.sites[at]! }));
        now.effects.add({ kind: "pause", asked: { question: outlineOf(ev, question), within } }, node);
        if (now.thrown === undefined) now.effects.stop();
        ev.mayThrow();
        return ev.unknown(node, { origins: now.replays?.addedBy(schema, question) ?? [] });
      });
      return { ...interrupt, onHandOver: () => (now.mayPause = true) };
    }
    case "once":
      return native(([name, fn = UNDEFINED], node) => callOnce(ev, name, fn, node));
    case "call": {
      const call = native(([spec = UNDEFINED, given = UNDEFINED], node) => {
        const input = snapshot(ev, given);
        for (const [guard, single] of ev.options(spec)) {
          // A lookup that finds nothing fails the call.
          const isMissing = spec.kind === "choice" && single.kind === "constant" && single.value === undefined;
          if (!isMissing) now.effects.add({ kind: "call", spec: single, input }, node, 1, guard);
          if (!isMissing && now.thrown === undefined && ts.isAwaitExpression(node.parent))
            now.effects.waitFor(single, guard);
        }
        if (ts.isCallExpression(node) && (isDropped(node) || ts.isVoidExpression(node.parent)))
          now.findings.push(finding("unawaited-call", spanOf(node), undefined));
        now.replays?.asked(node, given, true);
        ev.mayThrow();
        // A replay gets what the saved call gave.
        return ev.unknown(node, { origins: [] });
      });
      return { ...call, callsGraphs: true };
    }
    default:
      return undefined;
  }
}
