// The edits that pass a model through `inRun`.
import type { Edit } from "../../graph/span.js";
import { imported } from "../../fixes/edits/imports.js";
import { runAt } from "../../fixes/edits/run.js";
import { insertion } from "../../fixes/edits/text.js";
import { isBinding, ownerOf, symbolOf, ts, unwrap, usesOf, type Binding } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/index.js";

export const ENTRY = "graphc/ai";
/** How many helpers a model is followed up through, in search of a `run`. */
const DEEPEST = 3;

function isInRunSymbol({ sources }: Evaluator, symbol: Binding | undefined): boolean {
  return symbol?.name === "inRun" && !!symbol.valueDeclaration && sources.isGraphc(symbol.valueDeclaration);
}

export function isInRunCall(ev: Evaluator, expression: ts.Expression): boolean {
  const call = unwrap(expression);
  return ts.isCallExpression(call) && isInRunSymbol(ev, symbolOf(ev, call.expression));
}

/** `key` gives the call at `site` its model. Nothing where no `run` is in reach. */
export function editsToWrap(
  ev: Evaluator,
  key: ts.ObjectLiteralElement | undefined,
  site: ts.Node,
): Edit[] | undefined {
  const edits = (key && atKey(ev, key)) ?? atCall(ev, site);
  return edits && [...new Map(edits.map((edit) => [JSON.stringify(edit), edit])).values()];
}

function atKey(ev: Evaluator, key: ts.ObjectLiteralElement): Edit[] | undefined {
  if (ts.isPropertyAssignment(key)) return around(ev, key.initializer, 0);
  if (!ts.isShorthandPropertyAssignment(key)) return undefined;
  return withInRun(ev, key, (call) => [insertion(key, key.end, `: ${call}model)`)]) ?? atCallers(ev, key.name, 0);
}

function around(ev: Evaluator, model: ts.Expression, depth: number): Edit[] | undefined {
  const wrap = (call: string): Edit[] => [insertion(model, model.getStart(), call), insertion(model, model.end, ")")];
  return withInRun(ev, model, wrap) ?? atCallers(ev, model, depth);
}

/** A helper with no `run` is given its model by code that may have one. */
function atCallers(ev: Evaluator, model: ts.Node, depth: number): Edit[] | undefined {
  const parameter = ts.isIdentifier(model) ? symbolOf(ev, model)?.valueDeclaration : undefined;
  if (!parameter || !ts.isParameterDeclaration(parameter) || depth === DEEPEST) return undefined;
  // Another type may not take what `inRun` gives.
  if (ev.checker.getTypeAtLocation(parameter).aliasSymbol?.name !== "LanguageModel") return undefined;
  const helper = ownerOf(parameter);
  const place = helper.parameters.indexOf(parameter);
  const all = usesOf(ev.sources, helper.name ? helper : helper.parent).map((use) => {
    const given = ts.isCallExpression(use.parent) && use.parent.expression === use ? [...use.parent.arguments] : [];
    if (!given[place] || given.some(ts.isSpreadElement)) return undefined;
    return isInRunCall(ev, given[place]) ? [] : around(ev, given[place], depth + 1);
  });
  return all.every((edits) => edits !== undefined) && all.flat().length > 0 ? all.flat() : undefined;
}

/** The model of a request is wrapped in place, and one that comes with other options is given again after them. */
function atCall(ev: Evaluator, site: ts.Node): Edit[] | undefined {
  if (!ts.isCallOrNewExpression(site)) return undefined;
  const { expression: callee, arguments: [options] = [] } = site;
  if (ts.isPropertyAccessExpression(callee) && /^do(Generate|Stream)$/.test(callee.name.text))
    return around(ev, callee.expression, DEEPEST);
  if (!options) return undefined;
  const modelOf = (source: ts.Expression): Binding | undefined =>
    ev.checker.getTypeAtLocation(source).getProperty("model");
  const last = ts.isObjectLiteralExpression(options)
    ? options.properties.findLast((one) =>
        ts.isSpreadAssignment(one) ? modelOf(one.expression) : one.name.getText() === "model",
      )
    : undefined;
  const source = last && ts.isSpreadAssignment(last) ? last.expression : options;
  const model = modelOf(source);
  if (!model || isBinding(model, "Optional") || !/^[\w$]+(\.[\w$]+)*$/.test(source.getText())) return undefined;
  return withInRun(ev, site, (call) => {
    const again = `, model: ${call}${source.getText()}.model)`;
    return last
      ? [insertion(last, last.end, again)]
      : [insertion(source, source.getStart(), "{ ..."), insertion(source, source.end, `${again} }`)];
  });
}

/** `edit` gets the text `inRun(run, `. The import and the parameter that this needs are added. */
function withInRun(ev: Evaluator, place: ts.Node, edit: (call: string) => Edit[]): Edit[] | undefined {
  const run = runAt(ev.sources, place);
  const bound = ev.checker.bindingAt("inRun", place, "value");
  if (!run || (bound && !isInRunSymbol(ev, ev.checker.targetOf(bound)))) return undefined;
  const inRun = imported(ev.sources, "inRun", ENTRY, place);
  return [...inRun.edits, ...run.edits, ...edit(`${inRun.name}(${run.name}, `)];
}
