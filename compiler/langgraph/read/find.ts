// Finds the builders of a project. Modules are followed first. A function that builds and that no module calls is then
// followed with unknown arguments and, where that leaves questions open, from its callers.
import { groupBy, memo } from "../../graph/collections.js";
import { START } from "../../graph/graph.js";
import { baseOf, descendants, methodOf, symbolOf, ts, unwrap } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import { evaluate } from "../../read/evaluate/expressions.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { one } from "../../read/evaluate/lists.js";
import { runStatement } from "../../read/evaluate/statements.js";
import { newScope, UNDEFINED, type Item, type Value } from "../../read/evaluate/values.js";
import { tryFollowing } from "./arguments.js";
import { keyOf } from "./builder.js";
import type { ProjectEvaluator } from "./evaluator.js";
import { callsOf, isCompiled, sitesOf, type Builder, type RecordedCall } from "./model.js";
import type { LoadedProject } from "./program.js";
import { isSameReading } from "./same.js";
import { emptyState } from "./state.js";
import { stubAt } from "./stubs.js";
import { callersOf, functionAround, isBuildingCall, MENTIONS_BUILDER, openToOthers } from "./syntax.js";

const MOST_CALLER_LEVELS = 2;
const MOST_CALLERS = 8;

export function findBuilders(
  ev: ProjectEvaluator,
  files: readonly ts.SourceFile[],
  usersOf: LoadedProject["usersOf"],
): Builder[] {
  const { builders } = ev.library;
  const everywhere = (test: (node: ts.Node) => boolean): ts.Node[] => files.flatMap((file) => descendants(file, test));
  const sites = everywhere((node) => ts.isNewExpression(node) && isGraphClass(ev, node.expression));
  const calls = everywhere(isBuildingCall);
  const follow = follower(ev);
  const followUnmet = (nodes: readonly ts.Node[]): void => {
    for (const node of nodes) if (!builders.some((builder) => sitesOf(builder).includes(node))) follow(node);
  };
  for (const site of sites) ev.load(site.getSourceFile());
  followUnmet(sites);

  // Other libraries have an `addNode` or a `compile` too, so only code that can get hold of a builder is followed.
  const fileOf = (node: ts.Node): string => node.getSourceFile().fileName;
  const unfinished = builders.filter((builder) => !isCompiled(builder));
  const users = usersOf(unfinished.map(({ site }) => fileOf(site)));
  const compiles = everywhere((node) => methodOf(node) === "compile");
  const outermost = calls.filter((call) => !functionAround(functionAround(call) ?? call));
  for (const file of files) if (users.has(file.fileName)) ev.load(file);
  followUnmet([...compiles, ...outermost].filter((node) => users.has(fileOf(node))));

  let wanting = sites.filter((site) => !builders.some((builder) => builder.site === site && unknownsOf(builder) === 0));
  for (const site of wanting) follow(site, "with defaults");
  for (let level = 0; level < MOST_CALLER_LEVELS; level++) {
    wanting = wanting.flatMap((node) => callersOf(ev, functionAround(node)).slice(0, MOST_CALLERS));
    for (const node of wanting) follow(node);
  }

  for (const site of sites) if (!builders.some((builder) => builder.site === site)) followFrom(ev, site);

  const recorded = new Set(builders.flatMap((builder) => builder.calls.map(({ site }) => site)));
  const lost = calls.filter((call) => {
    const fn = functionAround(call);
    const isUnfollowed = fn && !ev.followed.has(fn) && !ts.isConstructorDeclaration(fn);
    return !recorded.has(call) && (ev.strays.has(call) || isUnfollowed);
  });
  for (const builder of builders) noteGaps(ev, builder, lost);
  const unmet = sites
    .filter((site) => !builders.some((builder) => builder.site === site))
    .map((site): Builder => {
      const gaps: Builder["gaps"] = [{ cause: "unfollowed", syntax: site }];
      return { site, state: emptyState(), calls: [], gaps, guard: NEVER };
    });
  return [...[...groupBy(builders, ({ site }) => site).values()].flatMap((all) => fullest(ev, all)), ...unmet];
}

/** Whether an expression names `StateGraph`, under any alias, or a class that extends it. */
function isGraphClass(ev: ProjectEvaluator, expression: ts.Expression, depth = 0): boolean {
  const callee = unwrap(expression);
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  const symbol = symbolOf(ev, name);
  const declaration = symbol?.valueDeclaration;
  if (declaration && ts.isClassLikeDeclaration(declaration)) {
    const base = baseOf(declaration);
    return base !== undefined && depth < 8 && isGraphClass(ev, base.expression, depth + 1);
  }
  const isStub = declaration && stubAt(declaration.getSourceFile().fileName);
  return /^(State|Message)Graph$/.test(isStub ? symbol.name : name.getText());
}

