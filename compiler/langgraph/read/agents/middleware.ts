// What one middleware of `createAgent` does to its loop and to its model calls, as of langchain 1.6.
import type { ts } from "../../../typescript/index.js";
import { isLeftOut, UNDEFINED, type Single, type Value } from "../../../read/evaluate/values.js";
import { entriesOf, itemsIn } from "../arguments.js";
import { withContents } from "../models/provenance.js";
import { countCalls } from "./count.js";
import type { AgentEvaluator, MadeMiddleware } from "./evaluator.js";

export interface Middleware {
  /** What it allows, if it is one of the two limits: `null` where only a run can tell. */
  limit?: { by: "modelCallLimitMiddleware" | "toolCallLimitMiddleware"; turns: number | null };
  /** How often it may call the model in one turn, for each time that it is asked to. */
  factor?: number;
  /** It may call models beside the agent's. */
  callsModels?: boolean;
  /** It gives the agent a node for tools. */
  hasTools?: boolean;
  /** It may lead to the model by a way that passes no limit. */
  jumps?: boolean;
  /** It may add tool calls to a reply after they have been counted. */
  editsReplies?: boolean;
  note?: string;
}

const KNOWN: [names: RegExp, Middleware][] = [
  [/^(contextEditing|dynamicSystemPrompt|modelRefusal|pii|piiRedaction|(anthropic|bedrock)PromptCaching)$/, {}],
  [/^(humanInTheLoop|todoList|toolRetry|toolError|providerToolSearch)$/, { hasTools: true }],
  [/^(summarization|llmToolSelector|modelRouter|openAIModelRouter|openAIModeration)$/, { callsModels: true }],
  [/^(toolEmulator|autoMode|openAIAutoMode)$/, { callsModels: true, hasTools: true }],
];
const HOOKS = ["beforeAgent", "beforeModel", "afterModel", "afterAgent"];
/** `modelRetryMiddleware` makes this many unless it is told otherwise. */
const RETRIES = 2;
/** Code with one of these may route by itself, ask for structured output, or set a limit's count back. */
const STEERS = /\b(goto|responseFormat|(run|thread)(Model|Tool)CallCount)\b/;

/** Nothing for one that cannot be read. */
export function readMiddleware(ev: AgentEvaluator, value: Single, site: ts.Node): Middleware | undefined {
  const made = ev.middleware.get(value);
  if (!made) return value.kind === "object" ? readOwn(ev, value, site) : undefined;
  if (made.name === "createMiddleware") return readOwn(ev, made.args[0]?.value ?? UNDEFINED, site);
  const read = readSupplied(ev, made, site);
  const { modelCalls } = ev;
  const given = withContents(made.args.flatMap((arg) => modelCalls.trace(arg.value)));
  const callsModels = given.some((one) => one.kind === "code" && modelCalls.tracer.mayCallModel(one.node));
  return read && callsModels ? { ...read, callsModels } : read;
}

function readSupplied(ev: AgentEvaluator, { name, args }: MadeMiddleware, site: ts.Node): Middleware | undefined {
  const { entries, open } = entriesOf(ev, args[0] && { value: args[0].value, syntax: site });
  const valuesOf = (key: string): Single[] =>
    open ? [ev.ofType(site, () => undefined)] : ev.singles(entries.get(key)?.value ?? UNDEFINED);
  /** `NaN` where only a run can tell. */
  const mostOf = (key: string, otherwise: number): number =>
    Math.max(
      ...valuesOf(key).map((one) =>
        isLeftOut(one) ? otherwise : one.kind === "constant" && typeof one.value === "number" ? one.value : NaN,
      ),
    );
  const limits = [mostOf("runLimit", Infinity), mostOf("threadLimit", Infinity)];
  const least = Math.max(0, Math.min(...limits.filter((one) => !Number.isNaN(one))));
  const limited = (by: NonNullable<Middleware["limit"]>["by"], turns: number): Middleware => {
    if (turns < Infinity) return { limit: { by, turns } };
    return limits.some(Number.isNaN) ? { limit: { by, turns: null } } : { note: `${by} may be given no limit` };
  };
  switch (name) {
    case "modelCallLimitMiddleware":
      // A resume may go straight to the model, so even a limit of 0 leaves one turn.
      return limited(name, Math.max(1, Math.ceil(least)));
    case "toolCallLimitMiddleware": {
      if (open) return { limit: { by: name, turns: null } };
      if (!valuesOf("toolName").every(isLeftOut)) return { note: `${name} limits only one tool` };
      const stops = valuesOf("exitBehavior").every(
        (one) => one.kind === "constant" && /^(end|error)$/.test(`${one.value}`),
      );
      return stops
        ? limited(name, Math.floor(least) + 1)
        : { note: `${name} is sure to end a run only with an \`exitBehavior\` of "end" or "error"` };
    }
    case "modelRetryMiddleware":
      return { factor: Math.floor(mostOf("maxRetries", RETRIES)) + 1 || Infinity };
    case "modelFallbackMiddleware":
      return { factor: args.reduce((sum, { value, many }) => sum + (many ? Infinity : callsOfModel(ev, value)), 1) };
    default:
      return KNOWN.find(([names]) => names.test(name.replace(/Middleware$/, "")))?.[1];
  }
}

