// The loop of a model and its tools, as a spec.
import { END, type End } from "../dsl/commands.js";
import type { Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import type { AnySpec, Awaitable, Retry, StateDefinition } from "../dsl/spec.js";
import type { Values } from "../engine/machine.js";
import { closeHistory } from "./closing.js";
import type { ModelLibrary, ToolMarks } from "./library.js";
import { needsTools } from "./open-calls.js";
import { isPerVisit, runTools, type PerVisit } from "./tool-node.js";

/** A library's `toolAgent` types and explains these for its users. Any other key goes to the graph. */
interface LoopOptions<Tools, Model> {
  limit: number | { max: number; else?: End };
  tools: PerVisit<Tools>;
  model?: PerVisit<Model> | undefined;
  prompt?: string | ((s: never, run: Run) => Awaitable<string | readonly unknown[]>) | undefined;
  retry?: Retry | undefined;
  timeout?: number | undefined;
}

export function agentSpec<M, T extends ToolMarks, Tools, Model, F extends Fields>(
  library: ModelLibrary<M, T, Tools, Model>,
  S: StateDefinition<F>,
  { tools, model, prompt, limit, retry, timeout, ...rest }: NoInfer<LoopOptions<Tools, Model>>,
): AnySpec {
  const ask = async (s: Values, run: Run): Promise<Values> => {
    const chosen = isPerVisit<Model>(model) ? await model(run) : (model ?? (run.context as { model?: Model }).model);
    if (!chosen) throw new TypeError("toolAgent has no model; pass one as `model` in the context");
    const offered = isPerVisit<Tools>(tools) ? await tools(run) : tools;
    // A history can come with an open call, as when a tool gives its own to this agent.
    const messages = closeHistory(library.format, [...(s.messages as M[])]);
    const given = (typeof prompt === "function" ? await prompt({ ...s, messages } as never, run) : prompt) || messages;
    const sent = typeof given === "string" ? { system: given, messages } : { messages: given };
    return { messages: await library.ask(chosen, { ...sent, tools: offered }, run) };
  };
  // The compiler gives `toolAgent` this same shape, and a module refuses a spec of another.
  return S.graph({
    ...rest,
    start: "model",
    nodes: {
      model: { run: ask as never, limit, ...(retry && { retry }), ...(timeout !== undefined && { timeout }) },
      tools: (s, run) => runTools(library, { tools, field: "messages", direct: END }, s, run) as Promise<never>,
    },
    edges: {
      model: (s) => (needsTools(library.format, (s as Values).messages as M[]) ? "tools" : END),
      tools: "model",
    },
  });
}
