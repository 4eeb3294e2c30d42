import { containsThrow, isAssignment, isVar, literalsOf, symbolOf, ts, varsIn } from "../../typescript/index.js";
import type { Type } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { equal } from "./comparisons.js";
import { markEscaped } from "./escaped.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { ALWAYS, NEVER, TooComplex, type Guard } from "./guards.js";
import { conditionOf, landingOf } from "./lap-paths.js";
import { countedLaps, type Arms } from "./laps.js";
import { exactItems, isUnrolled, itemsOf, someItem, watchItems } from "./lists.js";
import { truthy } from "./logic.js";
import { mostItems, mostKeys } from "./most-items.js";
import { assignTo, bindPattern } from "./patterns.js";
import { awaited } from "./promises.js";
import { looping, repeat } from "./repeat.js";
import { newScope, UNDEFINED, type Scope, type Single, type Value } from "./values.js";

const MOST_LAPS = 10;

/** The paths that have jumped within one function, by where they land. */
interface Jumps {
  returns: [Guard, Value][];
  breaks: Map<ts.Node, Guard>;
  continues: Map<ts.Node, Guard>;
  /** Of the loop that is being followed, if its tests may bound it. */
  arms?: Arms | undefined;
}

/** Follows a function's body, and returns what it returns. */
export function runBody(ev: Evaluator, fn: ts.FunctionLikeDeclaration, scope: Scope): Value {
  const { now, guards } = ev;
  if (!ts.isBlock(fn.body!)) return evaluate(ev, fn.body!, scope);
  const jumps: Jumps = { returns: [], breaks: new Map(), continues: new Map() };
  // A `var` is one variable however often it is declared, and is there before its declaration.
  for (const name of varsIn(fn.body)) {
    const first = symbolOf(ev, name)?.valueDeclaration ?? name.parent;
    if (!scope.slots.has(first)) scope.slots.set(first, { value: UNDEFINED, born: ev.birth() });
  }
  run(ev, fn.body, scope, jumps);
  jumps.returns.push([now.guard, UNDEFINED]);
  now.guard = jumps.returns.reduce((all, [guard]) => guards.or(all, guard), NEVER);
  return ev.choose(jumps.returns);
}

/** Follows one statement of a module. */
export function runStatement(ev: Evaluator, node: ts.Statement, scope: Scope): Value {
  return run(ev, node, scope, { returns: [], breaks: new Map(), continues: new Map() });
}

function run(ev: Evaluator, node: ts.Statement | undefined, scope: Scope, jumps: Jumps): Value {
  const { now, guards } = ev;
  if (!node || now.guard === NEVER) return UNDEFINED;
  ev.tick();
  if (ts.isBlock(node)) for (const statement of node.statements) run(ev, statement, scope, jumps);
  else if (ts.isExpressionStatement(node)) evaluate(ev, node.expression, scope);
  else if (ts.isVariableStatement(node)) declare(ev, node.declarationList, scope);
  else if (ts.isIfStatement(node)) {
    const test = evaluate(ev, node.expression, scope);
    const arm = (holds: boolean) => (): Value => {
      jumps.arms?.set(node, [...(jumps.arms.get(node) ?? []), { holds, guard: now.guard }]);
      return run(ev, holds ? node.thenStatement : node.elseStatement, scope, jumps);
    };
    const follow = (): Value => ev.fork(truthy(ev, test), arm(true), arm(false));
    if (!now.replays?.under(test, follow)) follow();
  } else if (ts.isReturnStatement(node)) {
    const value = node.expression ? evaluate(ev, node.expression, scope) : UNDEFINED;
    jumps.returns.push([now.guard, value]);
    now.guard = NEVER;
  } else if (ts.isThrowStatement(node)) {
    markEscaped(ev, [evaluate(ev, node.expression, scope)]);
    ev.fail();
  } else if (ts.isBreakOrContinueStatement(node)) {
    const landings = ts.isBreakStatement(node) ? jumps.breaks : jumps.continues;
    const target = landingOf(node);
    if (target) landings.set(target, guards.or(landings.get(target) ?? NEVER, now.guard));
    now.guard = NEVER;
  } else if (ts.isSwitchStatement(node)) runSwitch(ev, node, scope, jumps);
  else if (ts.isTryStatement(node)) runTry(ev, node, scope, jumps);
  else if (ts.isLabeledStatement(node)) run(ev, node.statement, scope, jumps);
  else if (ts.isIterationStatement(node, false))
    looping(ev, node, () => (runLoop(ev, node, scope, jumps), land(ev, jumps.breaks, node)));
  else if (ts.isWithStatement(node)) throw new TooComplex();
  land(ev, jumps.breaks, node);
  return UNDEFINED;
}

