// What one request to a model costs, and whether the model has passed through `inRun`.
import {
  calleeOf,
  descendants,
  isAccess,
  isType,
  sourceKey,
  spanOf,
  symbolOf,
  ts,
  unwrap,
} from "../../typescript/index.js";
import { countApart, dearestOf, functionOf, uncounted } from "../../read/evaluate/index.js";
import type { CallCount, Closure, Evaluator, Single, Unknown, Value } from "../../read/evaluate/index.js";

export const REQUESTS = ["doGenerate", "doStream"];

/** For any one of some models. Its `unmetered` are the calls that are made beside the request, as by a middleware. */
export function costOfModel(ev: Evaluator, models: readonly Single[], site: ts.Node): CallCount {
  const marks = models.map((model) => isInRun(ev, model));
  return {
    ...dearestOf([{ most: 1 }, ...models.map((model) => costOfOne(ev, model, site))]),
    isInRun: marks.includes(false) ? false : marks.includes(undefined) ? undefined : true,
  };
}

/** The meter sees one call for each request, however many the model makes of it. */
export function meteredModel(ev: Evaluator, model: Value, site: ts.Node): CallCount {
  const cost = costOfModel(ev, ev.singles(model), site);
  // What a package's wrapper does is as much its own affair as a client's retries are.
  const isSeveral = cost.most > 1 && cost.uncounted?.cause !== "handed";
  return { ...cost, isInRun: true, unmetered: isSeveral ? [{ cause: "wrapper", span: spanOf(calleeOf(site)) }] : [] };
}

function costOfOne(ev: Evaluator, model: Single, site: ts.Node): CallCount {
  if (model.kind !== "unknown" && model.kind !== "object") return { most: 1 };
  if (model.kind === "unknown") {
    const { perUse } = model;
    if (perUse?.most) return perUse;
    if (ev.modelCalls.perUse(model, site).uncounted?.cause === "handed") return uncounted("handed", site);
    if (isLost(ev, model) || isProxy(model.node)) return uncounted("not-followed", model.node);
  }
  // A model of the user's own counts as one call, or as those that it passes on.
  const own = requestsOf(ev, model).map((fn) => countApart(ev, fn, site));
  const isHidden = model.kind === "object" && ts.isNewExpression(model.node) && own.some(({ most }) => most > 0);
  const cost = dearestOf(own);
  return isHidden && holdsMadeModel(ev, model) ? uncounted("not-followed", site) : { ...cost, assumes: false };
}

function isProxy(node: ts.Node): boolean {
  return ts.isNewExpression(node) && node.expression.getText() === "Proxy";
}

function requestsOf(ev: Evaluator, model: Single): Closure[] {
  if (model.kind === "object")
    return REQUESTS.flatMap((key) => model.properties.get(key) ?? [])
      .flatMap(({ value }) => ev.singles(value))
      .filter((fn) => fn.kind === "function");
  const type = model.kind === "unknown" ? ev.modelCalls.reach.typeOf(model) : undefined;
  return REQUESTS.flatMap((key) => type?.getProperty(key)?.declarations ?? []).flatMap((one) => functionOf(one) ?? []);
}

/** A method is followed with `this` known by its type, which hides what a model in there was made of. */
function holdsMadeModel(ev: Evaluator, model: Single): boolean {
  return ev.modelCalls.reach.partsOf(model).some((part) => part.kind === "unknown" && (part.perUse?.most ?? 0) > 1);
}

/** Whether a model that is known by its type alone may be one that the spec has wrapped to make more calls. */
function isLost(ev: Evaluator, model: Unknown): boolean {
  return (
    !isGiven(model) &&
    model.madeIn === undefined &&
    mentions(ev, /\bwrap(Generate|Stream)\b/) &&
    mayBeWrapped(ev, model)
  );
}

function mayBeWrapped(ev: Evaluator, { node }: Unknown): boolean {
  const reached = new Set([node]);
  for (const code of reached) {
    for (const name of descendants(code, ts.isIdentifier)) {
      if (name.getText() === "wrapLanguageModel") return true;
      const declaration = symbolOf(ev, name)?.valueDeclaration;
      if (declaration && ev.sources.files.includes(declaration.getSourceFile()))
        for (const source of ev.modelCalls.reach.sourcesOf(declaration)) reached.add(source);
    }
  }
  return false;
}

export function mentions(ev: Evaluator, word: RegExp): boolean {
  return ev.sources.files.some(({ text }) => word.test(text));
}

/** Nothing where that cannot be told. */
export function isInRun(ev: Evaluator, model: Single): boolean | undefined {
  if (model.kind === "constant") return false;
  if (model.kind !== "unknown") return passesOn(ev, model);
  if (model.perUse && "isInRun" in model.perUse) return model.perUse.isInRun;
  // A package has made it of models that are all metered.
  if (model.perUse?.unmetered?.length === 0) return true;
  const type = ev.modelCalls.reach.typeOf(model);
  const isName = !!type && ev.checker.membersOf(type.getNonNullableType()).every((one) => isType(one, "stringLike"));
  if (isName || isGiven(model) || model.madeIn === 0) return false;
  const { node } = model;
  const getsRun =
    ts.isCallExpression(node) && node.arguments.some((one) => ev.checker.getTypeAtLocation(one).getProperty("spend"));
  if (getsRun) return undefined;
  // A function of the context that is given no `run` has none to pass the model through.
  if (ts.isCallExpression(node) && !model.perUse && isOfContext(node.expression)) return false;
  return mentions(ev, /\binRun\b/) ? undefined : false;
}

/** A model of the user's own that only passes its requests on is as metered as the models that it calls. */
function passesOn(ev: Evaluator, model: Single): boolean {
  const counts = requestsOf(ev, model).map((fn) => countApart(ev, fn, fn.node));
  return counts.some(({ most }) => most > 0);
}

/** Whether it is from the state or the context, which are there before `run` is. */
function isGiven(model: Unknown): boolean {
  for (let at: Unknown | undefined = model; at; at = at.owner)
    if (at.partOf !== undefined || isOfContext(at.node)) return true;
  return false;
}

function isOfContext(node: ts.Node): boolean {
  if (ts.isBindingElement(node)) return sourceKey(node) === "context";
  if (ts.isIdentifier(node)) return node.text === "context";
  if (!isAccess(node)) return false;
  return (ts.isPropertyAccessExpression(node) && node.name.text === "context") || isOfContext(unwrap(node.expression));
}
