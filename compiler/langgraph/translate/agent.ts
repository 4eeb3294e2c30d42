// A prebuilt agent as a `toolAgent`, and the code that calls one.
import { contains, ts } from "../../typescript/index.js";
import type { Builder } from "../read/model.js";
import { isText, type AgentPlan } from "./agent-plan.js";
import { hasContext } from "./context.js";
import type { Copier } from "./copier.js";
import { keyText, type DraftAgent, type Snippet } from "./model.js";
import { propertiesOf } from "./names.js";
import { behindNames, prebuiltAt } from "./prebuilt.js";
import { freeName, runName, takesRun } from "./run.js";

export function draftAgent(c: Copier, builder: Builder, plan: AgentPlan, recursionLimit: number): DraftAgent {
  for (const { kind, site, message } of plan.notes)
    if (kind === "todo") c.refuse(site, message);
    else c[kind](site, message);
  if (plan.tools)
    c.differs(
      plan.call,
      "toolAgent words a tool's error differently, and does not repeat a finished call after a pause",
    );
  const writer = new OptionWriter(c, plan);
  const options: [string, Snippet | undefined][] = [
    ["model", writer.model()],
    ["tools", plan.tools ? writer.ofRun([plan.tools], writer.code(plan.tools)) : "[]"],
    ["prompt", writer.prompt()],
    ["limit", writer.limit(recursionLimit)],
    ["approve", plan.approvesAll && plan.tools ? writer.approvals(plan.tools) : undefined],
    ...[...plan.options].map(([key, parts]): [string, Snippet] => [
      key,
      parts.map((part) => (typeof part === "string" ? part : writer.fixed(part))).join(""),
    ]),
  ];
  const hasState = builder.state.schema !== undefined || hasContext(c);
  const written = options.flatMap(([key, code]): DraftAgent["options"] => (code ? [[key, code]] : []));
  return { make: c.adapter("toolAgent"), hasState, options: written };
}

class OptionWriter {
  private readonly c: Copier;
  private readonly plan: AgentPlan;
  /** The expressions that were written out within each option. */
  private readonly parts = new Map<ts.Node, ts.Node[]>();

  constructor(c: Copier, plan: AgentPlan) {
    this.c = c;
    this.plan = plan;
  }

  code(option: ts.Expression): Snippet {
    const parts: ts.Node[] = [option];
    this.parts.set(option, parts);
    return this.c.apart(option, (declaration) => {
      const value = this.plan.inlined.get(declaration);
      if (value) parts.push(value);
      return value && `(${this.c.apart(value)})`;
    });
  }

  /** An option that cannot wait for a run. */
  fixed(option: ts.Expression): Snippet {
    const code = this.code(option);
    if (!this.needsRun([option])) return code;
    this.c.refuse(option, "this comes from outside the graph, and toolAgent needs it when the spec is loaded");
    return "(undefined as never)";
  }

  ofRun(options: ts.Expression[], code: Snippet, isLate = false): Snippet {
    const needsRun = this.needsRun(options);
    if (!needsRun && !isLate) return code;
    return `${/\bawait\b/.test(code) ? "async " : ""}(${needsRun ? runName(options[0]!) : ""}) => ${code}`;
  }

  model(): Snippet | undefined {
    const { c, plan } = this;
    if (plan.models.length === 0) return "undefined as never";
    const isName = (model: ts.Expression): boolean =>
      isText(c.survey, model) || isText(c.survey, behindNames(c.survey, model, plan.inlined));
    const [first, ...others] = plan.models.map((model) => {
      if (!isName(model)) return this.code(model);
      const name = behindNames(c.survey, model, plan.inlined);
      if (!ts.isStringLiteralLikeNode(name))
        c.differs(model, "a name that starts with openai: needs useResponsesApi here, which createAgent sets itself");
      const isResponses = model === plan.models[0] && /^.openai:/.test(name.getText());
      const init = c.use("initChatModel", { from: "langchain", imported: "initChatModel", isType: false });
      return `await ${init}(${this.code(model)}${isResponses ? ", { useResponsesApi: true }" : ""})`;
    });
    const code = others.length > 0 ? `(${first}).withFallbacks([${others.join(", ")}])` : first!;
    return this.ofRun(plan.models, code, plan.models.some(isName) || this.isMadeLate(plan.models));
  }