function land({ now, guards }: Evaluator, landings: Map<ts.Node, Guard>, node: ts.Node): void {
  now.guard = guards.or(now.guard, landings.get(node) ?? NEVER);
  landings.delete(node);
}

function declare(ev: Evaluator, list: ts.VariableDeclarationList, scope: Scope): void {
  for (const { name, initializer } of list.declarations) {
    if (!initializer && isVar(list)) continue;
    const value = initializer ? evaluate(ev, initializer, scope) : UNDEFINED;
    if (list.flags & ts.NodeFlags.Using) ev.modelCalls.noteLost(value, "not-followed", name);
    bindPattern(ev, name, value, scope);
  }
}

function runSwitch(ev: Evaluator, node: ts.SwitchStatement, scope: Scope, jumps: Jumps): void {
  const { now, guards, checker } = ev;
  const subject = evaluate(ev, node.expression, scope);
  const { clauses } = node.caseBlock;
  const entries = clauses.map((clause) => {
    if (ts.isDefaultClause(clause)) return NEVER;
    const matches = equal(ev, subject, evaluate(ev, clause.expression, scope), node.expression);
    const entry = guards.and(now.guard, matches);
    now.guard = guards.without(now.guard, matches);
    return entry;
  });
  const covered = clauses.flatMap((clause) =>
    ts.isCaseClause(clause) ? (checker.literalOf(checker.getTypeAtLocation(clause.expression)) ?? []) : [],
  );
  const isCovered = (literal: unknown): boolean => covered.some(({ value }) => value === literal);
  const coversAll = (type: Type | undefined): boolean => literalsOf(checker, type)?.every(isCovered) ?? false;
  const hasDefault = clauses.some(ts.isDefaultClause);
  const unmatched = now.guard;
  now.guard = NEVER;
  clauses.forEach((clause, index) => {
    now.guard = guards.or(now.guard, ts.isDefaultClause(clause) ? unmatched : entries[index]!);
    for (const statement of clause.statements) run(ev, statement, scope, jumps);
  });
  if (hasDefault) return;
  // TypeScript narrows a variable as if no function assigned it, so a value that is known counts for more than the type.
  const mayMiss = (single: Single): boolean =>
    single.kind === "unknown"
      ? single.settled === true && !coversAll(typeOf(ev, single))
      : single.kind === "constant" && !single.soft && !isCovered(single.value);
  const passes = coversAll(checker.getTypeAtLocation(node.expression))
    ? ev.where(subject, (single) => (mayMiss(single) ? ALWAYS : NEVER))
    : ALWAYS;
  now.guard = guards.or(now.guard, guards.and(unmatched, passes));
}

function runTry(
  ev: Evaluator,
  { tryBlock, catchClause, finallyBlock }: ts.TryStatement,
  scope: Scope,
  jumps: Jumps,
): void {
  const { now, guards } = ev;
  const guarded = (): void => {
    if (!catchClause) return void run(ev, tryBlock, scope, jumps);
    const { mark } = now.effects;
    // Almost anything can throw in a way that types do not show, so the handler's targets and writes always count.
    const unforeseen = guards.and(now.guard, guards.fresh());
    now.guard = guards.without(now.guard, unforeseen);
    const foreseen = ev.catching(() => run(ev, tryBlock, scope, jumps));
    const thrown = foreseen === NEVER ? unforeseen : foreseen;
    const pauses = now.effects.seen.slice(mark[0]).filter((effect) => effect.kind === "pause");
    for (const pause of pauses) pause.isInTry = true;
    now.effects.beforeHandler(mark, thrown);
    const { throws } = now;
    const finished = now.guard;
    now.guard = thrown;
    const caught = catchClause.variableDeclaration?.name;
    if (caught) bindPattern(ev, caught, ev.unknown(caught), scope);
    run(ev, catchClause.block, scope, jumps);
    const rethrows = now.throws > throws || containsThrow(ev.checker, catchClause.block);
    if (!rethrows) for (const pause of pauses) pause.caught = true;
    now.guard = guards.or(now.guard, finished);
  };
  const entry = now.guard;
  if (!finallyBlock) return guarded();

  const thrown = ev.catching(guarded);
  const finished = now.guard;
  const pending = jumps.returns.length;
  now.guard = entry;
  run(ev, finallyBlock, scope, jumps);
  const overridden = jumps.returns.slice(pending).reduce((all, [guard]) => guards.or(all, guard), NEVER);
  for (const earlier of jumps.returns.slice(0, pending)) earlier[0] = guards.without(earlier[0], overridden);
  ev.raise(thrown);
  now.guard = guards.and(now.guard, finished);
}

