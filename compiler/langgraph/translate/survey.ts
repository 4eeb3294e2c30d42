// What must be known of the whole project before any code is copied: which functions LangGraph calls, where its config
// flows, and which declarations therefore cannot stay as they are.
import { memo } from "../../graph/collections.js";
import { contains, descendants, isWrapper, symbolOf, ts, unwrap, type Checker } from "../../typescript/index.js";
import { findSlot, valueOfSymbol } from "../../read/evaluate/scope.js";
import { UNDEFINED, type Single, type Value } from "../../read/evaluate/values.js";
import { tryFollowing, only } from "../read/arguments.js";
import type { ProjectEvaluator } from "../read/evaluator.js";
import type { LangGraphProject } from "../read/index.js";
import { callsOf, sitesOf, type Builder, type NodeCall } from "../read/model.js";
import { callersOf, functionAround, isBuildingCall, nameOfFunction } from "../read/syntax.js";
import { planOf, type AgentPlan } from "./agent-plan.js";
import { changesOf, type ChangedField } from "./in-place.js";
import { builderOf, prebuiltAt, usesIn, type Prebuilt } from "./prebuilt.js";
import { isInType, isTopLevel, propertiesOf, rootOf, sidesOf, referentOf, type Referent } from "./names.js";

export type Fn = ts.FunctionLikeDeclaration;

export const CONFIG_TYPES = /^(LangGraphRunnableConfig|Runtime)$/;

export class Survey {
  readonly ev: ProjectEvaluator;
  readonly derive: LangGraphProject["derive"];
  readonly checker: Checker;
  /** The graph that is imported, and the graphs inside it. */
  readonly builders: Builder[] = [];
  /** The nodes and routers, each with its graph. */
  readonly callbacks = new Map<ts.Node, Builder>();
  /** The callbacks that handle a node's failure, which take that before the config. */
  readonly handlers = new Set<ts.Node>();
  /** The prebuilt agents among `builders`, and the calls of their `invoke`. */
  readonly agents = new Map<Builder, AgentPlan>();
  readonly agentCalls = new Map<ts.Node, Builder>();
  /** Why an agent that a node invokes stays on LangGraph, by the call that makes it. */
  readonly leftAgents = new Map<ts.Node, string>();
  /** The nodes that change the state in place, each with the fields that it must copy. */
  readonly changes = new Map<ts.Node, ChangedField[]>();
  /** The functions of tools that need the run, each with the graph that runs them. */
  readonly tools = new Map<ts.Node, Builder>();
  /** The parameters and variables that hold the config. */
  readonly configs = new Set<ts.Node>();
  /** The configs of tools that `toolNode` will run and that cannot be made stateTools. */
  readonly unservedConfigs = new Set<ts.Node>();
  readonly lookUp = memo((node: ts.Node): Referent => referentOf(this.checker, node));

  private readonly agentNodes = new Map<NodeCall, Builder>();
  private readonly namesIn = memo((root: ts.Node) =>
    descendants(root, (node) => ts.isIdentifier(node) || sidesOf(node) !== undefined),
  );
  private readonly usedBy = memo((root: ts.Node): ts.Node[] => {
    const used = this.namesIn(root).flatMap((name) => {
      const [owner, member] = sidesOf(name) ?? [];
      const isOwn = owner?.kind === ts.SyntaxKind.ThisKeyword;
      const declarations = isOwn ? (symbolOf(this.ev, member!)?.declarations ?? []) : this.lookUp(name).declarations;
      return declarations
        .map(rootOf)
        .filter((one) => !contains(root, one) && !(ts.isClassLikeDeclaration(one) && isInType(name)));
    });
    return [...new Set(used)];
  });
  private readonly usesLibrary = memo((root: ts.Node) => this.namesIn(root).some((name) => this.lookUp(name).library));
  private readonly builds = memo(
    (root: ts.Node) =>
      descendants(root, isBuildingCall).length > 0 ||
      this.namesIn(root).some((name) => this.lookUp(name).library === "StateGraph" && !isInType(name)),
  );

