// The node that answers a model's tool calls.
import { commandOf, goto, type Route } from "../dsl/commands.js";
import { show } from "../dsl/errors.js";
import type { FieldKind } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import type { Awaitable } from "../dsl/spec.js";
import { Attempt } from "../engine/attempt.js";
import { updatesOf } from "../engine/commit.js";
import { runParts } from "../engine/features/parts.js";
import type { Values } from "../engine/machine.js";
import { checkApprovals, checkRemote, checkSpellings, type Approvals } from "./approval.js";
import { withLegalNames } from "./closing.js";
import { asRun, isEditOf } from "./edited-calls.js";
import type { MessageFormat, ModelLibrary, ToolCall, ToolMarks } from "./library.js";
import { lastReplyIn, openTurnAt, type Turn } from "./open-calls.js";
import { answerCall } from "./tool-call.js";
import { asOneUpdate } from "./updates.js";

export type PerVisit<T> = T | ((run: Run) => Awaitable<T>);

export function isPerVisit<T>(option: PerVisit<T> | undefined): option is (run: Run) => Awaitable<T> {
  return typeof option === "function";
}

/** What one call has come to. Its result is the first of the messages that it writes. */
interface FinishedCall {
  update: Values;
  to: Route | undefined;
}

export interface ToolNodeOptions<Tools> {
  tools: PerVisit<Tools>;
  field: string;
  approve?: Approvals | undefined;
  /** Where to go once a tool with `returnDirect` has succeeded. */
  direct?: Route | undefined;
}

export function toolsNode<M, T extends ToolMarks, Tools>(
  library: ModelLibrary<M, T, Tools, never>,
  options: NoInfer<ToolNodeOptions<Tools>>,
): (s: Values, run: Run) => Promise<unknown> {
  const { tools, approve } = options;
  if (approve !== undefined) {
    const named = isPerVisit<Tools>(tools) ? undefined : library.byName(tools);
    checkApprovals(approve, named);
    if (named) checkRemote(library, approve, named);
  }
  return (s, run) => runTools(library, options, s, run);
}

/** One visit of a tool node. */
export async function runTools<M, T extends ToolMarks, Tools>(
  library: ModelLibrary<M, T, Tools, never>,
  { tools, field, approve = {}, direct }: NoInfer<ToolNodeOptions<Tools>>,
  s: Values,
  run: Run,
): Promise<unknown> {
  const { format } = library;
  const history = s[field] as M[] | undefined;
  if (!Array.isArray(history)) throw new TypeError(`toolNode needs a messages() field named ${show(field)}`);
  const place = lastReplyIn(format, history);
  const turn = openTurnAt(format, history, place);
  if (!turn) return { [field]: [] };
  const reply = history[place]!;
  const offered = library.byName(isPerVisit<Tools>(tools) ? await tools(run) : tools);
  checkSpellings(approve, offered);
  checkRemote(library, approve, offered);
  // A client fills in whatever arguments are missing, and the calls that came whole may be half of a plan.
  const reason = format.cutOffBy?.(reply);
  const cut = reason && { fault: `your reply was cut off (${reason}), so none of its calls has run.` };
  const calls = turn.open.map((call) => ({ ...call, ...cut }));
  const visit = { tools: offered, approve, field, s, reply, calls: turn.calls };
  const finished = await eachCall(library, run, calls, (call, own) => answerCall(library, visit, call, own));
  const written = new Map(finished.map(({ update }, n) => [calls[n]!.id, (update[field] as M[]).slice(1)]));
  const approved = turn.calls.map((call) => asRun(format, reply, call, written.get(call.id)));

  const first = finished.findIndex(({ to }) => to !== undefined);
  const handOff = finished[first]?.to;
  const given = finished.map(({ update, to }, n) => {
    const [made, { id }] = [(update[field] as M[])[0]!, calls[n]!];
    const result = format.fitResult?.(made, reply) ?? made;
    if (to === undefined || n === first || isSameNodes(to, handOff!)) return result;
    const error = "Error: this hand-off was not followed, since an earlier call had made another.";
    return format.editResult(result, id, { error: `${format.readResult(result, id).text}\n${error}` });
  });
  const isMadeUp = (name: string): boolean => !offered.has(name);
  const [asking, results] = withLegalNames(format, format.withCalls(reply, approved), given, isMadeUp);
  // Providers want the results right after their calls, so the tools' own messages come last.
  const others = [...written.values()].flat().filter((message) => !isEditOf(format, reply, message));
  const mended = asking === reply || !format.idOf(asking) ? [] : [asking];
  const update = asOneUpdate(
    [
      { [field]: [...mended, ...inPlace(format, results, turn, history), ...others] },
      ...finished.map(({ update: { [field]: _, ...rest } }) => rest),
    ],
    kindsOf(offered.values()),
  );
  const isDirect = calls.some(
    ({ id, name }, n) => offered.get(name)?.returnDirect && !format.readResult(results[n]!, id).isError,
  );
  const to = handOff ?? (isDirect ? direct : undefined);
  return to === undefined ? update : goto(to, update);
}

/** Each `send` is work of its own, so two are never the same. */
function isSameNodes(one: Route, other: Route): boolean {
  const [these, those] = [[one].flat(), [other].flat()];
  return these.length === those.length && these.every((to) => typeof to === "string" && those.includes(to));
}

/** A message that was added since the calls, as during a pause, moves behind their results. It takes a new id to do so. */
function inPlace<M>(format: MessageFormat<M>, results: M[], { end, late }: Turn<M>, history: readonly M[]): M[] {
  const since = history.slice(end).filter((message) => format.idOf(message));
  const renamed = (message: M): M => format.withId(message, crypto.randomUUID());
  return [
    ...since.filter((message) => late.includes(message)).map(renamed),
    ...results,
    ...since.filter((message) => !late.includes(message)).map(renamed),
    ...since.map((message) => format.removal(format.idOf(message)!)),
  ];
}

function kindsOf(tools: Iterable<ToolMarks>): Record<string, FieldKind> {
  return Object.fromEntries(
    [...tools].flatMap((tool) => Object.entries(tool["~fields"] ?? {}).map(([name, { kind }]) => [name, kind])),
  );
}

/** Each call is a task of its own, except under `testRun`, which has no engine. */
async function eachCall(
  library: Pick<ModelLibrary<never, never, never, never>, "aroundTool">,
  run: Run,
  calls: ToolCall[],
  work: (call: ToolCall, run: Run) => Promise<unknown>,
): Promise<FinishedCall[]> {
  if (run instanceof Attempt) {
    const byId = new Map(calls.map((call) => [call.id, call]));
    const tasks = await runParts(run, [...byId.keys()], (id, own) => {
      const task = (): unknown => work(byId.get(id)!, own);
      return library.aroundTool ? library.aroundTool(own as Attempt, task) : task();
    });
    return tasks.map((task) => ({ update: updatesOf(task)[0]!, to: task.goto?.to as Route | undefined }));
  }
  const results = await Promise.all(calls.map((call) => work(call, run)));
  return results.map((result) => (commandOf(result) ?? { update: result }) as FinishedCall);
}
