// Says where a model reaches the SDK without having passed through `inRun`.
import type { Unmetered } from "../../graph/effects.js";
import { calleeOf, descendants, spanOf, ts, unwrap } from "../../typescript/index.js";
import type { CallCount, Evaluator, Single } from "../../read/evaluate/index.js";
import { callsOfType, isLanguageModel } from "./declarations.js";
import { editsToWrap, isInRunCall } from "./in-run-edits.js";
import { isInRun } from "./models.js";

/** `keys` are where the options of the call at `site` have their `model`. */
export function unmeteredAt(ev: Evaluator, model: CallCount, keys: readonly ts.Node[], site: ts.Node): Unmetered[] {
  if (model.isInRun) return [];
  const key = keys.length === 1 && ts.isObjectLiteralElement(keys[0]!.parent) ? keys[0]!.parent : undefined;
  const isInCall = key !== undefined && ts.findAncestor(key, (around) => around === site) !== undefined;
  const span = spanOf(isInCall ? key : calleeOf(site));
  if (model.isInRun === undefined) return [{ cause: "unknown", span }];
  return [{ cause: "bare", span, edits: editsToWrap(ev, key, site) }];
}

const bareCalls = new WeakMap<ts.SourceFile, boolean>();

export function mayBeUnmetered(ev: Evaluator, value?: Single): boolean {
  if (!value) return ev.sources.files.some((file) => hasBareCall(ev, file));
  if (value.kind !== "unknown") return false;
  if (value.perUse) return "isInRun" in value.perUse && !value.perUse.isInRun;
  const type = ev.modelCalls.reach.typeOf(value);
  return !!type && ev.checker.membersOf(type).some((one) => callsOfType(one) > 0) && !isInRun(ev, value);
}

/** Whether some call that asks a model is not plainly given `model: inRun(…)`. */
function hasBareCall(ev: Evaluator, file: ts.SourceFile): boolean {
  const { checker } = ev;
  const isBare = (call: ts.Node): boolean => {
    if (!ts.isCallOrNewExpression(call)) return false;
    const callee = unwrap(call.expression);
    if (ts.isPropertyAccessExpression(callee) && /^do(Generate|Stream)$/.test(callee.name.text))
      return isLanguageModel(checker.getTypeAtLocation(callee.expression));
    if (callsOfType(checker.getTypeAtLocation(callee)) === 0) return false;
    const [options] = call.arguments ?? [];
    const given = options && ts.isObjectLiteralExpression(options) ? options.properties : [];
    return !given.some(
      (one) => ts.isPropertyAssignment(one) && one.name.getText() === "model" && isInRunCall(ev, one.initializer),
    );
  };
  if (!bareCalls.has(file))
    bareCalls.set(
      file,
      /(generate|stream)(Text|Object)|ToolLoopAgent|do(Generate|Stream)/.test(file.text) &&
        descendants(file, isBare).length > 0,
    );
  return bareCalls.get(file)!;
}
