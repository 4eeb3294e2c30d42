// What a middleware makes of one request.
import { calleeOf, spanOf, type ts } from "../../typescript/index.js";
import { allOf, ALWAYS, countApart, dearestOf, native, objectOf, timesOf } from "../../read/evaluate/index.js";
import { uncounted, UNDEFINED } from "../../read/evaluate/index.js";
import type { CallCount, Evaluator, Single, Value } from "../../read/evaluate/index.js";
import { sdkName } from "./declarations.js";
import { Options } from "../agents/index.js";

/** One request to a model inside any one of some middlewares, or lists of them. */
export function wrapped(ev: Evaluator, inner: CallCount, middlewares: readonly Single[], site: ts.Node): CallCount {
  const around = (count: CallCount, middleware: Single): CallCount => {
    if (middleware === UNDEFINED || isOfSdk(ev, middleware)) return count;
    if (middleware.kind === "object") return throughHooks(ev, count, new Options(ev, [middleware], site, ALWAYS));
    if (middleware.kind !== "list" || middleware.unstable) return handed(count, site);
    return middleware.items.reduceRight((sofar, { value, many, when }) => {
      const more = wrapped(ev, sofar, ev.singles(value, ALWAYS), site);
      if (many && more.most > sofar.most) return timesOf(more, Infinity, uncounted("loop", site));
      return when === ALWAYS ? more : dearestOf([sofar, more]);
    }, count);
  };
  return { ...dearestOf([inner, ...middlewares.map((one) => around(inner, one))]), isInRun: inner.isInRun };
}

/** Each of the SDK's own makes one request of one. */
function isOfSdk({ checker }: Evaluator, middleware: Single): boolean {
  if (middleware.kind !== "unknown" || middleware.madeIn === undefined) return false;
  const [signature] = checker.getTypeAtLocation(calleeOf(middleware.node)).getCallSignatures();
  return sdkName(signature?.declaration).endsWith("Middleware");
}

function handed(count: CallCount, site: ts.Node): CallCount {
  return { ...uncounted("handed", site), unmetered: count.unmetered };
}

function throughHooks(ev: Evaluator, inner: CallCount, hooks: Options): CallCount {
  const { site } = hooks;
  const request = { ...inner, unmetered: inner.unmetered ?? [] };
  const args = (): Value[] => {
    const send: Value = {
      ...native((_, at) => (ev.modelCalls.add(request, at), ev.mayThrow(), ev.unknown(at))),
      callsModels: true,
      onHandOver: (at) => ev.modelCalls.add(handed(request, at), at),
    };
    // Whether this model is metered is judged where the wrapped one is used.
    const model = ev.ofType(site, () => undefined, { perUse: { ...request, isInRun: true } });
    const given = { doGenerate: send, doStream: send, model, params: ev.ofType(site, () => undefined) };
    return [objectOf(ev, site, { ...given, type: ev.ofType(site, () => undefined) })];
  };
  const costOf = (key: string, otherwise: CallCount): CallCount =>
    dearestOf(
      hooks.get(key).map((hook) => {
        if (hook === UNDEFINED) return otherwise;
        return hook.kind === "function" ? countApart(ev, hook, site, args) : handed(inner, site);
      }),
    );
  const count = allOf([
    costOf("transformParams", { most: 0 }),
    dearestOf([costOf("wrapGenerate", inner), costOf("wrapStream", inner)]),
  ]);
  const isLost = count.uncounted?.cause === "not-followed" && !count.unmetered;
  return { ...count, assumes: false, ...(isLost && { unmetered: [{ cause: "unknown", span: spanOf(site) }] }) };
}
