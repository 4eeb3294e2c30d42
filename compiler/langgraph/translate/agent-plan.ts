// What the options of a prebuilt agent come to in `toolAgent`, and which of them have no equivalent.
import { isType, ts } from "../../typescript/index.js";
import { planMiddleware } from "./middleware.js";
import type { ImportNote } from "./model.js";
import { propertiesOf, sidesOf } from "./names.js";
import { behindNames, inlineLocals, isMadeInRun, langChainName, type Prebuilt } from "./prebuilt.js";
import type { Fn, Survey } from "./survey.js";

/** Text, with the user's expressions in it. */
export type Template = (string | ts.Expression)[];

export interface AgentPlan extends Prebuilt {
  /** As the source gives them. */
  given: Map<string, ts.Expression>;
  isMadeInRun: boolean;
  /** The model, and then its fallbacks. */
  models: ts.Expression[];
  tools: ts.Expression | undefined;
  prompt: { kind: "text" | "message" | "of state" | "of messages"; value: ts.Expression } | undefined;
  limit: { max: ts.Expression; ends: boolean } | undefined;
  /** Every tool waits for a person. */
  approvesAll: boolean;
  /** The other options of `toolAgent`. */
  options: Map<string, Template>;
  /** The functions that are given the state and the config. */
  callbacks: Fn[];
  notes: { kind: Exclude<ImportNote["kind"], "added">; site: ts.Node; message: string }[];
}

export function planOf(survey: Survey, agent: Prebuilt): AgentPlan {
  const [argument] = agent.call.arguments;
  const local = inlineLocals(survey, agent);
  const given = propertiesOf(behindNames(survey, argument!, agent.inlined));
  const plan: AgentPlan = {
    ...agent,
    given: given ?? new Map<string, ts.Expression>(),
    isMadeInRun: isMadeInRun(survey, agent),
    models: [],
    tools: undefined,
    prompt: undefined,
    limit: undefined,
    approvesAll: false,
    options: new Map(),
    callbacks: [],
    notes: [],
  };
  if (!given) todo(plan, argument!, "this agent's options are not written out, key by key");
  if (local) todo(plan, local, `this agent is made from ${shortText(local)}, which belongs to the function around it`);
  const entries = [...plan.given].filter(([, value]) => !/^(undefined|\[\])$/.test(value.getText()));
  for (const [key, value] of entries.filter(([name]) => name !== "middleware")) readOption(survey, plan, key, value);
  for (const [, value] of entries.filter(([name]) => name === "middleware")) planMiddleware(survey, plan, value);
  return plan;
}

export function todo(plan: AgentPlan, site: ts.Node, message: string): void {
  plan.notes.push({ kind: "todo", site, message });
}

export function differs(plan: AgentPlan, site: ts.Node, message: string): void {
  plan.notes.push({ kind: "differs", site, message });
}

export function shortText(node: ts.Node): string {
  const text = node.getText().replace(/\s+/g, " ");
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

export function isText({ checker }: Survey, node: ts.Expression): boolean {
  const type = checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(node).getNonNullableType());
  return isType(type, "string");
}

export const APPROVAL =
  "each call now asks { tool, args, toolCallId } on its own; answer with true, false, { args } or { reason }";

function readOption(survey: Survey, plan: AgentPlan, key: string, value: ts.Expression): void {
  const made = behindNames(survey, value, plan.inlined);
  switch (key) {
    case "llm":
    case "model": {
      if (survey.functionOf(made))
        return todo(
          plan,
          value,
          "toolAgent picks its model from the run, and not from the state; write (run) => model",
        );
      const [model, method] =
        (ts.isCallExpression(made) && made.arguments.length === 1 && sidesOf(made.expression)) || [];
      plan.models.unshift(method?.text === "bindTools" ? (model as ts.Expression) : value);
      return;
    }
    case "tools":
      return readTools(survey, plan, value, made);
    case "prompt":
    case "systemPrompt":
    case "stateModifier":
    case "messageModifier":
      return readPrompt(survey, plan, key, value, made);
    case "responseFormat":
      return readResponse(survey, plan, value, made);
    case "interruptBefore":
      plan.approvesAll = true;
      if (/^\[\s*["']tools["'],?\s*\]$/.test(made.getText())) return differs(plan, value, APPROVAL);
      return todo(plan, value, "a toolAgent pauses only before its tools; call it with the option pauseBefore");
    case "checkpointer":
    case "checkpointSaver":
    case "store": {
      if (survey.builders.length > 0)
        return differs(
          plan,
          value,
          `this agent has no ${key} of its own now: it starts afresh, and shares its parent's`,
        );
      const name = key === "store" ? key : "checkpointer";
      const message = `give the generated graph a graphc ${name}, with graph.with({ ${name} }); what LangGraph has saved is not carried over`;
      return void plan.notes.push({ kind: "decide", site: value, message });
    }
    case "name":
      return differs(plan, value, "the agent's replies no longer have this as their name");
    case "description":
    case "version":
    case "stateSchema":
    case "contextSchema":
      return;
    default:
      return todo(plan, value, `toolAgent has nothing like ${key}; write the agent as a graph, with toolNode`);
  }
}

function readTools(survey: Survey, plan: AgentPlan, value: ts.Expression, made: ts.Expression): void {
  const isNode = ts.isNewExpression(made) && survey.lookUp(made.expression).library === "ToolNode";
  const [list = value, options] = isNode ? (made.arguments ?? []) : [];
  if (options) todo(plan, options, "toolAgent always gives a tool's error to the model, and has no options for that");
  plan.tools = list;
  const isFixed = (node: ts.Expression): boolean => {
    const [held] = survey.lookUp(node).declarations;
    const inner = held && plan.inlined.get(held);
    if (inner) return isFixed(inner);
    if (ts.isSpreadElement(node)) return isFixed(node.expression);
    return ts.isArrayLiteralExpression(node) ? node.elements.every(isFixed) : ts.isIdentifier(node) || !!sidesOf(node);
  };
  if (plan.isMadeInRun && !isFixed(list)) todo(plan, list, "this agent's tools are made anew for each visit of a node");
}

function readPrompt(survey: Survey, plan: AgentPlan, key: string, value: ts.Expression, made: ts.Expression): void {
  const fn = survey.functionOf(made);
  const isMessage = ts.isNewExpression(made) && survey.lookUp(made.expression).via?.imported === "SystemMessage";
  if (fn && key !== "messageModifier") plan.callbacks.push(fn);
  if (fn) plan.prompt = { kind: key === "messageModifier" ? "of messages" : "of state", value };
  else if (isMessage) plan.prompt = { kind: "message", value };
  else if (key === "systemPrompt" || isText(survey, value) || isText(survey, made))
    plan.prompt = { kind: "text", value };
  else todo(plan, value, "toolAgent's prompt is a string, or a function of the state that gives the messages to send");
}

function readResponse(survey: Survey, plan: AgentPlan, value: ts.Expression, made: ts.Expression): void {
  const isWrapped = ts.isCallExpression(made) && langChainName(survey, made.expression)?.endsWith("Strategy");
  const [schema = value, options] = isWrapped ? made.arguments : [];
  const inner = behindNames(survey, schema, plan.inlined);
  if (options || ts.isObjectLiteralExpression(inner) || ts.isArrayLiteralExpression(inner))
    return todo(plan, value, "toolAgent's `response` takes one zod schema, and no options");
  plan.options.set("response", [schema]);
  differs(
    plan,
    value,
    "the model gives its answer by a tool named final_answer, and it goes into the field `response`",
  );
}
