// The evaluator as it follows a LangGraph project: it runs modules from top to bottom, since builders are changed by
// statements, and it gives up on one call that is too much to follow, and not on all that surrounds it.
import { memo } from "../../graph/collections.js";
import {
  isAssignment,
  isPlaceholder,
  isWrapper,
  rootOfPattern,
  symbolOf,
  syntaxPart,
  ts,
  unwrap,
  type Binding,
} from "../../typescript/index.js";
import { isChanged } from "../../read/evaluate/aliases.js";
import { isReassigned } from "../../read/evaluate/changes.js";
import { typeOf } from "../../read/evaluate/by-type.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Dialect } from "../../read/evaluate/dialect.js";
import { LIBRARIES } from "../../integrations/index.js";
import { Evaluator, type Activation } from "../../read/evaluate/evaluator.js";
import { evaluate } from "../../read/evaluate/expressions.js";
import { NEVER, TooComplex, type Guard } from "../../read/evaluate/guards.js";
import { bindPattern } from "../../read/evaluate/patterns.js";
import { atLoadTime } from "../../read/evaluate/scope.js";
import { runStatement } from "../../read/evaluate/statements.js";
import {
  newScope,
  UNDEFINED,
  type Closure,
  type Item,
  type Scope,
  type Single,
  type Value,
} from "../../read/evaluate/values.js";
import { keepsContents } from "./keeps.js";
import { Library } from "./library.js";
import { ProjectModelCalls } from "./models/counter.js";
import type { ProjectSources } from "./program.js";
import { stubAt, stubFor } from "./stubs.js";
import { functionAround, isBuildingCall, MENTIONS_BUILDER, openToOthers } from "./syntax.js";
import { UnfollowedCode, type Reachable } from "./unfollowed.js";
import { isCompiled } from "./model.js";
import { callWrapper } from "./wrappers.js";

/** The most steps for one call, by how much it is likely to matter. */
const STEPS = { building: Infinity, loading: 3000, running: 20_000 };
const GUARD_OPERATIONS = 15_000;
/** Each place that may throw doubles the paths, so past this many steps a `try` gets just one. */
const CAREFUL_STEPS = 150;
const LIST_METHODS = /^(map|flatMap|filter|forEach|concat|slice|push)$/;

export class ProjectEvaluator extends Evaluator implements Dialect {
  override readonly modelCalls: ProjectModelCalls = new ProjectModelCalls(this);
  readonly library: Library = new Library(this);
  /** The functions that have been followed while loading. */
  readonly followed = new Set<ts.Node>();
  /** The calls of a builder's methods on something that is not known. */
  readonly strays = new Set<ts.Node>();
  /** The calls by which a function hands the whole state to code that cannot be followed. */
  readonly stateHandOvers = new WeakMap<Activation, ts.Node[]>();
  /** The calls that were too much to follow. */
  readonly givenUp = new WeakMap<Activation, { fn: ts.Node; args: Item[]; site: ts.Node; guard: Guard }[]>();
  /** For a function that does nothing but hand the state on, the one that gets it. */
  readonly delegates = new Map<ts.Node, Closure>();

  private readonly unfollowed = new UnfollowedCode(this);
  private readonly project: ProjectSources;
  private readonly roots: ReadonlySet<ts.SourceFile>;
  private readonly modules = new Map<ts.SourceFile, Scope>();
  private readonly limits = new WeakMap<object, number>();
  private readonly builds = memo((fn: ts.Node) => MENTIONS_BUILDER.test(fn.getText()));

  constructor(sources: ProjectSources, roots: readonly ts.SourceFile[]) {
    super(sources, LIBRARIES);
    this.project = sources;
    this.roots = new Set(roots);
    this.dialect = this;
  }

  override tick(): void {
    super.tick();
    if (this.now.effort.steps > (this.limits.get(this.now) ?? Infinity)) throw new TooComplex();
  }

  override mayThrow(): void {
    const { phase, effort, thrown } = this.now;
    if (phase > 0 && (effort.steps < CAREFUL_STEPS || thrown === NEVER)) super.mayThrow();
  }

