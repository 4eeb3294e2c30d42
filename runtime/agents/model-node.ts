// The node of an agent that asks its model.
import { END, goto, overwrite } from "../dsl/commands.js";
import type { Run } from "../dsl/run.js";
import type { Awaitable } from "../dsl/spec.js";
import type { Values } from "../engine/machine.js";
import { checkRemote, type Approvals } from "./approval.js";
import { closeHistory } from "./closing.js";
import { Trimmer, type HistoryOptions, type Summarize } from "./history.js";
import type { MessageFormat, ModelLibrary, ToolMarks } from "./library.js";
import { ANSWER_TOOL, answerTool, readAnswer, REMINDER } from "./response.js";
import { isPerVisit, type PerVisit } from "./tool-node.js";

export interface ModelNodeOptions<Tools, Model> {
  tools: PerVisit<Tools>;
  model?: PerVisit<Model> | undefined;
  prompt?: string | ((s: never, run: Run) => Awaitable<string | readonly unknown[]>) | undefined;
  approve?: Approvals | undefined;
  history?: HistoryOptions | undefined;
  response?: object | undefined;
}

export function modelNode<M, T extends ToolMarks, Tools, Model>(
  library: ModelLibrary<M, T, Tools, Model>,
  { tools, model, prompt, approve, history, response }: NoInfer<ModelNodeOptions<Tools, Model>>,
): (s: Values, run: Run) => Promise<unknown> {
  const { format } = library;
  const anyLibrary = library as unknown as ModelLibrary<M, never, never, never>;
  const trimmer = history && new Trimmer(format, history);
  return async (s, run) => {
    const chosen = isPerVisit<Model>(model) ? await model(run) : (model ?? (run.context as { model?: Model }).model);
    if (!chosen) throw new TypeError("toolAgent has no model; pass one as `model` in the context");
    const offered = isPerVisit<Tools>(tools) ? await tools(run) : tools;
    if (approve) checkRemote(library, approve, library.byName(offered));
    if (response && library.byName(offered).has(ANSWER_TOOL))
      throw new TypeError(`A toolAgent with a response needs the name ${ANSWER_TOOL} for a tool of its own`);
    // On a first visit, a reply that stands last is another's.
    const isOwed = response && run.visit > 1 && endsInText(format, s.messages as M[]);
    const reminder = isOwed ? [format.parse(REMINDER)] : [];
    // A history can come with an open call, as when a tool gives its own to this agent.
    const closed = closeHistory(format, [...(s.messages as M[]), ...reminder]);
    const stored = isOwed ? closed.slice(0, -1) : closed;
    const given =
      (typeof prompt === "function" ? await prompt({ ...s, messages: stored } as never, run) : prompt) || stored;
    const [system, own] = typeof given === "string" ? [given, stored] : [undefined, given];

    const summarize: Summarize = (request, upTo) =>
      run.once(`summary up to ${upTo}`, async () => {
        const messages = [format.parse(request.text)];
        const replies = await library.ask(chosen, { system: request.system, messages, isQuiet: true }, run);
        return replies.map((reply) => format.contentOf(reply).text).join("");
      });
    const parsed = (): readonly M[] => (own === stored ? stored : own.map((item) => format.parse(item)));
    const trimmed = await trimmer?.trim({ system, messages: parsed(), stored, after: reminder }, summarize);
    const messages = trimmed?.messages ?? [...own, ...reminder];

    const answer = response && (await answerTool(anyLibrary, response));
    const replies = await library.ask(chosen, { system, messages, tools: offered, answer }, run);
    if (trimmed?.summary && replies[0]) replies[0] = format.withSummary(replies[0], trimmed.summary);
    if (!answer) return { messages: replies };
    const read = await readAnswer(anyLibrary, response, answer, replies);
    if (read.answer) return goto(END, { messages: read.messages, response: read.answer.value });
    // A run that ends in another way must not show the answer of the run before it, which a parent graph may hold alone.
    const isStale = run.visit === 1 || s.response !== undefined;
    return { messages: read.messages, ...(isStale && { response: overwrite(undefined) }) };
  };
}

function endsInText<M>(format: MessageFormat<M>, history: readonly M[]): boolean {
  const last = history.at(-1);
  return last !== undefined && format.roleOf(last) === "assistant" && !format.isPaused?.(last);
}