  constructor({ ev, derive }: LangGraphProject, root?: Builder | Prebuilt) {
    this.derive = derive;
    this.ev = ev;
    this.checker = ev.checker;
    if (root && "maker" in root) this.addAgent(planOf(this, root));
    else if (root) this.add(root);
    for (const config of this.configs) this.followConfig(config);
  }

  /** What a name holds once its module is loaded. */
  valueOf(node: ts.Node): Single | undefined {
    const symbol = symbolOf(this.ev, sidesOf(node)?.[1] ?? node);
    return symbol && tryFollowing(this.ev, () => only(this.ev, valueOfSymbol(this.ev, symbol, node)));
  }

  /** The graph that a call such as `child.invoke(input)` runs. */
  readonly calledBy = memo((node: ts.Node): Builder | undefined => {
    const sides = ts.isCallExpression(node) ? sidesOf(node.expression) : undefined;
    const [held] = sides?.[1].text === "invoke" ? this.lookUp(sides[0]).declarations : [];
    const value = held && this.touchesGraph(held) ? this.valueOf(sides![0]) : undefined;
    return value && this.ev.library.objects.get(value)?.compiled;
  });

  /** The graph or the agent that a node is. */
  childOf(node: NodeCall): Builder | undefined {
    return node.subgraph ?? this.agentNodes.get(node);
  }

  /** Where the graphs are built. An agent that a node makes is set up by its file alone. */
  buildingSites(): ts.Node[] {
    return this.builders.flatMap((one) =>
      this.agents.get(one)?.isMadeInRun ? one.site.getSourceFile() : sitesOf(one),
    );
  }

  /** The function of the project that an expression names. */
  functionOf(given: ts.Node, depth = 0): Fn | undefined {
    const node = isWrapper(given) ? unwrap(given) : given;
    if (ts.isFunctionLike(node)) return (node as Fn).body && (node as Fn);
    if (depth > 8) return undefined;
    const bound = ts.isCallExpression(node) ? sidesOf(node.expression) : undefined;
    if (bound?.[1].text === "bind") return this.functionOf(bound[0], depth + 1);
    const symbol = ts.isIdentifier(node) || sidesOf(node) ? symbolOf(this.ev, sidesOf(node)?.[1] ?? node) : undefined;
    const found = (symbol?.declarations ?? []).map((one) => {
      if (ts.isShorthandPropertyAssignment(one)) return this.functionOf(one.name, depth + 1);
      if (ts.isParameterDeclaration(one)) return undefined;
      const held = ts.isExportAssignment(one) ? one.expression : (one as ts.VariableDeclaration).initializer;
      return held || ts.isFunctionLike(one) ? this.functionOf(held ?? one, depth + 1) : undefined;
    });
    return found.find(Boolean);
  }

  readonly callsTo = memo((fn: ts.Node) => callersOf(this.ev, fn));

  /** The nodes in which a function is given what a `Send` carries, in place of the state. */
  receiversOf(fn: ts.Node): string[] {
    const builder = this.callbacks.get(fn)!;
    return callsOf(builder, "node").flatMap(({ name, action: { value } }) =>
      value.kind === "function" && value.node === fn && this.isSentTo(builder, name.text) ? name.text : [],
    );
  }

  isSentTo(builder: Builder, node: string): boolean {
    return this.derive(builder)?.graph.nodes.find(({ name }) => name === node)?.kind === "each";
  }

  /** Whether a variable has several values while one graph is built. */
  varies(declaration: ts.Node): boolean {
    const { site } = this.builders[0]!;
    const isRepeated = (at: ts.Node): boolean => {
      if (contains(at, site)) return false;
      if (!ts.isFunctionLike(at)) return ts.isIterationStatement(at, false);
      return nameOfFunction(at) === undefined || this.callsTo(at).length > 1;
    };
    return ts.findAncestor(declaration.parent, isRepeated) !== undefined;
  }

