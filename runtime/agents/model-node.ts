// The node of an agent that asks its model.
import { END, goto, overwrite } from "../dsl/commands.js";
import type { Run } from "../dsl/run.js";
import type { Awaitable } from "../dsl/spec.js";
import type { Values } from "../engine/machine.js";
import { closeHistory } from "./closing.js";
import { checkHistory, Trimmer, type Conversation, type HistoryOptions } from "./history.js";
import type { MessageFormat, ModelLibrary, ToolMarks } from "./library.js";
import { ANSWER_TOOL, answerTool, readAnswer, REMINDER } from "./response.js";
import { isPerVisit, type PerVisit } from "./tool-node.js";

export interface ModelNodeOptions<Tools, Model> {
  tools: PerVisit<Tools>;
  model?: PerVisit<Model> | undefined;
  prompt?: string | ((s: never, run: Run) => Awaitable<string | readonly unknown[]>) | undefined;
  history?: HistoryOptions | undefined;
  response?: object | undefined;
}

export function modelNode<M, T extends ToolMarks, Tools, Model>(
  library: ModelLibrary<M, T, Tools, Model>,
  { tools, model, prompt, history, response }: NoInfer<ModelNodeOptions<Tools, Model>>,
): (s: Values, run: Run) => Promise<unknown> {
  const { format } = library;
  const anyLibrary = library as unknown as ModelLibrary<M, never, never, never>;
  if (history) checkHistory(history);
  const trimmer = history && new Trimmer(format, history);
  return async (s, run) => {
    const chosen = isPerVisit<Model>(model) ? await model(run) : (model ?? (run.context as { model?: Model }).model);
    if (!chosen) throw new TypeError("toolAgent has no model; pass one as `model` in the context");
    const offered = isPerVisit<Tools>(tools) ? await tools(run) : tools;
    if (response && library.byName(offered).has(ANSWER_TOOL))
      throw new TypeError(`A toolAgent with a response needs the name ${ANSWER_TOOL} for a tool of its own`);
    // A history can come with an open call, as when a tool gives its own to this agent.
    const stored = closeHistory(format, [...(s.messages as M[])]);
    const given =
      (typeof prompt === "function" ? await prompt({ ...s, messages: stored } as never, run) : prompt) || stored;
    const whole =
      typeof given === "string" ? { system: given, messages: stored } : { system: undefined, messages: given };

    const summarize = (system: string, text: string): Promise<string> =>
      run.once("summary", async () => {
        const replies = await library.ask(chosen, { system, messages: [format.parse(text)], isQuiet: true }, run);
        return replies.map((reply) => format.contentOf(reply).text).join("");
      });
    const fitted = trimmer && (await trimmer.fit(apart(format, whole.system, whole.messages, stored), summarize));
    const messages = fitted ? [...fitted.prompt, ...fitted.messages] : [...whole.messages];
    const answer = response && (await answerTool(anyLibrary, response));
    if (answer && endsInText(format, stored)) messages.push(format.parse(REMINDER));

    const { system } = fitted ?? whole;
    const replies = await library.ask(chosen, { system, messages, tools: offered, answer }, run);
    if (fitted?.summary && replies[0]) replies[0] = format.withSummary(replies[0], fitted.summary);
    if (!answer) return { messages: replies };
    const read = await readAnswer(anyLibrary, response, answer, replies);
    if (read.answer) return goto(END, { messages: read.messages, response: read.answer.value });
    // A run that ends in another way must not show the answer of the run before it.
    return { messages: read.messages, ...(s.response !== undefined && { response: overwrite(undefined) }) };
  };
}

/** The prompt is what stands before the conversation: system messages, and what a `prompt` function has put there. */
function apart<M>(
  format: MessageFormat<M>,
  system: string | undefined,
  given: readonly unknown[],
  stored: readonly M[],
): Conversation<M> {
  const all = given === stored ? stored : given.map((item) => format.parse(item));
  const ids = new Set(given === stored ? [] : stored.map((message) => format.idOf(message)));
  const isStored = (message: M): boolean => given === stored || ids.has(format.idOf(message));
  const isSpoken = (message: M): boolean => format.roleOf(message) !== "system";
  const places = [all.findIndex((one) => isSpoken(one) && isStored(one)), all.findIndex(isSpoken), all.length];
  const first = places.find((place) => place >= 0)!;
  return { system, prompt: all.slice(0, first), messages: all.slice(first) };
}

function endsInText<M>(format: MessageFormat<M>, history: readonly M[]): boolean {
  const last = history.at(-1);
  return last !== undefined && format.roleOf(last) === "assistant" && !format.isPaused?.(last);
}