function readOwn(ev: AgentEvaluator, value: Value, site: ts.Node): Middleware | undefined {
  const { entries, open } = entriesOf(ev, { value, syntax: site });
  const given = (key: string): Value | undefined => {
    const held = entries.get(key)?.value;
    return held && !isLeftOut(held) ? held : undefined;
  };
  const hooks = HOOKS.flatMap((key) => given(key) ?? []).map((hook) => {
    const parts = entriesOf(ev, { value: hook, syntax: site }).entries;
    const targets = parts.has("canJumpTo") ? itemsIn(ev, parts.get("canJumpTo")!) : [];
    const jumps = !targets?.every(({ value: to }) => to.kind === "constant" && to.value === "end");
    return { fn: parts.get("hook")?.value ?? hook, jumps };
  });
  const [wrapsModel, wrapsTool, tools] = ["wrapModelCall", "wrapToolCall", "tools"].map(given);
  const code = [...hooks.map(({ fn }) => fn), wrapsModel ?? [], wrapsTool ?? []].flat().flatMap((fn) => ev.singles(fn));
  if (open || code.some(({ kind }) => kind !== "function")) return undefined;
  const calls = (fn: Value | undefined, handler?: number): number => (fn ? countCalls(ev, fn, site, handler).most : 0);
  return {
    factor: wrapsModel ? Math.max(1, calls(wrapsModel, 1)) : 1,
    callsModels:
      hooks.some(({ fn }) => calls(fn) > 0) ||
      calls(wrapsTool, 0) > 0 ||
      (tools !== undefined && ev.modelCalls.callsOfTools(tools) > 0),
    hasTools: wrapsTool !== undefined || tools !== undefined,
    jumps:
      hooks.some(({ jumps }) => jumps) ||
      code.some((fn) => fn.kind === "function" && ev.modelCalls.tracer.mentions(fn.node, STEERS)) ||
      mayJump(ev, tools),
    editsReplies: given("afterModel") !== undefined,
  };
}

/** Whether the code of some tools may return a `Command` with a `goto`. */
export function mayJump(ev: AgentEvaluator, tools: Value | undefined): boolean {
  const written = (value: Value): ts.Node[] =>
    ev.singles(value).flatMap((one) => {
      if (one.kind === "list") return [one.node, ...one.items.flatMap((item) => written(item.value))];
      if (one.kind === "native") return (ev.library.objects.get(one)?.toolNode ?? []).map(({ syntax }) => syntax);
      return one.kind === "unknown" || one.kind === "object" || one.kind === "function" ? one.node : [];
    });
  return tools !== undefined && written(tools).some((node) => ev.modelCalls.tracer.mentions(node, /\bgoto\b/));
}

/** What is given as a model makes one call, unless it is known to retry or to fall back. */
export function callsOfModel(ev: AgentEvaluator, model: Value): number {
  return Math.max(1, ...ev.modelCalls.trace(model).map((one) => (one.kind === "runnable" ? one.most : 1)));
}