/** Gives a function that follows the code around a node, unless that has been done. */
export function follower(ev: ProjectEvaluator): (node: ts.Node, how?: "with defaults") => void {
  const unknowns = (fn: ts.SignatureDeclaration | undefined): Item[] =>
    (fn?.parameters ?? []).map(({ name }) => one(ev.unknown(name)));
  const call = (node: ts.FunctionLikeDeclaration | ts.ClassLikeDeclaration, args: Item[], self?: Value): Value => {
    const scope = { ...ev.load(node.getSourceFile()), self };
    return ev.apart(node, () => callValue(ev, { kind: "function", node, scope }, args, node, self));
  };
  const instanceOf = memo((type: ts.ClassLikeDeclaration) => {
    const self = call(type, unknowns(type.members.find(ts.isConstructorDeclaration)));
    // Whoever holds the instance may have called these first.
    for (const method of openToOthers(type)) ev.forget(method, { scope: undefined, self });
    return self;
  });
  const done = new Set<ts.Node>();
  return (node, how) => {
    const fn = functionAround(node);
    const member = ts.findAncestor(node, (at) => at.parent && ts.isClassLikeDeclaration(at.parent));
    const isStatic = member && ts.getCombinedModifierFlags(member as ts.Declaration) & ts.ModifierFlags.Static;
    const wasFollowed = fn && ev.followed.has(fn);
    ev.load(node.getSourceFile());
    const self = member && !isStatic ? instanceOf(member.parent as ts.ClassLikeDeclaration) : undefined;
    if (!fn?.body || ts.isConstructorDeclaration(fn)) return;
    const withDefaults = (item: Item, at: number): Item => (fn.parameters[at]!.initializer ? one(UNDEFINED) : item);
    if (how && fn.parameters.some(({ initializer }) => initializer)) call(fn, unknowns(fn).map(withDefaults), self);
    if (done.has(fn) || (!wasFollowed && ev.followed.has(fn))) return;
    done.add(fn);
    call(fn, unknowns(fn), self);
  };
}

/** Where a function is too much to follow up to its builder, it is followed from there. Earlier constants are worked out on demand. */
function followFrom(ev: ProjectEvaluator, site: ts.Node): void {
  const body = functionAround(site)?.body;
  if (!body || !ts.isBlock(body)) return;
  const rest = body.statements.filter(({ end }) => end >= site.end);
  const last = rest.findLastIndex((statement) => MENTIONS_BUILDER.test(statement.getText()));
  const scope = newScope(ev.load(site.getSourceFile()), true);
  ev.apart(site, () => {
    for (const statement of rest.slice(0, last + 1)) {
      if (!ts.isReturnStatement(statement)) runStatement(ev, statement, scope);
      else if (statement.expression) evaluate(ev, statement.expression, scope);
    }
    return UNDEFINED;
  });
}

function noteGaps(ev: ProjectEvaluator, builder: Builder, lost: readonly ts.Node[]): void {
  const { guards } = ev;
  const { site, calls, gaps } = builder;
  const compiles = callsOf(builder, "compile");
  const isOptional = ({ kind, guard }: RecordedCall): boolean =>
    kind !== "compile" &&
    (compiles.length > 0 ? compiles : [builder]).some(
      (end) => tryFollowing(ev, () => guards.without(end.guard, guard)) !== NEVER,
    );
  const optional = calls.find(isOptional);
  if (optional) gaps.push({ cause: "conditional", syntax: optional.site });

  const home = ts.findAncestor(site, ts.isClassLikeDeclaration) ?? functionAround(site) ?? site.getSourceFile();
  const near = lost.find((call) => ts.findAncestor(call, (at) => at === home));
  if (near) gaps.push({ cause: "call", syntax: near });
  // LangGraph refuses a graph with no node, so one that seems to have none has not been read.
  if (gaps.length === 0 && compiles.length > 0 && callsOf(builder, "node").length === 0) {
    const [adds] = descendants(home, (node) => /^add(Node|Sequence)$/.test(methodOf(node)));
    if (adds) gaps.push({ cause: "nodes", syntax: adds });
  }
  const hasStart = calls.some((call) => "from" in call && [call.from].flat().some(({ text }) => text === START));
  if (compiles.length === 0 && !hasStart) gaps.push({ cause: "unfinished", syntax: site });
}

/** How much a reading leaves open. */
function unknownsOf(builder: Builder): number {
  const functions = builder.calls.flatMap((call) =>
    call.kind === "node" ? call.action : call.kind === "router" ? call.router : [],
  );
  const guards = new Set(builder.calls.map(({ guard }) => guard));
  return (
    builder.gaps.length * 100 +
    (isCompiled(builder) ? 0 : 50) +
    Number(guards.size > 1) +
    Number(builder.state.open) +
    functions.filter(({ value }) => value.kind === "unknown").length
  );
}

/** Of the readings of one `new StateGraph`, those that no other makes needless. Callers may build different graphs. */
function fullest(ev: ProjectEvaluator, readings: Builder[]): Builder[] {
  const kept: Builder[] = [];
  const shapeOf = memo(
    (builder: Builder) => new Set(builder.calls.filter(({ kind }) => kind !== "compile").map(keyOf)),
  );
  for (const builder of readings.toSorted((a, b) => unknownsOf(a) - unknownsOf(b) || b.calls.length - a.calls.length)) {
    const covers = (other: Builder): boolean =>
      [...shapeOf(builder)].every((key) => shapeOf(other).has(key)) &&
      (!isCompiled(builder) || shapeOf(other).size === shapeOf(builder).size);
    // One reading with gaps says all there is to say, and none is needed where callers have filled them.
    const isSpeltOut =
      builder.gaps.length > 0 &&
      (kept.some(({ gaps }) => gaps.length > 0) ||
        builder.calls.every(({ site }) => kept.some(({ calls }) => calls.some((call) => call.site === site))));
    if (kept.length === 0 || !(isSpeltOut || kept.some(covers))) kept.push(builder);
    else if (isCompiled(builder) && builder.gaps.length === 0) {
      const first = kept.find(covers)!;
      if (![first, ...(first.alike ?? [])].some((other) => isSameReading(ev, other, builder)))
        (first.alike ??= []).push(builder);
    }
  }
  return kept;
}