  prompt(): Snippet | undefined {
    const { c, plan } = this;
    if (!plan.prompt) return undefined;
    const { kind, value } = plan.prompt;
    const code = this.code(value);
    const needsRun = this.needsRun([value]);
    const [s, run] = [freeName(value, "s"), runName(value)];
    const head = needsRun ? `(${s}, ${run})` : `(${s})`;
    if (kind === "message") return `${head} => [${code}, ...${s}.messages]`;
    if (kind === "of messages") return `${head} => (${code})(${s}.messages)`;
    if (kind === "text")
      return needsRun ? `(_s, ${run}) => ${code}` : this.isMadeLate([value]) ? `() => ${code}` : code;
    const fn = plan.callbacks.at(-1);
    return needsRun && fn !== value ? `${head} => (${code})(${takesRun(c, fn) ? `${s}, ${run}` : s})` : code;
  }

  limit(recursionLimit: number): Snippet {
    const { c, plan } = this;
    if (plan.limit) {
      const max = this.fixed(plan.limit.max);
      return plan.limit.ends ? `{ max: ${max}, else: ${c.own("END")} }` : max;
    }
    // Every other step is the model's.
    const most = Math.ceil(recursionLimit / 2);
    c.added(plan.site, `this agent has limit: ${most}, the most calls of its model that recursionLimit allowed`);
    return String(most);
  }

  approvals(tools: ts.Expression): Snippet {
    return `Object.fromEntries((${this.fixed(tools)}).map(({ name }) => [name, true]))`;
  }

  private needsRun(options: ts.Expression[]): boolean {
    const isCallback = (part: ts.Node): boolean => this.c.survey.callbacks.has(part);
    return options
      .flatMap((option) => this.parts.get(option) ?? [])
      .some((part) => this.c.requirements.needRun.has(part) && !isCallback(part));
  }

  /** What a node made for itself is not made before the run, since it may read the clock or the environment. */
  private isMadeLate(options: ts.Expression[]): boolean {
    const parts = options.flatMap((option) => this.parts.get(option) ?? []);
    const isFixed = (part: ts.Node): boolean => ts.isStringLiteralLikeNode(part);
    return (
      this.plan.isMadeInRun && !parts.every((part) => isFixed(part) || (ts.isIdentifier(part) && parts.length > 1))
    );
  }
}

/** LangGraph drops what an agent's state has no key for, and graphc refuses it. */
export function agentInput(c: Copier, { state }: Builder, input: ts.Expression): Snippet {
  const names = state.channels.map(({ name }) => name);
  const code = c.code(input);
  const keys = propertiesOf(input)?.keys();
  if (keys && [...keys].every((key) => names.includes(key))) return code;
  if (names.length === 1) return `{ messages: (${code}).messages }`;
  c.differs(input, `this agent takes only ${names.map(keyText).join(", ")}, and any other key is an error`);
  return code;
}

/** Whether an expression is the result of an agent whose `structuredResponse` is now `response`. */
export function hasResponse({ survey }: Copier, result: ts.Expression): boolean {
  const builder = survey.agentCalls.get(behindNames(survey, result));
  return builder !== undefined && survey.agents.get(builder)!.options.has("response");
}

/** Whether a statement of a node only makes an agent, or a part of one, that has a spec of its own now. */
export function isMovedOut({ survey }: Copier, statement: ts.Node): boolean {
  if (!ts.isVariableStatement(statement) || survey.agents.size === 0) return false;
  const plans = [...survey.agents.values()].filter((plan) => plan.isMadeInRun);
  const isMoved = (variable: ts.VariableDeclaration): boolean =>
    plans.some(
      ({ inlined, site }) =>
        inlined.has(variable) || (contains(variable, site) && prebuiltAt(survey, variable.initializer!)?.site === site),
    );
  return statement.declarationList.declarations.every(isMoved);
}