  isConfig(given: ts.Node): boolean {
    const node = isWrapper(given) ? unwrap(given) : given;
    const callee = ts.isCallExpression(node) ? this.lookUp(node.expression).library : undefined;
    if (callee) return callee === "getConfig";
    const member = sidesOf(node)?.[1];
    const [declaration] = member ? (symbolOf(this.ev, member)?.declarations ?? []) : this.lookUp(node).declarations;
    return declaration !== undefined && this.holdsConfig(declaration);
  }

  holdsConfig(declaration: ts.Node): boolean {
    const { type } = ts.isFunctionLike(declaration) ? {} : (declaration as ts.VariableDeclaration);
    const isConfigType = (one: ts.Node): boolean =>
      ts.isUnionTypeNode(one)
        ? one.types.some(isConfigType)
        : ts.isTypeReferenceNode(one) && CONFIG_TYPES.test(this.lookUp(one.typeName).library ?? "");
    return this.configs.has(declaration) || (type !== undefined && isConfigType(type));
  }

  /** Whether some code builds a graph or gets hold of one. */
  touchesGraph(node: ts.Node): boolean {
    const plans = [...this.agents.values()];
    return this.reaches(node, (root) => this.builds(root) || plans.some(({ site }) => contains(root, site)));
  }

  mentionsLibrary(node: ts.Node): boolean {
    return this.reaches(node, this.usesLibrary);
  }

  /** Whether a declaration cannot be imported from where it is. */
  readonly mustCopy = memo(
    (root: ts.Node): boolean =>
      this.isHome(root.getSourceFile()) ||
      this.reaches(
        root,
        (used) =>
          this.usesLibrary(used) ||
          /\.[cm]?jsx?$/.test(used.getSourceFile().fileName) ||
          (this.isHome(used.getSourceFile()) && !isInType(used) && !ts.isTypeAliasDeclaration(used)) ||
          [...this.configs, ...this.tools.keys(), ...this.changes.keys()].some((changed) => contains(used, changed)),
      ),
  );

  /** A file that builds a graph may well run it too, so nothing is imported from one. */
  isHome(file: ts.SourceFile): boolean {
    return this.builders.flatMap(sitesOf).some((site) => site.getSourceFile() === file);
  }

  /** Whether loading a file loads one that builds the graph. */
  readonly loadsHome = memo((start: ts.SourceFile | undefined): boolean => {
    const all = new Set(start ? [start] : []);
    for (const file of all) {
      for (const statement of file.statements) {
        const isType = /^(import|export) type\b/.test(statement.getText());
        const next = isType ? undefined : this.moduleAt(statement);
        if (next) all.add(next);
      }
    }
    return [...all].some((file) => this.isHome(file));
  });

  /** The file that a name is imported from. */
  moduleOf(name: ts.Node): ts.SourceFile | undefined {
    const local = sidesOf(name)?.[0] ?? name;
    const symbol = this.checker.bindingAt(local.getText(), local, "import");
    return this.moduleAt(ts.findAncestor(symbol?.declarations?.[0], ts.isImportDeclaration));
  }

