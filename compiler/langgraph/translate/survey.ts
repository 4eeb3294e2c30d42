// What must be known of the whole project before any code is copied: which functions LangGraph calls, where its config
// flows, and which declarations therefore cannot stay as they are.
import { memo } from "../../graph/collections.js";
import { descendants, isWrapper, symbolOf, ts, unwrap, type Checker } from "../../typescript/index.js";
import { findSlot, valueOfSymbol } from "../../read/evaluate/scope.js";
import type { Single, Value } from "../../read/evaluate/values.js";
import { tryFollowing, only } from "../read/arguments.js";
import type { ProjectEvaluator } from "../read/evaluator.js";
import type { LangGraphProject } from "../read/index.js";
import { callsOf, sitesOf, type Builder } from "../read/model.js";
import { callersOf, isBuildingCall, nameOfFunction } from "../read/syntax.js";
import { contains, isInType, isTopLevel, propertiesOf, rootOf, sidesOf, referentOf, type Referent } from "./names.js";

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
  /** The functions of tools that need the run, each with the graph that runs them. */
  readonly tools = new Map<ts.Node, Builder>();
  /** The parameters and variables that hold the config. */
  readonly configs = new Set<ts.Node>();
  /** The configs of tools that `toolNode` will run and that cannot be made stateTools. */
  readonly unservedConfigs = new Set<ts.Node>();
  readonly lookUp = memo((node: ts.Node): Referent => referentOf(this.checker, node));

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

  constructor({ ev, derive }: LangGraphProject, root: Builder) {
    this.derive = derive;
    this.ev = ev;
    this.checker = ev.checker;
    this.add(root);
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

  /** Whether a node's function is given what a `Send` carries, in place of the state. */
  takesPayload(fn: ts.Node): boolean {
    const builder = this.callbacks.get(fn)!;
    return callsOf(builder, "node").some(
      ({ name, action: { value } }) =>
        value.kind === "function" && value.node === fn && this.isSentTo(builder, name.text),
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
    return this.reaches(node, this.builds);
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
          [...this.configs, ...this.tools.keys()].some((changed) => contains(used, changed)),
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
    const given = [
      ...nodes.flatMap(({ action, subgraph }) => (subgraph ? [] : action)),
      ...callsOf(builder, "router").map(({ router }) => router),
    ];
    for (const { value, syntax } of given) this.addCallback(builder, value, this.functionOf(syntax));
    for (const { subgraph } of nodes) if (subgraph) this.add(subgraph);
    const starts = given.flatMap(({ syntax }) => [syntax, this.functionOf(syntax) ?? syntax]);
    const used = new Set(starts.flatMap((start) => [...this.closureOf(start, this.builds)]));
    const inUse = (test: (node: ts.Node) => boolean): ts.Node[] => [...used].flatMap((root) => descendants(root, test));
    const made = inUse(ts.isNewExpression) as ts.NewExpression[];
    const runsTools = made.some(({ expression }) => this.lookUp(expression).library === "ToolNode");
    for (const call of inUse(ts.isCallExpression) as ts.CallExpression[]) {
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
    const [state, config] = fn.parameters;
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

  private addTool(builder: Builder, { expression, arguments: [given] }: ts.CallExpression): void {
    const fn = given && this.lookUp(expression).via?.imported === "tool" ? this.functionOf(given) : undefined;
    const needsRun = (root: ts.Node): boolean =>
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
