// The answer to one question. A node's questions are told apart by their words, and then by their order.
import type { Asked, ShortType } from "../engine/accepts.js";
import type { Interrupt } from "../engine/frame.js";
import type { Machine, Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import { entryOf, Misfit, Reader } from "./reader.js";
import { fieldError } from "./words.js";

const IN_DOUBT =
  ". It cannot be told which of the node's questions this is, so the answer must suit each; give them other words, or schemas";

/** `earlier` counts the answers that came before the question in its visit. */
export function readAnswer(machine: Machine, question: Interrupt, json: unknown, earlier: number): unknown {
  const { shared } = machine.accepts ?? {};
  const types = answerTypes(machine, question, earlier);
  const answer = new Reader(shared).read(json, types[0]!);
  const real = new Reader(shared, { isReal: true });
  const misfit = [answer, ...types.slice(1).map((type) => real.read(answer, type))].find(
    (one) => one instanceof Misfit,
  );
  if (!misfit) return answer;
  const problem = misfit.problem() + (types.length > 1 ? IN_DOUBT : "");
  throw fieldError("invalid-resume", ["answer", ...misfit.path], problem, question.node);
}

/** The types that an answer must have. There are several where it is not known which question it is. */
export function answerTypes({ accepts = {} }: Machine, question: Interrupt, earlier: number): ShortType[] {
  const tool = approvedTool(question);
  if (tool !== undefined) {
    const args = entryOf(entryOf(accepts.approvals, question.node), tool) ?? "unknown";
    return [{ anyOf: ["boolean", { has: { args } }, { has: { reason: "string" } }] }];
  }
  const entry = entryOf(accepts.answers, question.node) ?? "unknown";
  if (!Array.isArray(entry)) return [entry as ShortType];
  const reader = new Reader(accepts.shared, { isReal: true });
  const byWords = narrowed(entry, (one) => !(reader.read(question.value, one.question ?? "unknown") instanceof Misfit));
  const byOrder = narrowed(byWords, ({ after }) => after?.includes(earlier) ?? true);
  // A question that is computed is taken not to come out as the very constant of another.
  const possible = narrowed(byOrder, ({ question: words = "unknown" }) => reader.membersOf(words).some(hasConstant));
  // A question with a schema refuses a wrong answer itself, so only the others need to be kept from one.
  const unguarded = possible.filter(({ hasSchema, answer }) => !hasSchema && answer !== "unknown");
  if (unguarded.length === 0) return [{ anyOf: possible.map(({ answer }) => answer) }];
  return [...new Map(unguarded.map(({ answer }) => [JSON.stringify(answer), answer])).values()];
}

function hasConstant(type: ShortType): boolean {
  return typeof type === "object" && ("among" in type || ("has" in type && Object.values(type.has).some(hasConstant)));
}

/** All of them if none passes, as when an earlier build has asked the question. */
function narrowed(all: readonly Asked[], test: (one: Asked) => boolean): readonly Asked[] {
  const kept = all.filter(test);
  return kept.length > 0 ? kept : all;
}

/** The name of the tool, for a question that `approve` asks. */
export function approvedTool({ value, toolCallId }: Interrupt): string | undefined {
  const isApproval = isUpdate(value) && Object.keys(value).sort().join() === "args,tool,toolCallId";
  const { tool, toolCallId: call } = (isApproval ? value : {}) as Values;
  return typeof tool === "string" && call === toolCallId ? tool : undefined;
}