  override fail(): Value {
    // The paths that throw while a builder is at work build nothing.
    const builder = this.library.touched.at(-1);
    if (builder && this.now.phase === 0 && this.now.stack.some((fn) => fn === functionAround(builder.site)))
      builder.guard = this.guards.without(builder.guard, this.now.guard) || builder.guard;
    return super.fail();
  }

  /** Follows a module's statements, once, and gives its variables. */
  load(file: ts.SourceFile): Scope {
    if (this.modules.has(file)) return this.modules.get(file)!;
    const scope = newScope(undefined, true);
    this.modules.set(file, scope);
    this.project.include(file);
    for (const statement of file.statements) {
      const run = (): Value => {
        if (ts.isExportAssignment(statement))
          this.constants.set(statement, evaluate(this, statement.expression, scope));
        else if (!ts.isVariableStatement(statement)) runStatement(this, statement, scope);
        else {
          for (const { name, initializer } of statement.declarationList.declarations)
            bindPattern(this, name, initializer ? evaluate(this, initializer, scope) : this.unknown(name), scope);
        }
        return UNDEFINED;
      };
      this.apart(statement, run, () => this.forget(statement, { scope }));
    }
    for (const fn of openToOthers(file)) this.forget(fn, { scope });
    for (const [declaration, { value }] of scope.slots) {
      const changed = value.kind === "list" && isChanged(this.sources, declaration);
      if (changed) value.soft = true;
    }
    return scope;
  }

  /** Follows some load-time code on its own. */
  apart(site: ts.Node, work: () => Value, onGiveUp?: () => void): Value {
    return this.activate(undefined, () => this.withBudget(site, Infinity, work, onGiveUp));
  }

  /** Some load-time code may run, and is not followed. */
  forget(code: ts.Node, reachable: Reachable): void {
    this.unfollowed.forget(code, reachable, [...this.modules.values()]);
  }

  resolve(symbol: Binding, site: ts.Node): Value | undefined {
    const declaration = symbol.valueDeclaration!;
    const file = declaration.getSourceFile();
    const stub = stubAt(file.fileName);
    if (stub === "host") return undefined;
    if (stub)
      return stub === "zod" || ts.isSourceFile(declaration)
        ? this.library.module(stub, site)
        : this.library.exported(symbol.name, site);
    this.project.include(file);
    const values = (symbol.declarations ?? []).flatMap((one) => commonJsValue(one) ?? []);
    const exported = values.find((one) => !isPlaceholder(one));
    if (exported) return atLoadTime(this, declaration, site, () => evaluate(this, exported, undefined));
    const variable = ts.isBindingElement(declaration) ? rootOfPattern(declaration) : declaration;
    if (!ts.isVariableDeclaration(variable) || file.isDeclarationFile) return undefined;
    if (!ts.findAncestor(variable, ts.isFunctionLike)) {
      const isFixed = this.now.phase === 0 || !isReassigned(this.sources, declaration, "in a closure");
      return this.roots.has(file) && isFixed ? this.load(file).slots.get(declaration)?.value : undefined;
    }
    // A constant of an outer function, where an inner one is followed on its own.
    const { name, initializer } = variable;
    if (!initializer || mayChange(this, declaration)) return undefined;
    return atLoadTime(this, declaration, site, () => {
      const scope = newScope(undefined, true);
      bindPattern(this, name, evaluate(this, initializer, undefined), scope);
      return scope.slots.get(declaration)?.value ?? UNDEFINED;
    });
  }

