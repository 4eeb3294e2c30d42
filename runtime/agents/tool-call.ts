// Runs one tool call, and turns whatever comes of it into a result.
import { goto, isOverwrite } from "../dsl/commands.js";
import type { Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import { Attempt, Pause } from "../engine/attempt.js";
import { isOverBudget } from "../engine/features/retry-advice.js";
import type { Values } from "../engine/machine.js";
import { isRecoverable } from "../engine/task.js";
import { GraphError, messageOf, Refusal, show } from "../dsl/errors.js";
import type { MessageFormat, ModelLibrary, ToolCall, ToolMarks, ToolScope } from "./library.js";
import { parseWrite } from "./messages.js";
import { failure, NO_SUCH_TOOL } from "./open-calls.js";

/** One call, as a node of its own would return it. */
export async function answerCall<M, T extends ToolMarks>(
  library: ModelLibrary<M, T, never, never>,
  call: ToolCall,
  tools: ReadonlyMap<string, T>,
  field: string,
  s: Values,
  run: Run,
): Promise<unknown> {
  const { format } = library;
  const failed = (problem: string): Values => ({ [field]: [failure(format, call, problem)] });
  const tool = tools.get(call.name);
  if (!tool) return failed(`${NO_SUCH_TOOL} ${show(call.name)}. The tools are: ${[...tools.keys()].join(", ")}.`);
  if (call.fault) return failed(call.fault);
  // The arguments belong to the history, and a tool may change what it is given.
  const given = { id: call.id, name: call.name, args: structuredClone(call.args) };
  const scope: ToolScope = { s, run };
  try {
    const result = await library.runTool(tool, given, scope);
    const update = checkedUpdate(format, scope.update ?? {}, tool["~fields"] ?? {}, field);
    update[field] = [...parseWrite(format, [result]), ...((update[field] as M[] | undefined) ?? [])];
    return scope.goto === undefined ? update : goto(scope.goto, update);
  } catch (error) {
    const execution = run instanceof Attempt ? run.execution : undefined;
    if (error instanceof Refusal) {
      // This is the author's mistake, which no model can correct.
      const problem = `ran the tool ${show(call.name)}, which ${error.message}`;
      throw execution?.error("invalid-update", run.node, problem) ?? new GraphError("invalid-update", problem);
    }
    // A model that is told of a spent budget could only go on to ask for more.
    if (isOverBudget(error)) throw error;
    if (error instanceof Pause || run.signal.aborted || (execution && !isRecoverable(execution, error))) throw error;
    return failed(
      typeof error === "string" ? error : messageOf(error) + (library.detailsOf?.(error, tool, call) ?? ""),
    );
  }
}

/** A bad write is refused before its call counts as finished, so that the mended tool runs again. */
function checkedUpdate<M>(format: MessageFormat<M>, update: Values, fields: Fields, history: string): Values {
  const entries = Object.entries(update).map(([field, write]) => {
    if (!Object.hasOwn(fields, field)) throw new Refusal(`wrote ${show(field)}, which is no field of its state`);
    if (field === history && isOverwrite(write))
      throw new Refusal(`overwrote ${show(field)}, which would drop the calls that are being answered`);
    if (write === undefined || isOverwrite(write) || (fields[field]!.kind !== "messages" && field !== history))
      return [field, write];
    try {
      return [field, parseWrite(format, write)];
    } catch (error) {
      throw new Refusal(`wrote ${show(write)} to ${show(field)}, but ${messageOf(error)}`);
    }
  });
  return Object.fromEntries(entries) as Values;
}
