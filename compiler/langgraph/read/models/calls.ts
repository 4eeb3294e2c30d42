// What a call costs and what it gives, by where its callee comes from.
import { ts } from "../../../typescript/index.js";
import { kindOfExport } from "./packages.js";
import { ANY_KEY, memberOf, placeId, PLAIN, runnable, UNKNOWN, withContents } from "./provenance.js";
import type { Provenance, Traced } from "./provenance.js";

export interface TracedCall {
  site: ts.Node;
  args: Traced[];
  /** The most items of its first argument. */
  items: () => number;
}

/** What is asked of the project's own code. */
export interface OwnCode {
  mayCallModel(code: ts.Node): boolean;
  returnedBy(code: ts.Node): Provenance[];
  /** All that the project keeps under a name. */
  named(key: string): Provenance[];
}

const USES = /^(invoke|stream|streamEvents|streamLog|transform|call|predict|predictMessages)$/;
const BATCHES = /^(batch|generate|generatePrompt)$/;
const KEEPS = /^(bind|bindTools|withConfig|withStructuredOutput|withListeners|pick|asTool|partial)$/;
const ADDS = /^(pipe|assign|withFallbacks)$/;
const ASKS = /^(getNumTokens\w*|getName|_llmType|_modelType|toJSON|toString)$/;
/** On a thing of any package, these are taken for the methods of a Runnable. */
const RUNS = /^(invoke|stream|streamEvents|batch)$/;
/** `RunnableRetry` makes this many unless it is told otherwise. */
const ATTEMPTS = 3;
/** The paths of the providers' HTTP interfaces. */
const ENDPOINTS = /\/completions\b|\/v1\/(messages|responses)\b|[gG]enerateContent\b|\/api\/(chat|generate)\b/;

/** The methods that a value of unknown origin may have at no cost: the language's own, and those of messages, stores and loggers. */
const HARMLESS = new Set([
  ...[String, Array, Object, Number, Date, RegExp, Map, Set, Promise].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
  ..."getType _getType toDict put writer log info warn error debug parse safeParse".split(" "),
]);

/** The most model calls in a call, and the project's code that it runs or hands on, which is not counted in that. */
export function costOfCall(callee: Provenance, call: TracedCall, own: OwnCode): { most: number; runs: ts.Node[] } {
  const { key } = callee;
  const only = (most: number): { most: number; runs: ts.Node[] } => ({ most, runs: [] });
  const handing = (values: readonly Provenance[]): { most: number; runs: ts.Node[] } => {
    const all = withContents(values);
    return {
      most: all.some(isModelLike) ? Infinity : 0,
      runs: all.flatMap((value) => (value.kind === "code" ? value.node : [])),
    };
  };
  const args = (): Provenance[] => call.args.flatMap((arg) => arg());
  switch (callee.kind) {
    case "code":
      return { most: 0, runs: key === "bind" ? [] : [callee.node] };
    case "runnable":
      if (key === undefined || USES.test(key)) return only(callee.most);
      if (BATCHES.test(key)) return only(callee.most && callee.most * call.items());
      if (KEEPS.test(key) || ADDS.test(key) || ASKS.test(key) || key === "withRetry") return only(0);
      return callee.most > 0 ? only(Infinity) : handing(args());
    case "export":
      return only(kindOfExport(callee) === "other" && !ts.isNewExpression(call.site) ? Infinity : 0);
    case "plain":
      return RUNS.test(key ?? "") || mayAskProvider(call.site) ? only(Infinity) : handing(args());
    case "collection":
      // To store a model is not to call it.
      return key === undefined ? only(Infinity) : handing(args().filter(({ kind }) => kind === "code"));
    case "unknown":
      if (key === undefined || !HARMLESS.has(key)) return only(Infinity);
      return handing([...args(), ...own.named(key).filter(({ kind }) => kind === "code")]);
  }
}