function runLoop(ev: Evaluator, node: ts.IterationStatement, scope: Scope, jumps: Jumps): void {
  const { now, guards } = ev;
  const body = (inner: Scope, arms?: Arms): void => {
    run(ev, node.statement, inner, { ...jumps, arms });
    land(ev, jumps.continues, node);
  };
  /** Returns the paths that fail the test and leave. */
  const test = (holds: Guard): Guard => {
    const left = guards.without(now.guard, holds);
    now.guard = guards.and(now.guard, holds);
    return left;
  };

  if (ts.isForOfStatement(node) || ts.isForInStatement(node)) {
    const { initializer } = node;
    const source = evaluate(ev, node.expression, scope);
    const visit = (item: Value): void => {
      const inner = newScope(scope);
      const value = ts.isForOfStatement(node) && node.awaitModifier ? awaited(ev, item) : item;
      if (ts.isVariableDeclarationList(initializer)) bindPattern(ev, initializer.declarations[0]!.name, value, inner);
      else assignTo(ev, initializer, value, scope);
      body(inner);
    };
    const exact = ts.isForOfStatement(node) ? exactItems(ev, source, node.expression) : undefined;
    if (exact && isUnrolled(ev, exact)) {
      const isUnchanged = watchItems(source);
      for (const item of exact) if (isUnchanged()) visit(item);
      if (now.guard === NEVER || isUnchanged()) return;
    }
    repeat(
      ev,
      node,
      () => {
        if (source.kind !== "list") ev.mayThrow();
        const left = test(guards.fresh());
        const key = ev.ofType(node.expression, () => ev.checker.getStringType());
        visit(ts.isForOfStatement(node) ? someItem(ev, itemsOf(ev, source, node.expression)) : key);
        return left;
      },
      () => ({ most: ts.isForOfStatement(node) ? mostItems(ev, source, node.expression) : mostKeys(ev, source) }),
    );
    return;
  }

  const counted = ts.isForStatement(node) ? node : undefined;
  const condition = conditionOf(node);
  const { initializer, incrementor } = counted ?? {};
  let own = newScope(scope);
  const check = (): Guard => test(condition ? truthy(ev, evaluate(ev, condition, own)) : ALWAYS);
  if (initializer && ts.isVariableDeclarationList(initializer)) declare(ev, initializer, own);
  else if (initializer) evaluate(ev, initializer, own);

  // A short count is followed lap by lap, so that it is known how many there are.
  const isShort = incrementor !== undefined && isShortCount(ev, node, own);
  for (let lap = 0; isShort && lap <= MOST_LAPS + 1; lap++) {
    const holds = guards.and(now.guard, truthy(ev, evaluate(ev, condition!, own)));
    if (holds === NEVER) return;
    if (holds !== now.guard) break;
    body(newScope(own));
    // Each lap has its own copy of the loop's variables, which its closures keep.
    own = { ...own, slots: new Map([...own.slots].map(([name, slot]) => [name, { ...slot }])) };
    evaluate(ev, incrementor, own);
  }
  const arms: Arms = new Map();
  repeat(
    ev,
    node,
    () => {
      const before = ts.isDoStatement(node) ? NEVER : check();
      body(newScope(own), arms);
      if (incrementor) evaluate(ev, incrementor, own);
      return ts.isDoStatement(node) ? check() : before;
    },
    countedLaps(ev, node, own, arms),
  );
}

/** Whether a loop that is inside no other tests one number against another that is near it. */
function isShortCount(ev: Evaluator, loop: ts.IterationStatement, scope: Scope): boolean {
  const condition = ts.isForStatement(loop) ? loop.condition : undefined;
  if (!condition || !ts.isBinaryExpression(condition) || !isPlainTest(condition)) return false;
  if (ts.findAncestor(loop.parent, (at) => ts.isIterationStatement(at, false))) return false;
  if (!ev.now.effort.unrolls) return false;
  const [from, to] = [evaluate(ev, condition.left, scope), evaluate(ev, condition.right, scope)];
  return (
    from.kind === "constant" && to.kind === "constant" && Math.abs(Number(to.value) - Number(from.value)) <= MOST_LAPS
  );
}

/** Whether a test only looks at things, so that following it twice is harmless. */
function isPlainTest(node: ts.Expression): boolean {
  if (ts.isBinaryExpression(node)) return isPlainTest(node.left) && isPlainTest(node.right) && !isAssignment(node);
  if (ts.isPropertyAccessExpression(node)) return isPlainTest(node.expression);
  return ts.isIdentifier(node) || ts.isNumericLiteral(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}
