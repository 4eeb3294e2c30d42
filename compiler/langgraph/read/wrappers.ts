// The functions of tracing libraries that run a callback once and give its result. Many projects put each node in one.
import { ts, unwrap } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { one } from "../../read/evaluate/lists.js";
import { started } from "../../read/evaluate/promises.js";
import { native, type Item, type Value } from "../../read/evaluate/values.js";

/** Those of OpenTelemetry, Sentry and Langfuse. */
const RUNS = /(^|\.)(startActiveSpan|startActiveObservation|propagateAttributes|Sentry\.startSpan|context\.with)$/;
/** Those of LangSmith, Langfuse and Braintrust, which give a function that does the same as the one they are given. */
const WRAPS = /^(traceable|observe|wrapTraced)$/;
const WRAPPERS_HOME = /^(langsmith|@langfuse\/|braintrust)/;

/** What a call of a function with no body gives, if it is one of these. */
export function callWrapper(ev: Evaluator, args: readonly Item[], site: ts.Node): Value | undefined {
  if (!ts.isCallExpression(site) || args.some(({ many }) => many)) return undefined;
  const callee = unwrap(site.expression).getText();
  const [first, last] = [args[0]?.value, args.at(-1)?.value];
  if (RUNS.test(callee) && last?.kind === "function" && ev.now.phase > 0)
    return callValue(ev, last, [one(ev.ofType(site, () => undefined))], site);
  if (!WRAPS.test(callee) || first?.kind !== "function") return undefined;
  const { imports } = site.getSourceFile();
  if (!(imports as ts.StringLiteral[]).some(({ text }) => WRAPPERS_HOME.test(text))) return undefined;
  return native((given, at) => started(ev, at, () => callValue(ev, first, given.map(one), at)));
}
