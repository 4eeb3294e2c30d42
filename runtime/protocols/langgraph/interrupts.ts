// Questions as LangGraph's interrupts, and their answers. The tool calls that wait for approval are one interrupt, as
// LangChain's human-in-the-loop middleware has them, since its clients send one list of decisions for all.
import { approvedTool } from "../../accepts/answers.js";
import type { ApprovalAnswer } from "../../agents/approval.js";
import { show } from "../../dsl/errors.js";
import type { Interrupt } from "../../engine/frame.js";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { badRequest, HttpError } from "../../hosts/http/errors.js";
import { toJson } from "../messages/index.js";
import { Fields } from "./fields.js";

const DECISIONS = ["approve", "edit", "reject"] as const;

/** What an id looks like, so that the id of a question that has been answered is not taken for the key of an answer. */
const ID = /^(?:[a-z\d]{24,26}|(?=[a-z]*\d)[a-z\d]{20,23})(?:\+|$)/;

/** The questions that a client sees as one. Its id names them all, so an answer to it cannot reach any other set. */
interface Group {
  id: string;
  questions: Interrupt[];
}

export interface ShownInterrupt {
  id: string;
  value: unknown;
}

/** Answers by the ids of interrupts. One with no id is for the only interrupt that is open. */
export type Responses = (open: readonly string[]) => { id: string | undefined; json: unknown; field: string }[];

function isApproval(question: Interrupt): boolean {
  return approvedTool(question) !== undefined;
}

function groupsOf(open: readonly Interrupt[]): Group[] {
  const approvals = open.filter(isApproval);
  return open
    .flatMap((question) => (question === approvals[0] ? [approvals] : isApproval(question) ? [] : [[question]]))
    .map((questions) => ({ id: questions.map(({ id }) => id).join("+"), questions }));
}

/** With `node`, only those that are asked in that node of the outermost graph. */
export function interruptsJson(open: readonly Interrupt[], node?: string): ShownInterrupt[] {
  return groupsOf(open)
    .filter(({ questions: [first] }) => node === undefined || `${first!.node}/`.startsWith(`${node}/`))
    .map(({ id, questions }) => ({
      id,
      value: isApproval(questions[0]!) ? reviewOf(questions) : toJson(questions[0]!.value),
    }));
}

/** In the spellings of both JavaScript and Python. */
function reviewOf(questions: Interrupt[]): Values {
  const calls = questions.map(({ value }) => toJson(value) as Values);
  const requests = calls.map((call, at) => ({ name: call.tool, ...call, interruptId: questions[at]!.id }));
  const tools = [...new Set(calls.map(({ tool }) => tool))];
  return {
    ...(calls.length === 1 && calls[0]),
    actionRequests: requests,
    reviewConfigs: tools.map((tool) => ({ actionName: tool, allowedDecisions: DECISIONS })),
    action_requests: requests,
    review_configs: tools.map((tool) => ({ action_name: tool, allowed_decisions: DECISIONS })),
  };
}

/** A `command.resume`, which is one answer, or several by id. */
export function responsesOf(resume: unknown, field: string): Responses {
  return (open) => {
    const keys = isUpdate(resume) ? Object.keys(resume) : [];
    const isById = keys.length > 0 && (keys.some((key) => open.includes(key)) || keys.every((key) => ID.test(key)));
    if (!isById) return [{ id: undefined, json: resume, field }];
    return keys.map((id) => ({ id, json: (resume as Values)[id], field: `${field}.${id.slice(0, 100)}` }));
  };
}

/** The answers by the ids of their questions, and the ids of the interrupts that they close. */
export function answersOf(open: Interrupt[], responses: Responses): { answers: Values; answered: string[] } {
  const groups = groupsOf(open);
  const byId = new Map(open.map((question) => [question.id, [question]]));
  for (const { id, questions } of groups) byId.set(id, questions);
  const ids = groups.map(({ id }) => show(id)).join(", ");
  const refuse = (problem: string, field: string): HttpError => new HttpError(409, "invalid-resume", problem, field);
  const answers = new Map<string, unknown>();
  for (const { id, json, field } of responses([...byId.keys()])) {
    if (groups.length === 0) throw refuse("The thread has no open question", field);
    if (id === undefined && groups.length > 1)
      throw refuse(`The thread has several open interrupts; answer by id: ${ids}`, field);
    const questions = byId.get(id ?? groups[0]!.id);
    if (!questions)
      throw refuse(`The interrupt ${show(id)} is unknown or has been answered; the open ones are ${ids}`, field);
    for (const [at, answer] of answersTo(questions, json, field).entries()) {
      if (answers.has(questions[at]!.id)) throw badRequest(field, "answers a question a second time");
      answers.set(questions[at]!.id, answer);
    }
  }
  const closed = groups.filter(({ questions }) => questions.some(({ id }) => answers.has(id)));
  return { answers: Object.fromEntries(answers), answered: closed.map(({ id }) => id) };
}

function answersTo(questions: Interrupt[], json: unknown, field: string): unknown[] {
  const { length } = questions;
  if (!isApproval(questions[0]!) || !isUpdate(json) || !Object.hasOwn(json, "decisions")) {
    if (length === 1) return [json];
    throw badRequest(field, `is for ${length} tool calls; give { decisions }, or answer each by its interruptId`);
  }
  const fields = new Fields(json, `${field}.`);
  const decisions = fields.items("decisions") ?? [];
  fields.end();
  if (decisions.length !== length)
    throw badRequest(
      fields.name("decisions"),
      `must have one for each tool call, so ${length}, and has ${decisions.length}`,
    );
  return decisions.map((decision, at) => readDecision(decision, approvedTool(questions[at]!)!));
}

function readDecision(decision: Fields, tool: string): ApprovalAnswer {
  const type = decision.oneOf("type", DECISIONS) ?? decision.missing("type");
  const reason = type === "reject" ? decision.text("message") : undefined;
  // The clients send both spellings.
  const spellings = type === "edit" ? ["editedAction", "edited_action"].filter((key) => decision.has(key)) : [];
  const [args, same = args] = spellings.map((key) => readEdit(decision.inner(key), tool));
  if (JSON.stringify(args) !== JSON.stringify(same))
    throw badRequest(decision.name("edited_action"), "differs from editedAction");
  decision.end();
  if (type === "edit") return { args: args ?? decision.missing("editedAction") };
  return reason ? { reason } : type === "approve";
}

function readEdit(action: Fields, tool: string): Values {
  if (action.requiredText("name") !== tool)
    throw badRequest(action.name("name"), `must be ${show(tool)}, since an edit cannot call another tool`);
  return action.record("args") ?? action.missing("args");
}
