// Reads the prebuilt agents and the entrypoints of some files. It has a program of its own, so no graph reads otherwise for it.
import type { Span } from "../../../graph/graph.js";
import { descendants, methodOf, spanOf, symbolOf, ts } from "../../../typescript/index.js";
import { evaluate } from "../../../read/evaluate/expressions.js";
import { isLeftOut } from "../../../read/evaluate/values.js";
import { entriesOf } from "../arguments.js";
import { follower } from "../find.js";
import { placeId } from "../models/provenance.js";
import { loadProject, ProjectSources, type Workspaces } from "../program.js";
import { callersOf, functionAround, nameAt, nameOfFunction } from "../syntax.js";
import { limitOf } from "./bounds.js";
import { AgentEvaluator, type AgentCall } from "./evaluator.js";
import { unbounded, weakestOf, type AgentKind, type AgentLimit } from "./limit.js";
import { callsByName, MOST_CALLER_LEVELS, type AgentFiles } from "./names.js";

const MOST_CALLERS = 8;
const TAKES_CONFIG = /^(invoke|stream|streamEvents|batch|withConfig)$/;

export interface FoundAgent {
  kind: AgentKind;
  name: string;
  span: Span;
  limit: AgentLimit;
  /** Where it is given a `recursionLimit`. `null` if only a run can tell which. */
  recursionLimits: { span: Span; steps: number | null }[];
}

/** `placeOf` words a place for a note. */
export function readAgents(
  { names, makers, users }: AgentFiles,
  workspaces: Workspaces,
  placeOf: (span: Span) => string,
): FoundAgent[] {
  const { program } = loadProject([...new Set([...makers, ...users])], workspaces);
  const files = makers.flatMap((file) => program.getSourceFile(file) ?? []);
  if (files.length === 0) return [];
  const ev = new AgentEvaluator(new ProjectSources(program, files[0]!), files);
  const sites = files.flatMap((file) => callsByName(file, names)).filter((site) => ev.kindOf(site));
  const follow = follower(ev);

  /** What an agent is made with by way of `call`: with any arguments, or else with those of each caller. */
  const limitThrough = (site: ts.Node, call: ts.Node, level: number): AgentLimit => {
    const fn = functionAround(call);
    const holder = !fn || ts.isConstructorDeclaration(fn) ? ts.findAncestor(call, ts.isClassLikeDeclaration) : fn;
    ev.load(call.getSourceFile());
    follow(call);
    const isIt = ({ site: own, through }: AgentCall): boolean =>
      own === site && through.includes(call) && (!holder || through[0] === holder);
    const readings = ev.agents.filter(isIt).map((one) => ev.activate(undefined, () => limitOf(ev, one, placeOf)));
    const limit =
      readings.length > 0 ? weakestOf(readings) : unbounded("unknown", "the code that makes it cannot be followed");
    const callers = limit.calls !== null || level === MOST_CALLER_LEVELS ? [] : callersOf(ev, fn);
    if (callers.length === 0 || callers.length > MOST_CALLERS || isPassedOn(ev, fn!)) return limit;
    const byCallers = weakestOf(callers.map((caller) => limitThrough(site, caller, level + 1)));
    return byCallers.boundedBy === "unknown" && limit.boundedBy !== "unknown" ? limit : byCallers;
  };
  const limitAt = (site: ts.Node): AgentLimit => {
    try {
      return limitThrough(site, site, 0);
    } catch (error) {
      if (process.env.GRAPHC_DEBUG) throw error;
      return unbounded("unknown", `graphc failed on it (${String(error)})`);
    }
  };
  const limits = sites.map(limitAt);
  const set = sites.length > 0 ? recursionLimitsIn(ev) : [];
  return sites.map((site, at) => ({
    kind: ev.kindOf(site)!,
    name: nameAt(site),
    span: spanOf(site.expression),
    limit: limits[at]!,
    recursionLimits: set.filter(({ of }) => of.includes(placeId(site))).map(({ span, steps }) => ({ span, steps })),
  }));
}

/** Whether a function is used as a value or under another name, so that its calls are not all to be found. */
function isPassedOn(ev: AgentEvaluator, fn: ts.Node): boolean {
  const name = nameOfFunction(fn)!;
  const isDefault = (at: ts.Node): boolean =>
    !!(ts.getCombinedModifierFlags(at as ts.Declaration) & ts.ModifierFlags.Default);
  const isValue = (node: ts.Node): boolean => {
    if (!ts.isIdentifier(node) || node.text !== name) return false;
    const use = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : node;
    const { parent } = use;
    const isPlain =
      (ts.isCallOrNewExpression(parent) && parent.expression === use) ||
      ((ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent)) && !parent.propertyName) ||
      ts.isTypeReferenceNode(parent) ||
      ts.isTypeQueryNode(parent) ||
      ((parent === fn || parent === fn.parent) && !isDefault(parent));
    return !isPlain && symbolOf(ev, node)?.declarations?.some((one) => one === fn || one === fn.parent) === true;
  };
  const files = ev.sources.program.codeFiles().filter(({ text }) => text.includes(name));
  return files.some((file) => descendants(file, isValue).length > 0);
}

/** The calls that give something a `recursionLimit`, with the places where that thing may have been made. */
function recursionLimitsIn(ev: AgentEvaluator): (FoundAgent["recursionLimits"][number] & { of: string[] })[] {
  const files = ev.sources.program.codeFiles().filter(({ text }) => text.includes("recursionLimit"));
  const calls = files.flatMap((file) => descendants(file, (node) => TAKES_CONFIG.test(methodOf(node))));
  return (calls as ts.CallExpression[]).flatMap((call) => {
    const config = call.arguments[methodOf(call) === "withConfig" ? 0 : 1];
    const of = ev.modelCalls.tracer
      .trace(call.expression)
      .flatMap((one) => (one.kind === "runnable" && one.made) || []);
    if (!config || of.length === 0) return [];
    const found: ReturnType<typeof recursionLimitsIn> = [];
    ev.apart(config, () =>
      ev.each(evaluate(ev, config, undefined), (value) => {
        const given = entriesOf(ev, { value, syntax: config }).entries.get("recursionLimit");
        const values = (given ? ev.singles(given.value) : []).filter((one) => !isLeftOut(one));
        const most = Math.max(...values.map((one) => (one.kind === "constant" ? Number(one.value) : NaN)));
        if (values.length > 0) found.push({ of, span: spanOf(given!.key), steps: Number.isFinite(most) ? most : null });
        return value;
      }),
    );
    return found;
  });
}
