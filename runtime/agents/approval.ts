// Asks a person before a tool runs.
import { messageOf, show } from "../dsl/errors.js";
import type { Run } from "../dsl/run.js";
import type { Schema } from "../dsl/schema.js";
import type { Awaitable } from "../dsl/spec.js";
import { Attempt } from "../engine/attempt.js";
import type { Question } from "../engine/frame.js";
import type { Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import type { ModelLibrary, ToolCall, ToolMarks, ToolScope } from "./library.js";

/** `args` are as the model gave them. */
export interface ApprovalQuestion<Name extends string = string, Args = Record<string, unknown>> {
  tool: Name;
  args: Args;
  toolCallId: string;
}

/** Run the tool, or do not; run it with other arguments; or do not, and tell the model why. */
export type ApprovalAnswer<Args = Record<string, unknown>> = boolean | { args: Args } | { reason: string };

/** Whether a call of one tool must be approved. A function gets the arguments as the tool would. */
export type Approval<Args, S> = boolean | ((args: Args, s: S) => Awaitable<boolean>);

export type Approvals = Readonly<Record<string, Approval<never, never> | undefined>>;

/** How the result of a refused call starts. LangChain has no other mark for one. */
export const DENIAL = "A person did not approve this call";

/** The author's own test has thrown or is missing, which fails the node and is not for the model to hear. */
export class ApprovalFailure extends Error {}

const ANSWER: Schema<ApprovalAnswer<unknown>> = {
  "~standard": {
    validate(value) {
      const [key, other] = isUpdate(value) ? Object.keys(value) : [];
      const { args, reason } = (value ?? {}) as Values;
      const isWhole = key === "args" ? args !== undefined : key === "reason" && typeof reason === "string";
      return typeof value === "boolean" || (isWhole && other === undefined)
        ? { value: value as ApprovalAnswer<unknown> }
        : { issues: [{ message: "an approval is true, false, { args } or { reason }" }] };
    },
  },
};

/** A misspelt name would let its tool run unasked. */
export function checkApprovals(approve: Approvals, tools: ReadonlyMap<string, unknown> | undefined): void {
  if (!isUpdate(approve))
    throw new TypeError(`approve is ${show(approve)}, and takes an object such as { refund: true }`);
  for (const [name, approval] of Object.entries(approve)) {
    if (!["boolean", "function", "undefined"].includes(typeof approval))
      throw new TypeError(`approve has ${show(approval)} for ${show(name)}, and takes true or a function`);
    if (tools && !tools.has(name))
      throw new TypeError(`approve names ${show(name)}, and the tools are ${[...tools.keys()].map(show).join(", ")}`);
  }
}

/** A function may leave a tool out on some visits, so of its names only another spelling is sure to be a slip. */
export function checkSpellings(approve: Approvals, tools: ReadonlyMap<string, unknown>): void {
  const bare = (name: string): string => name.toLowerCase().replaceAll(/[\s._-]/g, "");
  const unused = Object.keys(approve).filter((name) => approve[name] && !tools.has(name));
  for (const name of unused) {
    const meant = [...tools.keys()].find((tool) => bare(tool) === bare(name) && !Object.hasOwn(approve, tool));
    if (meant) throw new TypeError(`approve names ${show(name)}, and the tool is ${show(meant)}`);
  }
}

/** Call it before a model is offered the tools, since the provider runs its own within the request. */
export function checkRemote<T extends ToolMarks>(
  library: Pick<ModelLibrary<never, T, never, never>, "isRemote">,
  approve: Approvals,
  tools: ReadonlyMap<string, T>,
): void {
  for (const [name, tool] of tools)
    if (Object.hasOwn(approve, name) && approve[name] && library.isRemote?.(tool))
      throw new TypeError(`approve names ${show(name)}, which the provider runs itself, so nobody can be asked first`);
}

/** Pauses if the call must be approved, and gives the answer. Throws if the arguments are bad, so that nobody is asked in vain. */
export async function approvalOf<T extends ToolMarks>(
  library: ModelLibrary<unknown, T, never, never>,
  tool: T,
  call: ToolCall,
  approve: Approvals,
  scope: ToolScope,
): Promise<ApprovalAnswer<unknown>> {
  const own = Object.hasOwn(approve, call.name) ? approve[call.name] : undefined;
  const tests = [own, library.approvalOf?.(tool, call, scope)].filter((one) => one);
  const earlier = questionsOf(scope.run).filter(isApproval);
  // An answer that is marked so holds for its very question alone, and so never for one that the tool asks.
  for (const one of earlier) one.edited = true;
  // Once a person has been asked, their word holds, though the test may come out otherwise now.
  const wasAsked = earlier.some(({ value }) => (value as ApprovalQuestion).tool === call.name);
  if (!wasAsked && tests.length === 0) {
    if (!call.isHeld) return true;
    // The build has seen no pause here, so the module may not be able to make one.
    throw new ApprovalFailure(
      `the model's reply holds ${show(call.name)} back for an approval; name it in \`approve\``,
    );
  }
  const args = await library.parse(library.schemaOf(tool), structuredClone(call.args));
  if (!wasAsked && !call.isHeld && !(await asks(call.name, tests, args, scope.s))) return true;
  return askExactly(scope.run, { tool: call.name, args: call.args, toolCallId: call.id });
}

/** What the task of a call has asked before, answered or not. */
function questionsOf(run: Run): Question[] {
  const { asked, answers = [] } = run instanceof Attempt ? run.task! : {};
  return asked ? [asked, ...answers] : answers;
}

export function isApproval({ value }: Pick<Question, "value">): boolean {
  return isUpdate(value) && Object.keys(value).sort().join() === "args,tool,toolCallId";
}

/** Takes no answer by order. If it pauses, what the tool was told under another approval, or none, is not taken so either. */
function askExactly(run: Run, question: ApprovalQuestion<string, unknown>): ApprovalAnswer<unknown> {
  const unmarked = questionsOf(run).filter(({ edited }) => !edited);
  for (const one of unmarked) one.edited = true;
  const answer = run.interrupt(question, ANSWER);
  for (const one of unmarked) one.edited = undefined;
  return answer;
}

async function asks(name: string, tests: readonly Approvals[string][], args: unknown, s: unknown): Promise<boolean> {
  for (const test of tests) {
    try {
      if (typeof test !== "function" || (await test(args as never, s as never))) return true;
    } catch (cause) {
      throw new ApprovalFailure(`the test of whether ${show(name)} needs an approval threw: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
  return false;
}
