// What a call of one of the SDK's functions, or of a model or a provider, does.
import { calleeOf, spanOf, ts } from "../../typescript/index.js";
import { dearestOf, typeOf, uncounted } from "../../read/evaluate/index.js";
import type { CallCount, Evaluator, ForeignCall, LibraryCall, Single } from "../../read/evaluate/index.js";
import { costOfAgent, isMadeAgent, newAgent } from "./agents.js";
import { ASKS_AN_AGENT, ASKS_ONCE, asksModel, isLanguageModel, LOOPS, sdkName, versionOf } from "./declarations.js";
import { costOfCall } from "./loop.js";
import { wrapped } from "./middleware.js";
import { costOfModel, REQUESTS } from "./models.js";
import { Options } from "../agents/index.js";
import { stepsOfCount } from "./steps.js";
import { unmeteredAt } from "./unmetered.js";

export const USES = /^(generate|stream|doGenerate|doStream)$/;
const MAKES_PROVIDER = /^(customProvider|createProviderRegistry|wrapProvider)$/;
/** These hand their work to a service or to a kind of model that may be a language model underneath. */
const MAY_ASK = /^(decide|extract|evaluate)$/;

export function readCall(ev: Evaluator, call: ForeignCall): LibraryCall | undefined {
  const { fn, site, result, mark } = call;
  // A cast at the call does not hide which function it is.
  const own = fn.kind === "unknown" && !ts.isNewExpression(site) ? typeOf(ev, fn, "first") : undefined;
  const declaration = own?.getNonNullableType().getCallSignatures()[0]?.declaration ?? call.declaration;
  const name = sdkName(declaration);
  // What `apply` and `bind` pass is out of sight.
  const [first = ev.ofType(site, () => undefined)] = call.args;
  const options = (): Options => new Options(ev, [first], site);
  // Its callbacks are followed again, where it is known what they are to the SDK.
  const anew = (read: () => LibraryCall): LibraryCall => {
    ev.now.effects.dropModelCalls(mark, "calls");
    return { keepsArguments: true, ...read() };
  };
  const using = (cost: () => CallCount): LibraryCall => (ev.now.phase === 0 ? {} : anew(() => ({ uses: cost() })));

  if (versionOf(declaration) === "old" && (asksModel(name) || /Agent\.(generate|stream)$/.test(name))) {
    const unmetered = [{ cause: "version", span: spanOf(calleeOf(site)) } as const];
    return { uses: { ...(ASKS_ONCE.test(name) ? { most: 1 } : uncounted("stop-when", site)), unmetered } };
  }
  if (LOOPS.test(name)) return using(() => costOfCall(ev, options(), site, 1));
  if (ASKS_ONCE.test(name)) return using(() => costOfCall(ev, options(), site));
  if (ASKS_AN_AGENT.test(name)) return using(() => costOfAgent(ev, options().get("agent"), options(), site));
  if (isUseOfAgent(call, name)) return using(() => costOfAgent(ev, [call.self ?? call.fn], options(), site));
  if (isRequest(ev, call)) return using(() => costOfRequest(ev, call.self ?? call.fn, site));
  if (isUseOfUntyped(ev, call)) return { uses: uncounted("unknown-make", site) };
  if (name === "startBatch")
    return using(() => ({ ...uncounted("batch", site), unmetered: unmeteredAt(ev, { most: 1 }, [], site) }));

  if (name === "new ToolLoopAgent") return anew(() => ({ gives: newAgent(ev, first, site) }));
  if (name === "tool" || name === "dynamicTool") return anew(() => ({ gives: first }));
  if (name === "stepCountIs" || name === "isStepCount")
    return { gives: ev.ofType(site, () => result, { stopsAfter: stepsOfCount(ev, first) }) };
  if (name === "wrapLanguageModel")
    return anew(() => {
      const inner = costOfModel(ev, options().get("model"), site);
      return { makes: wrapped(ev, inner, options().get("middleware"), site) };
    });
  if (MAKES_PROVIDER.test(name)) return anew(() => ({ makes: costOfProvider(ev, call) }));
  return readOther(ev, call, name);
}

function isUseOfAgent({ self, method = "" }: ForeignCall, name: string): boolean {
  return /Agent\.(generate|stream)$/.test(name) || (isMadeAgent(self) && USES.test(method));
}

function isRequest(ev: Evaluator, { self, method = "", declaration }: ForeignCall): boolean {
  if (!REQUESTS.includes(method)) return false;
  const type = self?.kind === "unknown" ? ev.modelCalls.reach.typeOf(self) : undefined;
  if (type) return ev.checker.membersOf(type).some(isLanguageModel);
  return !declaration || isLanguageModel(ev.checker.getTypeAtLocation(declaration.parent));
}

function costOfRequest(ev: Evaluator, model: Single, site: ts.Node): CallCount {
  const cost = costOfModel(ev, [model], site);
  return { ...cost, unmetered: [...unmeteredAt(ev, cost, [], site), ...(cost.unmetered ?? [])] };
}

function isUseOfUntyped(ev: Evaluator, { self, method = "" }: ForeignCall): boolean {
  const isUntyped = self?.kind === "unknown" && !self.perUse && !ev.modelCalls.reach.typeOf(self);
  return isUntyped && ev.modelLibrary?.useMethods === USES && USES.test(method);
}

/** One request to the dearest model that it can give. */
function costOfProvider(ev: Evaluator, { args, site }: ForeignCall): CallCount {
  const { reach } = ev.modelCalls;
  const isModel = (part: Single): boolean =>
    part.kind === "object" ? part.properties.has("doGenerate") : part.kind === "unknown" && reach.isInValue(part);
  const models = args.flatMap((arg) => reach.partsOf(arg)).filter(isModel);
  const inner = costOfModel(ev, models, site);
  const middlewares = new Options(ev, args, site).get("languageModelMiddleware");
  // It may give a model of a provider behind it, which has passed through nothing.
  const isInRun = models.some((model) => costOfModel(ev, [model], site).isInRun !== false) ? undefined : false;
  return { ...dearestOf([wrapped(ev, inner, middlewares, site)]), isInRun };
}

/** What makes a model asks none, nor does any other function of the SDK that is given none. */
function readOther(
  ev: Evaluator,
  { self, fn, args, declaration, result }: ForeignCall,
  name: string,
): LibraryCall | undefined {
  const { reach } = ev.modelCalls;
  if (!declaration?.getSourceFile().isDeclarationFile || args.some((arg) => reach.isInValue(arg))) return undefined;
  const source = [self, fn]
    .flatMap((part) => (part?.kind === "unknown" && part.perUse) || [])
    .find(({ most }) => most > 0);
  const getsRun = args.some((arg) => ev.singles(arg).some(({ kind }) => kind === "run"));
  if (result && isLanguageModel(result) && !getsRun) return { makes: source ?? { most: 1, isInRun: false } };
  if (source?.uncounted?.cause === "handed") return undefined;
  return name !== "" && !MAY_ASK.test(name) && (!name.includes(".") || /Result\.|Provider/.test(name)) ? {} : undefined;
}
