// The middleware of `createAgent` that `toolAgent` has an option for.
import { ts } from "../../typescript/index.js";
import { APPROVAL, differs, shortText, todo, type AgentPlan, type Template } from "./agent-plan.js";
import { keyText } from "./model.js";
import { propertiesOf } from "./names.js";
import { behindNames, langChainName } from "./prebuilt.js";
import type { Survey } from "./survey.js";

interface Middleware {
  survey: Survey;
  plan: AgentPlan;
  call: ts.CallExpression;
  options: ReadonlyMap<string, ts.Expression>;
  /** An expression behind its names. */
  made: (node: ts.Expression) => ts.Expression;
}

/** Each with the options that it may have. One with none takes other arguments. */
const KNOWN = new Map<string, [read: (middleware: Middleware) => void, options?: RegExp]>([
  ["modelCallLimitMiddleware", [callLimit, /^(runLimit|threadLimit|exitBehavior)$/]],
  ["humanInTheLoopMiddleware", [approvals, /^(interruptOn|descriptionPrefix|interruptMode)$/]],
  [
    "summarizationMiddleware",
    [
      summaries,
      /^(model|trigger|keep|maxTokensBeforeSummary|messagesToKeep|summary\w+|trimTokensToSummarize|tokenCounter)$/,
    ],
  ],
  ["modelRetryMiddleware", [retries, /^(maxRetries|retryOn|onFailure|backoffFactor|(initial|max)DelayMs|jitter)$/]],
  ["modelFallbackMiddleware", [fallbacks]],
  ["dynamicSystemPromptMiddleware", [dynamicPrompt]],
]);

export function planMiddleware(survey: Survey, plan: AgentPlan, given: ts.Expression): void {
  const made = (node: ts.Expression): ts.Expression => behindNames(survey, node, plan.inlined);
  const list = made(given);
  if (!ts.isArrayLiteralExpression(list)) return todo(plan, given, "this agent's middleware is not written out");
  const seen = new Set<string>();
  for (const item of list.elements) {
    const call = made(item);
    const name = (ts.isCallExpression(call) && langChainName(survey, call.expression)) || "";
    const [read, keys] = KNOWN.get(name) ?? [];
    if (!read || !ts.isCallExpression(call)) {
      const shown = name && name !== "createMiddleware" ? name : `the middleware ${shortText(item)}`;
      const advice =
        name === "toolCallLimitMiddleware"
          ? "its `limit` counts the model's replies, and each may call several tools, so choose one in its place"
          : "write the agent as a graph, with toolNode";
      todo(plan, item, `toolAgent has nothing like ${shown}; ${advice}`);
      continue;
    }
    const [first] = call.arguments;
    const options = keys && first ? propertiesOf(made(first)) : new Map<string, ts.Expression>();
    const other = [...(options?.keys() ?? [])].find((key) => !keys!.test(key));
    if (!options) todo(plan, item, `the options of ${name} are not written out, key by key`);
    else if (other) todo(plan, item, `toolAgent has nothing like the option ${other} of ${name}`);
    else if (seen.has(name)) todo(plan, item, `toolAgent has room for one ${name}`);
    else read({ survey, plan, call, options, made });
    seen.add(name);
  }
  if (plan.models.length > 1 && plan.options.has("retry"))
    differs(plan, given, "each attempt tries the model and then its fallbacks, in whatever order the middleware stood");
}

function textOf(node: ts.Expression): string | undefined {
  return ts.isStringLiteralLikeNode(node) ? node.text : undefined;
}

