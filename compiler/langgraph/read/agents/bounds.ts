// What bounds the model calls of one agent, as of langchain 1.6 and LangGraph 1.7.
import type { Span } from "../../../graph/graph.js";
import { isLeftOut, UNDEFINED, type Value } from "../../../read/evaluate/values.js";
import { itemsIn } from "../arguments.js";
import { countCalls } from "./count.js";
import type { AgentCall, AgentEvaluator } from "./evaluator.js";
import { unbounded, type AgentLimit } from "./limit.js";
import { callsOfModel, mayJump, readMiddleware } from "./middleware.js";

const TOOLS_MAY_CALL = "its tools may call models of their own";
const HANDS_OFF = "nothing limits the handoffs, and the steps of each agent are counted apart from them";

export function limitOf(ev: AgentEvaluator, call: AgentCall, placeOf: (span: Span) => string): AgentLimit {
  if (call.kind === "entrypoint") return ofEntrypoint(ev, call, placeOf);
  if (call.kind === "createSupervisor" || call.kind === "createSwarm") return unbounded("recursionLimit", HANDS_OFF);
  const { options } = call;
  if (!options) return unbounded("unknown", "its options are known only at run time");
  const given = (key: string): Value | undefined => {
    const value = options.get(key);
    return value && !ev.singles(value).every(isLeftOut) ? value : undefined;
  };
  return call.kind === "createReactAgent" ? ofReactAgent(ev, call, given) : ofAgent(ev, call, given);
}

type Options = (key: string) => Value | undefined;

function ofAgent(ev: AgentEvaluator, { kind, middleware, hasTools, site }: AgentCall, given: Options): AgentLimit {
  // A deep agent is a `createAgent` with tools and middleware of its own before those that it is given.
  const isDeep = kind === "createDeepAgent";
  const read = middleware.map(({ value }) => readMiddleware(ev, value, site));
  const all = read.filter((one) => one !== undefined);
  if (all.length < read.length) return unbounded("unknown", "some of its middleware cannot be read");
  const notes = all.flatMap(({ note }) => note ?? []);
  const factor = all.reduce(
    (product, one) => product * (one.factor ?? 1),
    callsOfModel(ev, given("model") ?? UNDEFINED),
  );
  if (all.some((one) => one.factor === Infinity))
    return unbounded("unknown", "a middleware may call the model any number of times in one turn");

  const limits: { by: AgentLimit["boundedBy"]; turns: number | null }[] = all.flatMap(({ limit }, at) => {
    if (!limit) return [];
    if (!middleware[at]!.isSure) notes.push(`${limit.by} is not there on every path`);
    else if (limit.by === "toolCallLimitMiddleware" && all.some(({ editsReplies }) => editsReplies))
      notes.push(`an \`afterModel\` hook may add tool calls that ${limit.by} does not count`);
    else return limit;
    return [];
  });
  if (!isDeep && !hasTools && !all.some((one) => one.hasTools)) limits.unshift({ by: "no-tools", turns: 1 });
  const [least] = limits.toSorted((a, b) => (a.turns ?? Number.MAX_VALUE) - (b.turns ?? Number.MAX_VALUE));
  if (!least) return unbounded("recursionLimit", ...notes);

  // Each of these leads to the model's node directly, past the hooks in which the limits are tested.
  const way = given("responseFormat")
    ? "a retry for its `responseFormat`"
    : all.some(({ jumps }) => jumps)
      ? "a middleware's jump"
      : mayJump(ev, given("tools")) && "a tool's `goto`";
  const past = least.by === "no-tools" ? "though it has no tools" : `past ${least.by}`;
  if (way) return unbounded("recursionLimit", `${way} may lead back to the model ${past}`, ...notes);
  if (least.turns === null) return unbounded("unknown", `the limit of ${least.by} is known only at run time`);

  const others = [
    ...(isDeep ? ["its subagents and its summaries make model calls that this limit does not count"] : []),
    ...(hasTools && ev.modelCalls.callsOfTools(given("tools")!) > 0 ? [TOOLS_MAY_CALL] : []),
    ...(all.some(({ callsModels }) => callsModels) ? ["its middleware may call models of its own"] : []),
    ...(factor === Infinity ? ["one use of its model may make several calls"] : []),
  ];
  return {
    boundedBy: least.by,
    turns: least.turns,
    calls: others.length > 0 ? null : least.turns * factor,
    notes: others,
  };
}

/** With no tools it still has a node for them, which answers a call of any with an error, and the model is asked again. */
function ofReactAgent(ev: AgentEvaluator, { site }: AgentCall, given: Options): AgentLimit {
  const pausesAt = (key: string, nodes: RegExp): boolean => {
    const value = given(key) ?? UNDEFINED;
    const named = itemsIn(ev, { value, syntax: site })?.map((item) => item.value) ?? [value];
    return named.some(
      (one) => one.kind === "constant" && (one.value === "*" ? one === value : nodes.test(`${one.value}`)),
    );
  };
  const pauses = ["interruptBefore", "interruptAfter"].some((key) => pausesAt(key, /^(agent|tools)$/));
  if (!pauses || given("preModelHook") || given("postModelHook") || mayJump(ev, given("tools")))
    return unbounded("recursionLimit");

  const { modelCalls } = ev;
  const mayCall = (key: string): boolean =>
    modelCalls
      .trace(given(key) ?? UNDEFINED)
      .some((one) =>
        one.kind === "code" ? modelCalls.tracer.mayCallModel(one.node) : one.kind === "runnable" && one.most > 0,
      );
  const each = callsOfModel(ev, given("llm") ?? UNDEFINED);
  const isChosen = ev.singles(given("llm") ?? UNDEFINED).some(({ kind }) => kind === "function");
  const notes = [
    ...(modelCalls.callsOfTools(given("tools") ?? UNDEFINED) > 0 ? [TOOLS_MAY_CALL] : []),
    ...(each === Infinity || isChosen || ["prompt", "stateModifier", "messageModifier"].some(mayCall)
      ? ["one turn may make several calls"]
      : []),
  ];
  const calls = each + (given("responseFormat") ? 1 : 0);
  return { boundedBy: "breakpoint", turns: 1, calls: notes.length > 0 ? null : calls, notes };
}

/** All of an entrypoint is one step, with its tasks, so `recursionLimit` never stops it. */
function ofEntrypoint(ev: AgentEvaluator, { args, site }: AgentCall, placeOf: (span: Span) => string): AgentLimit {
  const { most, uncounted } = countCalls(ev, args[1] ?? UNDEFINED, site);
  if (most < Infinity) return { boundedBy: "code", turns: null, calls: most, notes: [] };
  const loop = uncounted.find(({ cause }) => cause === "loop");
  if (loop) return unbounded("none", `the loop at ${placeOf(loop.span)} has no bound that graphc can see`);
  const [first] = uncounted;
  return unbounded(
    "unknown",
    first ? `the calls at ${placeOf(first.span)} cannot be counted` : "it cannot be followed",
  );
}
