// Finds the agents that `createReactAgent` and `createAgent` make, behind the variables and factories that hold them.
import { contains, descendants, ts, unwrap } from "../../typescript/index.js";
import { evaluate } from "../../read/evaluate/expressions.js";
import { ALWAYS } from "../../read/evaluate/guards.js";
import { tryFollowing } from "../read/arguments.js";
import type { Argument, Builder } from "../read/model.js";
import { addChannels, emptyState } from "../read/state.js";
import { functionAround } from "../read/syntax.js";
import { isConst, isReference, isTopLevel, propertiesOf, sidesOf } from "./names.js";
import type { Survey } from "./survey.js";

export interface Prebuilt {
  maker: "createReactAgent" | "createAgent";
  /** The call of the maker. */
  call: ts.CallExpression;
  /** The call that gives this agent: that one, or one of a factory around it. */
  site: ts.CallExpression;
  /** The parameters and constants of a factory or a node, whose values are written out where they are used. */
  inlined: Map<ts.Node, ts.Expression>;
}

const MOST_STEPS = 8;

/** The name of what `langchain` exports, if an expression is that. */
export function langChainName(survey: Survey, node: ts.Node): string | undefined {
  const { via } = survey.lookUp(node);
  return via && /^(npm:)?langchain(@[^/]*)?$/.test(via.from) ? via.imported : undefined;
}

export function makerOf(survey: Survey, node: ts.Node): Prebuilt["maker"] | undefined {
  if (!ts.isCallExpression(node) || node.arguments.length !== 1) return undefined;
  if (survey.lookUp(node.expression).library === "createReactAgent") return "createReactAgent";
  return langChainName(survey, node.expression) === "createAgent" ? "createAgent" : undefined;
}

function bare(node: ts.Expression): ts.Expression {
  const inner = unwrap(node);
  return ts.isAwaitExpression(inner) ? bare(inner.expression) : inner;
}

/** What an expression is, behind any constants that name it. */
export function behindNames(survey: Survey, start: ts.Expression, inlined?: Prebuilt["inlined"]): ts.Expression {
  let node = bare(start);
  for (let step = 0; step < MOST_STEPS; step++) {
    const [held] = survey.lookUp(node).declarations;
    const own = held && ts.isVariableDeclaration(held) && isConst(held) ? held.initializer : undefined;
    const next = held && (inlined?.get(held) ?? (ts.isExportAssignment(held) ? held.expression : own));
    if (!next) break;
    node = bare(next);
  }
  return node;
}

/** The agent that an expression stands for. */
export function prebuiltAt(survey: Survey, given: ts.Node): Prebuilt | undefined {
  if (!ts.isExpression(given)) return undefined;
  const site = behindNames(survey, given);
  const [owner, member] = sidesOf(site) ?? [];
  if (member?.text === "graph") return ts.isIdentifier(owner!) ? prebuiltAt(survey, owner) : undefined;
  if (!ts.isCallExpression(site)) return undefined;
  const [configured, method] = sidesOf(site.expression) ?? [];
  if (method?.text === "withConfig") {
    const keys = [...(propertiesOf(site.arguments[0])?.keys() ?? [""])];
    return keys.every((key) => /^(runName|recursionLimit)$/.test(key)) ? prebuiltAt(survey, configured!) : undefined;
  }
  const maker = makerOf(survey, site);
  return maker ? { maker, call: site, site, inlined: new Map() } : fromFactory(survey, site);
}

/** A factory is followed if it only names some values and returns the agent. */
function fromFactory(survey: Survey, site: ts.CallExpression): Prebuilt | undefined {
  const fn = survey.functionOf(site.expression);
  if (!fn?.body || ts.isMethodDeclaration(fn) || site.arguments.some(ts.isSpreadElement)) return undefined;
  const statements = ts.isBlock(fn.body) ? [...fn.body.statements] : [];
  const last = statements.pop();
  const result = !ts.isBlock(fn.body) ? fn.body : last && ts.isReturnStatement(last) ? last.expression : undefined;
  const call = result && behindNames(survey, result);
  const maker = call && contains(fn, call) ? makerOf(survey, call) : undefined;
  if (!maker || !statements.every(ts.isVariableStatement)) return undefined;
  const inlined = new Map<ts.Node, ts.Expression>();
  for (const [at, parameter] of fn.parameters.entries()) {
    const { name, initializer, dotDotDotToken } = parameter;
    const argument = site.arguments[at] ?? initializer;
    if (argument && !dotDotDotToken && ts.isIdentifier(name)) inlined.set(parameter, argument);
    const parts = ts.isObjectBindingPattern(name) && propertiesOf(argument);
    for (const element of parts ? name.elements : []) {
      const part = (parts as Map<string, ts.Expression>).get((element.propertyName ?? element.name!).getText());
      const value = element.dotDotDotToken ? undefined : (part ?? element.initializer);
      if (value) inlined.set(element, value);
    }
  }
  return { maker, call: call as ts.CallExpression, site, inlined };
}