function callLimit({ plan, call, options, made }: Middleware): void {
  const [max, ofThread, exit] = ["runLimit", "threadLimit", "exitBehavior"].map((key) => options.get(key));
  const behaviour = exit ? textOf(made(exit)) : "end";
  if (!behaviour) return todo(plan, exit!, "a limit ends the run or fails it, and this is known only at run time");
  const ends = behaviour === "end";
  if (max && !ts.isNumericLiteral(made(max))) todo(plan, max, "toolAgent's `limit` is a constant; write the number");
  else if (max) plan.limit = { max, ends };
  if (max && ends) differs(plan, call, "at its limit the agent ends with no last message that says so");
  if (!ofThread) return;
  plan.options.set("budget", ["{ calls: ", ofThread, ', per: "thread" }']);
  differs(plan, ofThread, "past this budget the run fails, and it counts every model call, those of tools too");
}

function approvals({ plan, call, options, made }: Middleware): void {
  const given = options.get("interruptOn");
  const tools = given && propertiesOf(made(given));
  if (!tools) return todo(plan, call, "the tools that need an approval are not written out; name them in `approve`");
  const names = [...tools].flatMap(([name, value]) => {
    const setting = made(value);
    const keys = propertiesOf(setting);
    if (setting.getText() === "false") return [];
    if (keys?.has("when") || (setting.getText() !== "true" && !keys?.has("allowedDecisions")))
      todo(plan, value, `when ${name} needs an approval is not plain; give \`approve\` true, or (args, s) => boolean`);
    return `${keyText(name)}: true`;
  });
  plan.options.set("approve", [`{ ${names.join(", ")} }`]);
  differs(plan, call, `${APPROVAL}, whatever allowedDecisions said`);
}

function summaries({ plan, call, options, made }: Middleware): void {
  const trigger = options.get("trigger");
  const sizes = trigger && propertiesOf(made(trigger));
  const tokens = trigger ? sizes?.get("tokens") : options.get("maxTokensBeforeSummary");
  if (!tokens) return todo(plan, call, "a history is cut by its tokens alone; give `history` a maxTokens");
  plan.options.set("history", ["{ maxTokens: ", tokens, ", summarize: true }"]);
  differs(
    plan,
    call,
    "the thread keeps every message, and the agent's own model summarises what does not fit, whatever the other options said",
  );
}

function retries({ survey, plan, call, options, made }: Middleware): void {
  const [more, delay, test, failure] = ["maxRetries", "initialDelayMs", "retryOn", "onFailure"].map((key) =>
    options.get(key),
  );
  const count = more && made(more);
  const attempts: Template = !count
    ? ["3"]
    : ts.isNumericLiteral(count)
      ? [`${Number(count.text) + 1}`]
      : ["(", more, ") + 1"];
  const isList = test && ts.isArrayLiteralExpression(made(test));
  if (test && !isList && !survey.functionOf(made(test)))
    return todo(plan, test, "which errors are retried is not plain; write it as retry.when");
  const when: Template = !test
    ? []
    : isList
      ? [", when: (error) => ", test, ".some((kind) => error instanceof kind)"]
      : [", when: (error) => (", test, ")(error as Error)"];
  plan.options.set("retry", ["{ attempts: ", ...attempts, ", delay: ", delay ?? "1000", ...when, " }"]);
  if (!failure || textOf(made(failure)) !== "error")
    differs(plan, call, "when the last attempt fails, so does the run, where LangChain puts the error in a reply");
  if (["backoffFactor", "maxDelayMs", "jitter"].some((key) => options.has(key)))
    differs(plan, call, "the delay doubles up to 30 s, with jitter, whatever the options said");
}

function fallbacks({ plan, call }: Middleware): void {
  if (call.arguments.some(ts.isSpreadElement)) return todo(plan, call, "these fallbacks are not written out");
  plan.models.push(...call.arguments);
}

function dynamicPrompt({ survey, plan, call, made }: Middleware): void {
  const [value] = call.arguments;
  const fn = value && survey.functionOf(made(value));
  if (!fn || plan.prompt)
    return todo(plan, call, "toolAgent has one `prompt`; make it a function that gives all of it");
  plan.callbacks.push(fn);
  plan.prompt = { kind: "of state", value };
}
