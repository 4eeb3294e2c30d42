// The evaluator, with a meaning for the functions that make agents, middleware and tasks.
import { ts, unwrap } from "../../../typescript/index.js";
import { callValue } from "../../../read/evaluate/calls.js";
import { NEVER } from "../../../read/evaluate/guards.js";
import { itemsOf, one } from "../../../read/evaluate/lists.js";
import { isLeftOut, native, UNDEFINED } from "../../../read/evaluate/values.js";
import type { Closure, Item, Single, Value } from "../../../read/evaluate/values.js";
import { entriesOf, withMembers } from "../arguments.js";
import { ProjectEvaluator } from "../evaluator.js";
import { attemptsIn } from "../retries.js";
import type { Invocation } from "../syntax.js";
import type { AgentKind } from "./limit.js";

/** One call of a maker, as one caller reaches it. */
export interface AgentCall {
  kind: AgentKind;
  site: ts.Node;
  /** The calls that led to it, the outermost first. */
  through: readonly ts.Node[];
  args: Value[];
  /** Nothing if they are not known in full. */
  options: ReadonlyMap<string, Value> | undefined;
  /** The lists are taken as they are at the call. `isSure`: it is there on every path. */
  middleware: { value: Single; isSure: boolean }[];
  hasTools: boolean;
}

/** A call of one of langchain's functions for middleware. */
export interface MadeMiddleware {
  name: string;
  args: Item[];
}

export class AgentEvaluator extends ProjectEvaluator {
  readonly agents: AgentCall[] = [];
  readonly middleware = new WeakMap<Single, MadeMiddleware>();

  /** Which maker a call is of, by its syntax. */
  kindOf(call: Invocation): AgentKind | undefined {
    const { module = "", name } = this.exportCalledAt(call) ?? {};
    return (Object.keys(PACKAGES) as AgentKind[]).find((kind) => kind === name && PACKAGES[kind].test(module));
  }

  override callForeign(fn: Single, args: Item[], site: ts.Node): Value | undefined {
    if (!ts.isCallExpression(site) || !this.isCallee(fn, site)) return super.callForeign(fn, args, site);
    const { module = "", name = "" } = this.exportCalledAt(site) ?? {};
    if (name === "task" && LANGGRAPH.test(module)) return this.task(args[0]?.value, args[1]?.value, site);
    if (name.endsWith("Middleware") && LANGCHAIN.test(module)) {
      const made = withMembers(() => undefined);
      this.middleware.set(made, { name, args });
      return made;
    }
    const kind = this.kindOf(site);
    if (!kind) return super.callForeign(fn, args, site);
    if (this.now.phase === 0) this.each(args[0]?.value ?? UNDEFINED, (first) => this.record(kind, site, first, args));
    // The maker changes none of its arguments, which other agents may share.
    return this.ofType(site, () => undefined);
  }

  protected override isIgnorable(fn: Closure, args: readonly Item[], site: ts.Node): boolean {
    return super.isIgnorable(fn, args, site) && !this.modelCalls.tracer.mayCallModel(fn.node);
  }

  /** A callback of a call is followed with that call as its place too. */
  private isCallee(fn: Single, site: ts.CallExpression): boolean {
    return fn.kind === "unknown" && fn.node !== site && this.exportCalledAt(site) !== undefined;
  }

  private exportCalledAt({ expression }: Invocation): { module: string; name: string } | undefined {
    const callee = unwrap(expression);
    const named = ts.isBinaryExpression(callee) ? callee.right : callee;
    return this.modelCalls.tracer
      .trace(named)
      .flatMap((found) => (found.kind === "export" && found.key === undefined ? found : []))[0];
  }

  private record(kind: AgentKind, site: ts.Node, first: Single, args: readonly Item[]): Value {
    const { entries, open } = entriesOf(this, { value: first, syntax: site });
    const options = new Map([...entries].map(([key, { value }]) => [key, value]));
    const isAlways = (paths: Item["when"]): boolean => this.guards.without(this.now.guard, paths) === NEVER;
    const listed = (key: string): AgentCall["middleware"] =>
      this.options(options.get(key) ?? UNDEFINED).flatMap(([paths, list]) =>
        (isLeftOut(list) ? [] : itemsOf(this, list, site)).flatMap(({ value, when, many }) =>
          this.options(value, this.guards.and(paths, when)).map(([within, single]) => ({
            value: single,
            isSure: !many && isAlways(within),
          })),
        ),
      );
    this.agents.push({
      kind,
      site,
      through: [...this.now.sites, site],
      args: args.map(({ value }) => value),
      options: open ? undefined : options,
      middleware: listed("middleware"),
      hasTools: listed("tools").length > 0,
    });
    return UNDEFINED;
  }

  /** A task runs its function, once for each attempt. */
  private task(options: Value | undefined, fn: Value | undefined, site: ts.Node): Value {
    const isName = options?.kind === "constant" || (options && this.isText(options));
    const given = isName ? undefined : attemptsIn(this, options && { value: options, syntax: site }, "retry");
    const attempts = given === null ? Infinity : (given ?? 1);
    return native((args, at) => {
      const { effects, guard } = this.now;
      const { mark } = effects;
      const result = callValue(this, fn ?? UNDEFINED, args.map(one), at);
      const most = attempts > 1 && this.now.phase > 0 ? effects.mostModelCallsSince(mark) : 0;
      if (most > 0) effects.add({ kind: "model" }, at, most * (attempts - 1), guard);
      return result;
    });
  }

  private isText(value: Value): boolean {
    return value.kind === "unknown" && ts.isTemplateExpression(value.node);
  }
}

const LANGCHAIN = /^langchain(\/|$)/;
const LANGGRAPH = /^@langchain\/langgraph(\/|$)/;
const PACKAGES: Record<AgentKind, RegExp> = {
  createAgent: LANGCHAIN,
  createReactAgent: LANGGRAPH,
  createDeepAgent: /^deepagents(\/|$)/,
  createSupervisor: /^@langchain\/langgraph-supervisor$/,
  createSwarm: /^@langchain\/langgraph-swarm$/,
  entrypoint: LANGGRAPH,
};
