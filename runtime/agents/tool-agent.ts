// The loop of a model and its tools, as a spec.
import { END, type End } from "../dsl/commands.js";
import { value, type Field, type Fields } from "../dsl/fields.js";
import { state, type AnySpec, type Retry, type Spec, type StateDefinition } from "../dsl/spec.js";
import type { Values } from "../engine/machine.js";
import type { ModelLibrary, ToolMarks } from "./library.js";
import { modelNode, type ModelNodeOptions } from "./model-node.js";
import { needsTools } from "./open-calls.js";
import { toolsNode } from "./tool-node.js";

/** The fields of an agent whose `response` schema gives an `R`, which is `never` if it has none. */
export type WithResponse<F extends Fields, R> = [R] extends [never]
  ? F
  : "response" extends keyof F
    ? F
    : F & { response: Field<"value", R, R, false> };

/** The spec that `toolAgent` gives. */
export type Agent<F extends Fields, C, In, Out, R> = Spec<
  WithResponse<F, R>,
  C,
  In,
  Out & keyof WithResponse<F, R>,
  "model" | "tools"
>;

/** A library's `toolAgent` types and explains these for its users. Any other key goes to the graph. */
interface LoopOptions<Tools, Model> extends ModelNodeOptions<Tools, Model> {
  limit: number | { max: number; else?: End };
  retry?: Retry | undefined;
  timeout?: number | undefined;
}

export function agentSpec<M, T extends ToolMarks, Tools, Model, F extends Fields>(
  library: ModelLibrary<M, T, Tools, Model>,
  { fields }: StateDefinition<F>,
  options: NoInfer<LoopOptions<Tools, Model>>,
): AnySpec {
  const { tools, model, prompt, history, response, approve, limit, retry, timeout, ...rest } = options;
  const ask = modelNode(library, { tools, model, prompt, approve, history, response });
  // The compiler gives `toolAgent` this same shape, and a module refuses a spec of another.
  return state<Fields>(
    response && !Object.hasOwn(fields, "response") ? { ...fields, response: value() } : fields,
  ).graph({
    ...rest,
    start: "model",
    nodes: {
      model: { run: ask as never, limit, ...(retry && { retry }), ...(timeout !== undefined && { timeout }) },
      tools: toolsNode(library, {
        tools,
        approve,
        field: "messages",
        direct: response ? undefined : END,
      }) as () => never,
    },
    edges: {
      // With a `response`, a reply that gives none comes round again.
      model: response ? "tools" : (s) => (needsTools(library.format, (s as Values).messages as M[]) ? "tools" : END),
      tools: "model",
    },
  });
}
