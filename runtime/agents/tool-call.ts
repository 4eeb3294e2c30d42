// Runs one tool call, and turns whatever comes of it into a result.
import { goto, isOverwrite } from "../dsl/commands.js";
import type { Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import { Attempt, Pause } from "../engine/attempt.js";
import { isOverBudget } from "../engine/features/retry-advice.js";
import type { Values } from "../engine/machine.js";
import { isRecoverable } from "../engine/task.js";
import { GraphError, messageOf, Refusal, show } from "../dsl/errors.js";
import { ApprovalFailure, approvalOf, DENIAL, type Approvals } from "./approval.js";
import { editOf } from "./edited-calls.js";
import { wellFormed } from "./json-text.js";
import type { MessageFormat, ModelLibrary, ToolCall, ToolMarks, ToolScope } from "./library.js";
import { parseWrite } from "./messages.js";
import { failure, NO_SUCH_TOOL } from "./open-calls.js";

/** What the calls of one visit share. */
export interface ToolVisit<M, T> {
  tools: ReadonlyMap<string, T>;
  approve: Approvals;
  field: string;
  s: Values;
  /** The reply that asks, and all its calls. */
  reply: M;
  calls: readonly ToolCall[];
}

/**
 * One call, as a node of its own would return it. The first message that it writes is its result. If a person has changed its
 * arguments, the second is the reply with that change.
 */
export async function answerCall<M, T extends ToolMarks>(
  library: ModelLibrary<M, T, never, never>,
  { tools, approve, field, s, reply, calls }: ToolVisit<M, T>,
  call: ToolCall,
  run: Run,
): Promise<unknown> {
  const { format } = library;
  let given = call;
  const edited = (): M[] => (given === call ? [] : editOf(format, reply, calls, given));
  const failed = (problem: string): Values => ({ [field]: [failure(format, call, problem), ...edited()] });
  const tool = tools.get(call.name);
  if (!tool) return failed(`${NO_SUCH_TOOL} ${show(call.name)}. The tools are: ${[...tools.keys()].join(", ")}.`);
  if (call.fault) return failed(call.fault);
  const scope: ToolScope = { s, run };
  try {
    const answer = await approvalOf(library as ModelLibrary<unknown, T, never, never>, tool, call, approve, scope);
    if (answer === false || (answer !== true && "reason" in answer)) {
      const text = `${DENIAL}${answer && answer.reason ? `: ${wellFormed(answer.reason)}` : "."}`;
      return { [field]: [format.denial?.(call, text) ?? format.failure(call, text)] };
    }
    if (answer !== true) {
      // Arguments that the tool refuses stay out of the history, since a provider might refuse them too.
      await library.parse(library.schemaOf(tool), structuredClone(answer.args)).catch((error: unknown) => {
        throw new Error(`a person changed the arguments, and the tool did not run. ${messageOf(error)}`);
      });
      given = { ...call, args: answer.args };
    }
    // The arguments belong to the history, and a tool may change what it is given.
    const result = await library.runTool(
      tool,
      { id: call.id, name: call.name, args: structuredClone(given.args) },
      scope,
    );
    const update = checkedUpdate(format, scope.update ?? {}, tool["~fields"] ?? {}, field);
    update[field] = [...parseWrite(format, [result]), ...edited(), ...((update[field] as M[] | undefined) ?? [])];
    return scope.goto === undefined ? update : goto(scope.goto, update);
  } catch (error) {
    const execution = run instanceof Attempt ? run.execution : undefined;
    if (error instanceof Refusal) {
      // This is the author's mistake, which no model can correct.
      const problem = `ran the tool ${show(call.name)}, which ${error.message}`;
      throw execution?.error("invalid-update", run.node, problem) ?? new GraphError("invalid-update", problem);
    }
    if (error instanceof ApprovalFailure) throw error;
    // A model that is told of a spent budget could only go on to ask for more.
    if (isOverBudget(error)) throw error;
    if (error instanceof Pause || run.signal.aborted || (execution && !isRecoverable(execution, error))) throw error;
    return failed(
      typeof error === "string" ? error : messageOf(error) + (library.detailsOf?.(error, tool, given) ?? ""),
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
