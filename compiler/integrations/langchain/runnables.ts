// What LangChain's Runnables cost. A model is known by its type, and what is made of models by how it was made.
import {
  allOf,
  ALWAYS,
  callsOfSchema,
  constant,
  dearestOf,
  declarationOf,
  functionOf,
  getMember,
  hullOf,
} from "../../read/evaluate/index.js";
import { mostItems, NEVER, NO_CALLS, timesOf, uncounted, UNDEFINED } from "../../read/evaluate/index.js";
import type { CallCount, Evaluator, ForeignCall, LibraryCall, Single, Value } from "../../read/evaluate/index.js";
import { isAccess, symbolOf, ts, type Type } from "../../typescript/index.js";

const USES =
  /^(invoke|stream|streamEvents|streamLog|transform|call|func|predict\w*|completionWithRetry|_(generate|call|stream)\w*)$/;
/** What a prompt, a parser or a retriever does when it is invoked, by a name of its own. */
const WORKS = /^(format\w*|parse\w*|getPrompt|getRelevantDocuments|transformDocuments)$/;
const BATCHES = /^(batch|generate|generatePrompt)$/;
const KEEPS = /^(bind|bindTools|withConfig|withStructuredOutput|withListeners|pick|asTool|partial)$/;
/** What these make checks a value by the schema that they are given. `bindTools` only describes its tools. */
const PARSES = /^(withStructuredOutput|asTool)$/;
const ADDS = /^(pipe|assign|withFallbacks)$/;
/** These run each Runnable and function that they are given, once at most. */
const COMBINES =
  /^(Runnable(Sequence|Map|Parallel|Lambda|Passthrough|Assign|Pick|Binding|WithFallbacks|WithMessageHistory)|Dynamic(Structured)?Tool)$/;
/** A method that only a prompt, a parser, a retriever or a tool has. They call no model, unless they were made of one. */
const OTHER_KINDS = ["formatPromptValue", "parseResult", "_getRelevantDocuments", "transformDocuments", "returnDirect"];
/** What a subclass writes, for LangChain to call in one use. */
const HOOKS = ["_generate", "_call", "_streamResponseChunks", "_getRelevantDocuments", "parse", "parseResult"];
/** `RunnableRetry` makes this many unless it is told otherwise. */
const ATTEMPTS = 3;

function isIn(folder: RegExp, declaration: ts.Node | undefined): boolean {
  return declaration !== undefined && folder.test(declaration.getSourceFile().fileName);
}

const PACKAGES = /\/(@langchain\/[^/]+|langchain)\/dist\//;
const CORE = /\/@langchain\/core\/dist\//;
const MODELS = /\/@langchain\/core\/dist\/language_models\//;

function isRunnable(type: Type): boolean {
  return ["invoke", "batch", "lc_runnable"].some((name) => isIn(PACKAGES, type.getProperty(name)?.declarations?.[0]));
}

export function callsOfType(_ev: Evaluator, type: Type): number {
  if (!isRunnable(type)) return 0;
  if (type.getProperty("_llmType") || isIn(MODELS, type.getProperty("invoke")?.declarations?.[0])) return 1;
  return OTHER_KINDS.some((name) => type.getProperty(name)) ? 0 : Infinity;
}