  callForeign(fn: Single, args: Item[], site: ts.Node): Value | undefined {
    const first = args[0]?.value;
    const isRequire =
      ts.isCallExpression(site) && ts.isIdentifier(site.expression) && site.expression.text === "require";
    const stub = isRequire && first?.kind === "constant" ? stubFor(String(first.value)) : undefined;
    if (stub) return this.library.module(stub, site);
    const type = fn.kind === "unknown" ? typeOf(this, fn) : undefined;
    const declaration = type?.getNonNullableType().getCallSignatures()[0]?.declaration;
    // A method of a service that is handed in is taken to be the one that its class declares.
    const method = declaration && methodWithBody(declaration);
    if (method && !this.now.stack.includes(method)) {
      const methods = this.methodsBeside(method, site).filter((one) => !this.now.stack.includes(one));
      this.modelCalls.noteSkipped(
        methods.flatMap((one) => this.modelCalls.tracer.overridesOf(one)),
        site,
      );
      return callValue(
        this,
        this.anyOf(methods.map((node) => ({ kind: "function", node, scope: undefined }))),
        args,
        site,
      );
    }
    if (declaration && this.sources.isLibrary(declaration)) return undefined;
    const wrapped = callWrapper(this, args, site);
    if (wrapped) return wrapped;
    this.modelCalls.noteForeign(fn, args, site, declaration);
    if (args.some(({ value }) => value.kind === "state"))
      this.stateHandOvers.set(this.now, [...(this.stateHandOvers.get(this.now) ?? []), site]);
    if (this.now.phase > 0) return undefined;
    if (isBuildingCall(site)) this.strays.add(site);
    for (const { value } of args) if (value.kind === "function") this.forget(value.node, { scope: value.scope });
    for (const builder of this.buildersAmong(args)) {
      if (!isCompiled(builder)) builder.gaps.push({ cause: "escape", syntax: site });
    }
    return type ? undefined : this.unknown(site);
  }

  enter(fn: Closure, args: Item[], site: ts.Node, follow: () => Value, self: Value | undefined): Value {
    this.project.include(fn.node.getSourceFile());
    if (this.now.phase > 0) {
      const skip = (): void => this.modelCalls.noteSkipped([fn.node], site);
      if (this.isIgnorable(fn, args, site)) return (skip(), UNDEFINED);
      // A node that only hands its state on is as much the node as the function that it names.
      const isDelegate =
        this.now.stack.length === 2 && args[0]?.value.kind === "state" && isAllOf(this.now.stack[0]!, site);
      if (isDelegate) this.delegates.set(this.now.stack[0]!, fn);
      const giveUp = (): void => {
        skip();
        this.givenUp.set(this.now, [
          ...(this.givenUp.get(this.now) ?? []),
          { fn: fn.node, args, site, guard: this.now.guard },
        ]);
      };
      return this.now.stack.length > 1 && !isDelegate ? this.withBudget(site, STEPS.running, follow, giveUp) : follow();
    }
    this.followed.add(fn.node);
    const matters = this.now.stack.length === 1 && site === fn.node;
    const builders = this.buildersAmong(args);
    const steps = matters || builders.length > 0 || this.builds(fn.node) ? STEPS.building : STEPS.loading;
    const forget = (): void => this.forget(fn.node, { scope: fn.scope, args, self });
    return this.withBudget(site, steps, () => (this.library.touched.push(...builders), follow()), forget);
  }

  isListCall(self: Single, method: string): boolean {
    if (self.kind !== "unknown" || !LIST_METHODS.test(method) || typeOf(this, self) !== undefined) return false;
    // A Runnable has a `map` too.
    return method !== "map" || !this.modelCalls.isRunnable(self);
  }

  keepsEcho(target: ts.Node, field: string): boolean {
    return keepsContents(this.checker, target, field);
  }

  isLasting(value: Value): boolean {
    const options = this.options(value);
    return options.length === 1 && this.library.objects.has(options[0]![1]);
  }

  /** Whether a call, such as of a logger, has its result dropped and is given nothing that matters. */
  protected isIgnorable({ node }: Closure, args: readonly Item[], site: ts.Node): boolean {
    const isInert = (single: Single): boolean =>
      single.kind === "constant" ||
      single.kind === "linear" ||
      (single.kind === "unknown"
        ? single.partOf === undefined
        : single.kind === "object" && single.node.parent === site);
    return (
      ts.isExpressionStatement(ts.isAwaitExpression(site.parent) ? site.parent.parent : site.parent) &&
      !functionAround(node) &&
      args.every(({ value }) => this.options(value).every(([, single]) => isInert(single))) &&
      !node.getText().includes("interrupt")
    );
  }

