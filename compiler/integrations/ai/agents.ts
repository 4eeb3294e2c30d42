// The SDK's own `ToolLoopAgent`. Its settings are read at each use, as it reads them itself.
import { spanOf, type ts } from "../../typescript/index.js";
import { allOf, awaited, callValue, dearestOf, objectOf, one, snapshot } from "../../read/evaluate/index.js";
import { ABSENT, ALWAYS, uncounted, UNDEFINED } from "../../read/evaluate/index.js";
import type { CallCount, Evaluator, Guard, Single, Value } from "../../read/evaluate/index.js";
import { costOfCall, followCallbacksIn } from "./loop.js";
import { costOfModel } from "./models.js";
import { Options } from "../agents/index.js";
import { unmeteredAt } from "./unmetered.js";

const STEPS = 20;
/** The types of a call do not allow these, but the agent would take them over its own. */
const OVERRIDES = ["model", "tools", "stopWhen", "prepareStep", "streamRetries", "experimental_steering"];

interface Settings {
  /** As they were given, and as they are now: version 7 keeps a copy, and version 6 the object. */
  values: Value[];
  site: ts.Node;
  within: Guard;
  phase: number;
}

/** By the `perUse` of an agent, which every view of it shares. */
const made = new WeakMap<CallCount, Settings>();

export function newAgent(ev: Evaluator, settings: Value, site: ts.Node): Value {
  const options = new Options(ev, [settings], site);
  const model = costOfModel(ev, options.get("model"), site);
  const isSettled = ["prepareCall", "prepareStep"].every((key) => options.given(key).length === 0);
  const own = unmeteredAt(ev, isSettled ? model : { most: 1 }, options.placesOf("model"), site);
  const inTools = ev.modelCalls.unmeteredBehind(ev.anyOf(options.get("tools")), site) ?? [];
  const perUse = { ...uncounted("unknown-make", site), unmetered: [...own, ...(model.unmetered ?? []), ...inTools] };
  made.set(perUse, { values: [snapshot(ev, settings), settings], site, within: ev.now.guard, phase: ev.now.phase });
  return ev.unknown(site, { perUse, madeIn: ev.now.phase });
}

export function isMadeAgent(value: Single | undefined): boolean {
  return value?.kind === "unknown" && value.perUse !== undefined && made.has(value.perUse);
}

/** One `generate` or `stream`, of any one of some agents. */
export function costOfAgent(ev: Evaluator, agents: readonly Single[], call: Options, site: ts.Node): CallCount {
  followCallbacksIn(ev, call, site);
  const costOfOne = (agent: Single): CallCount => {
    const perUse = agent.kind === "unknown" ? agent.perUse : undefined;
    const settings = perUse && made.get(perUse);
    if (!settings) {
      const { isInRun } = costOfModel(ev, [agent], site);
      const isOwn = agent.kind !== "unknown";
      const unmetered = unmeteredAt(ev, { most: 1, isInRun: isOwn ? undefined : isInRun }, [], site);
      return { ...uncounted("unknown-make", site), unmetered };
    }
    // What another function has made is known under the guards of that function.
    if (settings.phase !== 0 && settings.phase !== ev.now.phase) return perUse;
    const cost = costOfSettings(ev, new Options(ev, settings.values, settings.site, settings.within), call, site);
    if (OVERRIDES.every((key) => call.given(key).length === 0)) return cost;
    const doubt = call.given("model").length > 0 ? [{ cause: "unknown", span: spanOf(site) } as const] : [];
    return allOf([cost, { ...uncounted("stop-when", site), unmetered: doubt }]);
  };
  return dearestOf(agents.map(costOfOne));
}

function costOfSettings(ev: Evaluator, settings: Options, call: Options, site: ts.Node): CallCount {
  const costs = settings.get("prepareCall").map((prepare) => {
    if (prepare === UNDEFINED) return costOfCall(ev, settings, settings.site, STEPS);
    const given = argumentOfPrepareCall(ev, settings, call, site);
    const returned = awaited(ev, callValue(ev, prepare, [one(given)], site));
    const prepared = ev.each(returned, (result) => (result.kind === "constant" ? given : result));
    // What it returns takes the place of all the settings, so with no `stopWhen` there is one step.
    return costOfCall(ev, new Options(ev, [prepared], settings.site), settings.site, 1);
  });
  return dearestOf(costs);
}

function argumentOfPrepareCall(ev: Evaluator, settings: Options, call: Options, site: ts.Node): Value {
  const byDefault = ev.ofType(site, () => undefined, { stopsAfter: STEPS });
  const valueOf = (from: Options, key: string): Value =>
    ev.anyOf(from.get(key).map((value) => (value !== UNDEFINED ? value : key === "stopWhen" ? byDefault : ABSENT)));
  const entries = [
    ...call.keys().map((key) => [key, valueOf(call, key)] as const),
    ...[...settings.keys(), "stopWhen"].map((key) => [key, valueOf(settings, key)] as const),
  ];
  const object = objectOf(ev, site, Object.fromEntries(entries));
  for (const [key, property] of object.properties) property.node = settings.placesOf(key)[0] ?? site;
  if (settings.isOpen()) object.open = ALWAYS;
  return object;
}