/** Whether an agent is made while the graph runs, and not beside it. */
export function isMadeInRun(survey: Survey, { site }: Prebuilt): boolean {
  const fn = functionAround(site);
  const [root] = survey.builders;
  const builds = (builder: Builder): boolean => builder === root || !survey.agents.has(builder);
  return !!fn && !!root && !survey.builders.some((builder) => builds(builder) && contains(fn, builder.site));
}

/**
 * Adds the local constants of a factory or a node to `inlined`. Gives a variable that cannot be parted from its function,
 * if the agent uses one.
 */
export function inlineLocals(survey: Survey, agent: Prebuilt): ts.Node | undefined {
  const { call, site, inlined } = agent;
  const isInRun = isMadeInRun(survey, agent);
  const factory = call === site ? undefined : functionAround(call);
  const isLocal = (declaration: ts.Node): boolean => {
    const fn = functionAround(declaration);
    if (!fn || isTopLevel(declaration)) return false;
    return fn === factory || (isInRun && contains(fn, site) && !survey.builders.some((one) => contains(fn, one.site)));
  };
  const isPlain = (value: ts.Expression): boolean =>
    ts.isArrayLiteralExpression(value)
      ? value.elements.every(isPlain)
      : ts.isIdentifier(value) || ts.isStringLiteralLikeNode(value) || ts.isNumericLiteral(value);
  const parts = new Set<ts.Node>(call.arguments);
  for (const part of parts) {
    if (isInRun && descendants(part, ts.isAwaitExpression).some((one) => !contains(part, functionAround(one)!)))
      return part;
    for (const name of descendants(part, isReference)) {
      const [declaration] = survey.lookUp(name).declarations;
      if (!declaration || contains(part, declaration) || !isLocal(declaration)) continue;
      const own = ts.isVariableDeclaration(declaration) && isConst(declaration) ? declaration.initializer : undefined;
      const value = inlined.get(declaration) ?? own;
      // An object that is written out twice would be two objects.
      const isShared = usesIn(survey, declaration).length > 1;
      if (!value || (isShared && (own !== undefined || !isPlain(value)))) return name;
      inlined.set(declaration, value);
      parts.add(value);
    }
  }
  return undefined;
}

/** The uses of a function's own variable. */
export function usesIn(survey: Survey, local: ts.Node): ts.Node[] {
  const { name } = local as ts.VariableDeclaration;
  const isUse = (node: ts.Node): boolean =>
    node !== name && isReference(node) && node.text === name.getText() && survey.lookUp(node).declarations[0] === local;
  return descendants(functionAround(local)!, isUse);
}

/** An agent as a graph with no calls, which gives it a state and a spec of its own. */
export function builderOf({ ev }: Survey, { site }: Prebuilt, options: ReadonlyMap<string, ts.Expression>): Builder {
  const argument = (key: string): Argument | undefined => {
    const syntax = options.get(key);
    const value = syntax && tryFollowing(ev, () => evaluate(ev, syntax, ev.load(syntax.getSourceFile())));
    return value && { value, syntax };
  };
  const state = { ...emptyState(), schema: argument("stateSchema"), context: argument("contextSchema") };
  const { schema } = state;
  if (schema) tryFollowing(ev, () => addChannels(state, ev.library.schemas, schema));
  else state.open = options.has("stateSchema");
  if (!state.channels.some(({ name }) => name === "messages"))
    state.channels.unshift({ name: "messages", reducer: "messages", syntax: site });
  return { site, state, calls: [], gaps: [], guard: ALWAYS };
}