export function resultOfCall(callee: Provenance, call: TracedCall, own: OwnCode): Provenance[] {
  const { key } = callee;
  const [first = () => PLAIN] = call.args;
  const given = (): Provenance[] => withContents(call.args.flatMap((arg) => arg()));
  const isGivenModel = (): boolean =>
    given().some((value) => isModelLike(value) || (value.kind === "code" && own.mayCallModel(value.node)));
  switch (callee.kind) {
    case "code":
      return key === "bind" ? [{ kind: "code", node: callee.node }] : own.returnedBy(callee.node);
    case "runnable":
      if (key === undefined || USES.test(key) || BATCHES.test(key) || ASKS.test(key)) return PLAIN;
      if (KEEPS.test(key)) return runnable(callee.most, callee.made);
      if (key === "compile" && callee.made) return runnable(callee.most, callee.made);
      if (ADDS.test(key)) return runnable(callee.most + costOfUse(first(), own));
      if (key === "withRetry") return runnable(callee.most && callee.most * attemptsAt(call.site));
      return runnable(callee.most > 0 || isGivenModel() ? Infinity : 0);
    case "export":
      switch (kindOfExport(callee)) {
        case "model":
          return key === undefined ? runnable(1) : UNKNOWN;
        case "combines": {
          const hasOptions = ts.isNewExpression(call.site) && /Tool$|Lambda$/.test(callee.name);
          return runnable(
            call.args.length === 0 ? 0 : costOfUse(hasOptions ? memberOf(first(), "func") : first(), own),
          );
        }
        case "tools":
          return runnable(costOfTools(first(), own));
        case "model-free":
          // These names say that it takes a model, even one of unknown origin.
          return runnable(isGivenModel() || /LLM/.test(key ?? "") || /Fixing/.test(callee.name) ? Infinity : 0);
        case "data":
          return PLAIN;
        case "supplied":
          return UNKNOWN;
        case "other":
          return runnable(
            Infinity,
            /Agent$|^create(Supervisor|Swarm)$/.test(callee.name) ? placeId(call.site) : undefined,
          );
      }
    case "plain":
      if (given().some(isModelLike)) return runnable(Infinity);
      return given().some(({ kind }) => kind === "code") || passesOn(call.site) ? UNKNOWN : PLAIN;
    case "collection": {
      const whole: Provenance[] = [{ kind: "collection", entries: callee.entries }];
      if (/^(get|at|find|findLast|pop|shift)$/.test(key ?? "")) return memberOf(whole, ANY_KEY);
      return /^(filter|slice|values)$/.test(key ?? "") ? whole : UNKNOWN;
    }
    case "unknown":
      return UNKNOWN;
  }
}

/** One use of a Runnable, or of what LangChain makes one of: a function, or a list or a record of which each part is used. */
export function costOfUse(values: readonly Provenance[], own: OwnCode, depth = 0): number {
  const ofOne = (value: Provenance): number => {
    if (value.kind === "runnable") return value.key === undefined ? value.most : Infinity;
    if (value.kind === "code") {
      // A Runnable that a function of a chain returns is used in its turn.
      const returned = own.returnedBy(value.node).filter(({ kind }) => kind === "runnable");
      return own.mayCallModel(value.node) ? Infinity : costOfUse(returned, own);
    }
    if (value.kind !== "collection" || depth > 8) return Infinity;
    return value.entries.reduce((sum, { value: part, many }) => {
      const most = costOfUse(part(), own, depth + 1);
      return sum + (many && most > 0 ? Infinity : most);
    }, 0);
  };
  return Math.max(0, ...values.map(ofOne));
}

/** A model may ask for any number of calls of a tool. */
export function costOfTools(tools: readonly Provenance[], own: OwnCode): number {
  return costOfUse(tools, own) > 0 ? Infinity : 0;
}

function isModelLike(value: Provenance): boolean {
  if (value.kind === "export") return kindOfExport(value) === "other" && value.key === undefined;
  if (value.kind !== "runnable" || value.most === 0) return false;
  return value.key === undefined || USES.test(value.key) || BATCHES.test(value.key);
}

/** Whether a function of the language gives back what it is given, or a part of it. */
function passesOn(site: ts.Node): boolean {
  return ts.isCallOrNewExpression(site) && /^(Object|Promise|Reflect|Proxy|Array)\b/.test(site.expression.getText());
}

function mayAskProvider(site: ts.Node): boolean {
  const sends = ts.isCallExpression(site) && /\b(fetch|post|axios|request)$/.test(site.expression.getText());
  return sends && ENDPOINTS.test(site.getSourceFile().text);
}

function attemptsAt(site: ts.Node): number {
  const [options] = ts.isCallExpression(site) ? site.arguments : [];
  if (!options) return ATTEMPTS;
  if (!ts.isObjectLiteralExpression(options) || options.properties.some(ts.isSpreadAssignment)) return Infinity;
  const given = options.properties.find(({ name }: ts.ObjectLiteralElement) =>
    name!.getText().includes("stopAfterAttempt"),
  );
  if (!given) return ATTEMPTS;
  const isNumber = ts.isPropertyAssignment(given) && ts.isNumericLiteral(given.initializer);
  return isNumber ? Math.max(1, Math.ceil(Number(given.initializer.text))) : Infinity;
}