  /** On a union of classes, a call may be of the method of any. TypeScript names just one. */
  private methodsBeside(method: ts.FunctionLikeDeclaration, site: ts.Node): ts.FunctionLikeDeclaration[] {
    const callee = ts.isCallExpression(site) ? unwrap(site.expression) : undefined;
    const declared =
      (callee && ts.isPropertyAccessExpression(callee) && symbolOf(this, callee.name)?.declarations) || [];
    const methods = declared.flatMap((one) => methodWithBody(syntaxPart(one, "initializer") ?? one) ?? []);
    return methods.includes(method) ? methods : [method];
  }

  private buildersAmong(args: readonly Item[]): Library["builders"] {
    return args
      .flatMap(({ value }) => this.options(value))
      .flatMap(([, single]) => this.library.objects.get(single)?.builder ?? []);
  }

  /** Follows `work` for at most some steps. If that is not enough, its result is unknown. */
  private withBudget(site: ts.Node, steps: number, work: () => Value, onGiveUp?: () => void): Value {
    const { now, guards, library } = this;
    const { guard, thrown, paused } = now;
    const [depth, loops, touched] = [now.stack.length, now.repetitions.length, library.touched.length];
    const outer = this.limits.get(now) ?? Infinity;
    this.limits.set(now, steps === Infinity ? steps : Math.min(outer, now.effort.steps + steps));
    const before = now.effort.steps;
    const kept = steps === Infinity ? 0 : Math.max(0, guards.fuel - GUARD_OPERATIONS * (depth > 2 ? 1 : 4));
    guards.fuel -= kept;
    try {
      return work();
    } catch (error) {
      // Code that was never meant for graphc can hold anything, and one odd call must not end the audit.
      if (process.env.GRAPHC_DEBUG && !(error instanceof TooComplex) && !(error instanceof RangeError)) throw error;
      Object.assign(now, { guard, thrown, paused, mayPause: true });
      [now.stack.length, now.repetitions.length] = [depth, loops];
      now.effort.steps += STEPS.loading;
      onGiveUp?.();
      for (const builder of new Set(library.touched.slice(touched))) {
        if (!isCompiled(builder)) builder.gaps.push({ cause: "too-large", syntax: builder.site });
      }
      return this.ofType(site, () => undefined);
    } finally {
      guards.fuel += kept;
      this.limits.set(now, steps === Infinity ? outer + now.effort.steps - before : outer);
    }
  }
}

/** Whether a function does nothing but return the result of a call. */
function isAllOf(fn: ts.Node, call: ts.Node): boolean {
  const holder = ts.findAncestor(call.parent, (at) => !isWrapper(at) && !ts.isAwaitExpression(at))!;
  const block = ts.isReturnStatement(holder) ? holder.parent : undefined;
  return block ? ts.isBlock(block) && block.statements.length === 1 && block.parent === fn : holder === fn;
}

/** Whether any code assigns to a variable, or changes what it holds. */
export function mayChange({ sources }: Evaluator, declaration: ts.Node): boolean {
  return isReassigned(sources, declaration, "anywhere") || isChanged(sources, declaration);
}

/** What `exports.name = …` or `module.exports = { name: … }` gives a name. */
function commonJsValue(declaration: ts.Node): ts.Expression | undefined {
  if (ts.isShorthandPropertyAssignment(declaration)) return declaration.name;
  if (ts.isPropertyAssignment(declaration)) return declaration.initializer;
  const assignment = ts.isPropertyAccessExpression(declaration) ? declaration.parent : declaration;
  return isAssignment(assignment) ? assignment.right : undefined;
}

function methodWithBody(declaration: ts.Node): ts.FunctionLikeDeclaration | undefined {
  if (ts.isMethodDeclaration(declaration)) return declaration.body && declaration;
  return ts.isArrowFunction(declaration) && ts.isPropertyDeclaration(declaration.parent) ? declaration : undefined;
}