  private moduleAt(statement: ts.Node | undefined): ts.SourceFile | undefined {
    const isImport = statement && (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement));
    const specifier = isImport ? statement.moduleSpecifier : undefined;
    const declarations: ts.Node[] | undefined = specifier && this.checker.getSymbolAtLocation(specifier)?.declarations;
    return declarations?.find(ts.isSourceFile);
  }

  /** Some code, and all the declarations that it uses, however indirectly. */
  closureOf(start: ts.Node, skip: (root: ts.Node) => boolean = () => false): Set<ts.Node> {
    const all = new Set([start]);
    for (const root of all) for (const used of this.usedBy(root)) if (!skip(used)) all.add(used);
    return all;
  }

  private reaches(start: ts.Node, test: (root: ts.Node) => boolean): boolean {
    const all = new Set([start]);
    for (const root of all) {
      if (test(root)) return true;
      for (const used of this.usedBy(root)) all.add(used);
    }
    return false;
  }

  private add(builder: Builder): void {
    if (this.builders.includes(builder)) return;
    this.builders.push(builder);
    const nodes = callsOf(builder, "node");
    for (const node of nodes) {
      const agent = node.subgraph ? undefined : prebuiltAt(this, node.action.syntax);
      if (agent) this.agentNodes.set(node, this.specOf(agent) ?? this.addAgent(planOf(this, agent)));
    }
    const handlers = nodes.flatMap(({ options }) => options.get("errorHandler") ?? []);
    for (const { value, syntax } of handlers)
      this.handlers.add(value.kind === "function" ? value.node : (this.functionOf(syntax) ?? syntax));
    const given = [
      ...nodes.flatMap((node) => (this.childOf(node) ? [] : node.action)),
      ...handlers,
      ...callsOf(builder, "router").map(({ router }) => router),
    ];
    for (const { value, syntax } of given) this.addCallback(builder, value, this.functionOf(syntax));
    for (const { name, action } of nodes) {
      const fn = action.value.kind === "function" ? action.value.node : undefined;
      const node = this.derive(builder)?.graph.nodes.find((one) => one.name === name.text);
      const fields = node && fn && ts.isFunctionLike(fn) ? changesOf(this, builder, node, fn) : undefined;
      if (fields) this.changes.set(fn!, fields);
    }
    for (const { subgraph } of nodes) if (subgraph) this.add(subgraph);
    this.addUsed(
      builder,
      given.flatMap(({ syntax }) => [syntax, this.functionOf(syntax) ?? syntax]),
    );
  }

  private specOf({ site }: Prebuilt): Builder | undefined {
    return this.builders.find((builder) => builder.site === site);
  }

  private addAgent(plan: AgentPlan): Builder {
    const builder = builderOf(this, plan, plan.given);
    this.builders.push(builder);
    this.agents.set(builder, plan);
    for (const fn of plan.callbacks) this.addCallback(builder, UNDEFINED, fn);
    this.addUsed(builder, [...(plan.tools ? [plan.tools] : []), ...plan.callbacks, ...plan.inlined.values()]);
    return builder;
  }

  /** An agent that is invoked works as it is, so it is translated only if all of it can be. */
  private addAgentCall(call: ts.CallExpression): void {
    const [owner, method] = sidesOf(call.expression) ?? [];
    const agent = method?.text === "invoke" ? prebuiltAt(this, owner!) : undefined;
    if (!agent || this.agentCalls.has(call)) return;
    const known = this.specOf(agent);
    if (known) return void this.agentCalls.set(call, known);
    const plan = planOf(this, agent);
    const [held] = this.lookUp(owner!).declarations;
    const isInvoked = (use: ts.Node): boolean => sidesOf(use.parent)?.[1].text === "invoke";
    const isHandedOn = plan.isMadeInRun && held && functionAround(held) && !usesIn(this, held).every(isInvoked);
    const remembers = !plan.isMadeInRun && /\bthread_id\b/.test(call.getText()) && plan.given.has("checkpointer");
    const reason = remembers ? "it keeps threads of its own" : plan.notes.find(({ kind }) => kind === "todo")?.message;
    if (reason) this.leftAgents.set(plan.call, reason);
    else if (!isHandedOn) this.agentCalls.set(call, this.addAgent(plan));
  }

  /** Adds the graphs, agents and tools that some code of a graph uses. */
  private addUsed(builder: Builder, starts: ts.Node[]): void {
    const used = new Set(starts.flatMap((start) => [...this.closureOf(start, this.builds)]));
    const inUse = (test: (node: ts.Node) => boolean): ts.Node[] => [...used].flatMap((root) => descendants(root, test));
    const made = inUse(ts.isNewExpression) as ts.NewExpression[];
    const runsTools =
      this.agents.has(builder) || made.some(({ expression }) => this.lookUp(expression).library === "ToolNode");
    const calls = inUse(ts.isCallExpression) as ts.CallExpression[];
    const toolAround = (call: ts.Node): ts.Node | undefined =>
      ts.findAncestor(call, (at) => ts.isFunctionLike(at) && this.isToolCall(at.parent));
    // An agent's tools belong to it, so it comes before this graph claims the rest.
    for (const call of calls) if (!toolAround(call)) this.addAgentCall(call);
    for (const call of runsTools ? calls : []) if (toolAround(call)) this.addAgentCall(call);
    for (const call of calls) {
      const child = this.calledBy(call);
      if (child) this.add(child);
      if (runsTools) this.addTool(builder, call);
    }
    for (const { expression, arguments: [options] = [] } of runsTools ? made : []) {
      const func =
        /^Dynamic\w*Tool$/.test(this.lookUp(expression).via?.imported ?? "") && propertiesOf(options)?.get("func");
      const config = func && this.functionOf(func)?.parameters[2];
      if (config) this.unservedConfigs.add(config);
    }
  }

  private addCallback(builder: Builder, value: Value, written?: Fn): void {
    const closure = value.kind === "function" ? value : undefined;
    const fn = closure && ts.isFunctionLike(closure.node) ? closure.node : written;
    if (!fn) return;
    const [state] = fn.parameters;
    const config = fn.parameters[this.handlers.has(fn) ? 2 : 1];
    if (!this.callbacks.has(fn)) this.callbacks.set(fn, builder);
    if (config) this.configs.add(config);
    // A wrapper hands the state on to the function that it was given.
    for (const { expression, arguments: args } of descendants(fn, ts.isCallExpression) as ts.CallExpression[]) {
      const [callee] = this.lookUp(expression).declarations;
      const inner = callee && !isTopLevel(rootOf(callee)) ? findSlot(closure?.scope, callee)?.value : undefined;
      const isHandedOn = args[0] && state && this.lookUp(args[0]).declarations[0] === state;
      if (inner && inner !== value && isHandedOn && ts.isParameterDeclaration(callee!))
        this.addCallback(builder, inner);
    }
  }

  private isToolCall(node: ts.Node): boolean {
    return ts.isCallExpression(node) && this.lookUp(node.expression).via?.imported === "tool";
  }

  private addTool(builder: Builder, call: ts.CallExpression): void {
    const [given] = call.arguments;
    const fn = given && this.isToolCall(call) ? this.functionOf(given) : undefined;
    const needsRun = (root: ts.Node): boolean =>
      [...this.agentCalls.keys()].some((one) => contains(root, one)) ||
      this.namesIn(root).some((name) => /^(interrupt|Command|get[A-Z]\w+)$/.test(this.lookUp(name).library ?? ""));
    if (!fn || this.tools.has(fn) || (fn.parameters.length < 2 && !this.reaches(fn, needsRun))) return;
    this.tools.set(fn, builder);
    if (fn.parameters[1]) this.configs.add(fn.parameters[1]);
  }

  private followConfig(config: ts.Node): void {
    const scope = ts.findAncestor(config, ts.isFunctionLike) ?? config;
    for (const name of this.namesIn(scope).filter((one) => this.lookUp(one).declarations[0] === config)) {
      const use = ts.findAncestor(name, (at) => !isWrapper(at.parent))!;
      const { parent } = use;
      if (ts.isVariableDeclaration(parent) && parent.initializer === use) this.configs.add(parent);
      const at = ts.isCallExpression(parent) ? parent.arguments.indexOf(use as ts.Expression) : -1;
      const parameter = at < 0 ? undefined : this.functionOf((parent as ts.CallExpression).expression)?.parameters[at];
      if (parameter && !parameter.dotDotDotToken) this.configs.add(parameter);
    }
  }
}
