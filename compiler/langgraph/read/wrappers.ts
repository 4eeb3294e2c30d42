// The functions of tracing libraries and of Node that run a callback once and give its result. Many projects put each node in one.
import { methodOf, symbolOf, syntaxPart, ts, unwrap } from "../../typescript/index.js";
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
  const callback = args[1]?.value;
  if (callback?.kind === "function" && ev.now.phase > 0 && runsInStorage(ev, site))
    return callValue(ev, callback, args.slice(2), site);
  if (!WRAPS.test(callee) || first?.kind !== "function") return undefined;
  const { imports } = site.getSourceFile();
  if (!(imports as ts.StringLiteral[]).some(({ text }) => WRAPPERS_HOME.test(text))) return undefined;
  return native((given, at) => started(ev, at, () => callValue(ev, first, given.map(one), at)));
}

/** Whether a call is `storage.run(store, callback, ...args)` of an `AsyncLocalStorage`. */
function runsInStorage(ev: Evaluator, call: ts.CallExpression): boolean {
  if (methodOf(call) !== "run") return false;
  const owner = unwrap((unwrap(call.expression) as ts.PropertyAccessExpression).expression);
  const declaration = symbolOf(ev, owner)?.valueDeclaration;
  const value = declaration && syntaxPart(declaration, "initializer");
  return value !== undefined && isNewStorage(value as ts.Expression);
}

/** It may be kept across reloads, as in `globalThis.storage ??= new AsyncLocalStorage()`. */
function isNewStorage(value: ts.Expression): boolean {
  const bare = unwrap(value);
  if (ts.isBinaryExpression(bare)) return isNewStorage(bare.right);
  return ts.isNewExpression(bare) && /(^|\.)AsyncLocalStorage$/.test(bare.expression.getText());
}