export function readCall(ev: Evaluator, call: ForeignCall): LibraryCall | undefined {
  const { self, method = "", args, site, declaration, result } = call;
  const [first = UNDEFINED] = args;
  const own = costOfOwner(ev, call);
  if (own) {
    // The request that it serves has been counted.
    if (HOOKS.includes(method) && site.getText().startsWith("super.")) return {};
    if (USES.test(method))
      return { uses: own.assumes && ev.modelCalls.reach.isInValue(first) ? uncounted("handed", site) : own };
    if (WORKS.test(method) && own.uncounted) return { uses: own };
    if (BATCHES.test(method))
      return { uses: timesOf(own, mostItems(ev, first, site), uncounted("batch", site)), keepsList: true };
    if (method === "" && own.most > 0) return { uses: uncounted("not-followed", site) };
    if ((KEEPS.test(method) || method === "withRetry") && args.some((arg) => hasCallback(ev, arg, site)))
      return { makes: uncounted("callback", site) };
    if (PARSES.test(method)) return { makes: allOf([own, callsOfSchema(ev, first, "callback", site)]) };
    if (KEEPS.test(method)) return { makes: own };
    if (ADDS.test(method)) return { makes: allOf([own, costOfAll(ev, first, site)]) };
    if (method === "withRetry") return { makes: timesOf(own, attemptsIn(ev, args[0], site), uncounted("loop", site)) };
    if (isIn(PACKAGES, declaration)) return {};
  }
  if (isUntyped(ev, self) && ev.modelLibrary?.useMethods.test(method)) return { uses: uncounted("unknown-make", site) };
  const maker = makerAt(ev, site);
  if (maker === "RunnableBranch" && method === "from") return { makes: costOfBranches(ev, first, site) };
  if (maker === "tool")
    return { makes: allOf([costOfAll(ev, first, site), callsOfSchema(ev, args[1] ?? UNDEFINED, "callback", site)]) };
  if (COMBINES.test(maker)) return { makes: costOfAll(ev, first, site) };
  if (!isIn(CORE, declaration) || (self?.kind === "unknown" && self.perUse?.uncounted)) return undefined;
  if (args.some((arg) => hasCallback(ev, arg, site)))
    return { [result && isRunnable(result) ? "makes" : "uses"]: uncounted("callback", site) };
  // `trimMessages` takes a model only to count tokens with it.
  if (isIn(/\/core\/dist\/messages\//, declaration)) return { makes: NO_CALLS };
  return result && isRunnable(result) && args.some((arg) => ev.modelCalls.reach.isInValue(arg)) ? undefined : {};
}

function isUntyped(ev: Evaluator, value: Single | undefined): boolean {
  return value?.kind === "unknown" && !value.perUse && !ev.modelCalls.reach.typeOf(value);
}

/** Whether some options hold a function that calls a model, such as a listener. The tools among them are only described. */
function hasCallback(ev: Evaluator, options: Value, site: ts.Node): boolean {
  const isOwn = (fn: Single): boolean => fn.kind === "function" && !isToolCode(fn.node);
  const isToolCode = (node: ts.Node): boolean =>
    ts.isClassLikeDeclaration(node.parent) && isRunnable(ev.checker.getTypeAtLocation(node.parent));
  return ev.modelCalls.reach.callersIn(options).some((fn) => isOwn(fn) && ev.modelCalls.perUse(fn, site).most > 0);
}

/** One use of the Runnable whose method is called. Nothing if it is no Runnable. */
function costOfOwner(ev: Evaluator, { self, declaration, site }: ForeignCall): CallCount | undefined {
  const callee = ts.isCallExpression(site) && isAccess(site.expression) ? site.expression : undefined;
  const type =
    self?.kind === "unknown"
      ? ev.modelCalls.reach.typeOf(self)
      : self && callee && ev.checker.getTypeAtLocation(callee.expression);
  const isMade = self?.kind === "unknown" && self.perUse !== undefined && self.perUse.uncounted?.cause !== "handed";
  const members = type?.isUnion() ? type.types : type ? [type] : [];
  if (self && (members.some(isRunnable) || (isMade && self.perUse!.most > 0))) return costOfOne(ev, self, site);
  if (!declaration || !ts.isMethodDeclaration(declaration) || !isIn(PACKAGES, declaration)) return undefined;
  if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Static) return undefined;
  // The method has been parted from its object.
  const most = callsOfType(ev, ev.checker.getTypeAtLocation(declaration.parent));
  return most === 0 ? undefined : most === 1 ? { most } : uncounted("unknown-make", site);
}

function costOfOne(ev: Evaluator, single: Single, site: ts.Node): CallCount {
  const type = single.kind === "unknown" && !single.perUse ? ev.modelCalls.reach.typeOf(single) : undefined;
  const ofClass = single.kind === "object" ? ev.checker.getTypeAtLocation(single.node) : type;
  const cost = (ofClass && costOfSubclass(ev, single, ofClass, site)) ?? ev.modelCalls.perUse(single, site);
  const isPlain = ["formatPromptValue", "parseResult"].some((name) => type?.getProperty(name));
  return isPlain && cost.most === 0 ? NO_CALLS : cost;
}

/** One use of a Runnable whose class the user has written. Nothing for any other. */
function costOfSubclass(ev: Evaluator, single: Single, type: Type, site: ts.Node): CallCount | undefined {
  const { modelCalls } = ev;
  const costsOf = (names: readonly string[]): CallCount[] =>
    names
      .flatMap((name) => type.getProperty(name)?.declarations ?? [])
      .flatMap((declaration) => functionOf(declaration) ?? [])
      // An `invoke` that calls `super.invoke` is being counted already.
      .flatMap((fn) => (modelCalls.open.has(fn.node) ? [] : modelCalls.perUse(fn, site)));
  if (!isRunnable(type)) return undefined;
  const [entries, hooks] = [costsOf(["invoke"]), costsOf(HOOKS)];
  if (entries.length + hooks.length === 0) return undefined;
  const isModel = callsOfType(ev, type) === 1;
  const request = allOf([{ most: Number(isModel) }, dearestOf(hooks)]);
  const cost = dearestOf([
    request,
    ...entries.map((entry) => allOf([entry, timesOf(dearestOf(hooks), Math.max(1, entry.most), entry)])),
  ]);
  // Its methods are followed with `this` known by its type, which hides the functions that it was given.
  const isGiven = (fn: Single): boolean => fn.kind === "function" && !ts.isClassElement(fn.node);
  if (modelCalls.reach.callersIn(single).some(isGiven)) return uncounted("not-followed", site);
  const schema = single.kind === "object" ? single.properties.get("schema")?.value : undefined;
  return schema ? allOf([cost, callsOfSchema(ev, schema, "callback", site)]) : cost;
}

/** A Runnable, a function, or a list or a record of them, of which each is used once. */
function costOfAll(ev: Evaluator, value: Value, site: ts.Node, depth = 0): CallCount {
  const ofSingle = (single: Single): CallCount => {
    const inner = (part: Value): CallCount => costOfAll(ev, part, site, depth + 1);
    const isPlain = (single.kind === "list" || single.kind === "object") && !single.unstable && depth < 8;
    if (isPlain && single.kind === "list")
      return allOf(
        single.items.map(({ value: item, many }) => timesOf(inner(item), many ? Infinity : 1, uncounted("loop", site))),
      );
    const isOpen = single.kind === "object" && single.open !== NEVER && !ts.isNewExpression(single.node);
    if (
      isOpen &&
      (ev.modelCalls.reach.isInValue(single) ||
        ev.modelCalls.reach.isInType(ev.checker.getTypeAtLocation(declarationOf(single.node))))
    )
      return uncounted("not-followed", site);
    if (isPlain && single.kind === "object" && ts.isObjectLiteralExpression(single.node))
      return allOf([...single.properties.values()].map((property) => inner(property.value)));
    return isUntyped(ev, single) ? uncounted("unknown-make", site) : costOfOne(ev, single, site);
  };
  return dearestOf(ev.singles(value, ALWAYS).map(ofSingle));
}

/** Every test may run, and then one of the branches. */
function costOfBranches(ev: Evaluator, list: Value, site: ts.Node): CallCount {
  if (list.kind !== "list" || list.unstable || list.items.some(({ many }) => many)) return costOfAll(ev, list, site);
  const pairs = list.items.map(({ value }) =>
    value.kind === "list" && value.items.length === 2 ? value.items.map((item) => item.value) : [UNDEFINED, value],
  );
  const [tests, branches] = [0, 1].map((at) => pairs.map((pair) => costOfAll(ev, pair[at]!, site)));
  return allOf([...tests!, dearestOf(branches!)]);
}

function attemptsIn(ev: Evaluator, options: Value | undefined, site: ts.Node): number {
  const given = ev.singles(options ? getMember(ev, options, constant("stopAfterAttempt"), site) : UNDEFINED);
  const most = given.map((one) =>
    one.kind === "constant" && one.value === undefined ? ATTEMPTS : hullOf(ev, one)?.most,
  );
  return Math.ceil(Math.max(1, ...most.map((count) => count ?? Infinity)));
}

/** The class or function of LangChain's core that a call makes something with. */
function makerAt(ev: Evaluator, site: ts.Node): string {
  if (!ts.isCallOrNewExpression(site)) return "";
  const names = [
    site.expression,
    ...(ts.isPropertyAccessExpression(site.expression) ? [site.expression.expression] : []),
  ];
  const isMaker = (declaration: ts.Node | undefined): boolean =>
    isIn(CORE, declaration) && (ts.isClassDeclaration(declaration!) || ts.isFunctionDeclaration(declaration!));
  return names.map((name) => symbolOf(ev, name)).find((symbol) => isMaker(symbol?.valueDeclaration))?.name ?? "";
}
