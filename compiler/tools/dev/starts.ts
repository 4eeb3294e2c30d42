// Turns what was typed into the start of a run. All that does not fit its type is refused before anything is saved.
import { checkHeld, readAnswer, readInput } from "../../../runtime/accepts/index.js";
import type { Start as ServerStart } from "../../../runtime/hosts/http/start.js";
import type { ServedThread } from "../../../runtime/hosts/http/thread.js";
import { overwrite, resumeEach } from "../../../runtime/index.js";
import { loadQuestion } from "../../../runtime/threads/find.js";
import type { Host } from "./host.js";
import type { Given, Shown, Start } from "./page/protocol.js";
import type { Labels } from "./saved.js";
import { show, showWritten } from "./shown.js";

/** What is kept with a run. `branch` is the checkpoint that its edit made, and the one that was edited. */
export type Details = { kind: Start["kind"]; given: Given; branch?: [made: string, from: string] };

type Prepared = Pick<ServerStart, "given" | "creates"> & { details: Details };

const LONGEST_TITLE = 80;

const UNUSED = {
  input: "your input was not used",
  answers: "your answer was not used",
  continue: "it was not continued",
};

export async function prepare(
  host: Host,
  thread: ServedThread | undefined,
  start: Start,
  seen: string | undefined,
): Promise<Prepared> {
  const { machine, codec } = host.graph;
  const { kind } = start;
  const movedOn = (unused: string): Error =>
    new Error(`The thread has moved on, perhaps in another tab, so ${unused}. This is where it stands now.`);
  if (!thread && kind !== "input") throw new Error("There is no such thread.");
  if (kind !== "branch" && seen !== undefined && seen !== (await thread?.state())?.checkpoint)
    throw movedOn(UNUSED[kind]);
  if (start.kind === "continue") return { given: null, details: { kind, given: [] } };

  const values = host.values.read(start.values);
  const isChat = (field: string): boolean => machine.fields[field] === "messages";
  if (start.kind === "input") {
    const input = readInput(machine, Object.fromEntries(values));
    const given: Given = values.map(([field, value]) => [field, (isChat(field) ? showWritten : show)(value)]);
    const metadata: Labels = { spec: host.program.file, title: titleOf(given) };
    return { given: { input }, details: { kind, given }, creates: { metadata } };
  }
  if (start.kind === "answers") {
    const open = await host.service.runs.questionsAt(thread!.id, undefined);
    const answers = values.map(([id, value]): [string, unknown] => {
      const question = open.find((one) => one.id === id);
      if (!question) throw movedOn(UNUSED.answers);
      return [id, readAnswer(machine, loadQuestion(question, codec), value, question.earlier)];
    });
    const given: Given = answers.map(([, answer]) => ["", show(answer)]);
    return { given: { answers: () => resumeEach(Object.fromEntries(answers)) }, details: { kind, given } };
  }
  const edits = values.map(([field, value]): [string, unknown] => {
    checkHeld(host.program.held, field, value);
    // Messages go through their reducer, which checks them and gives each an id.
    return [field, isChat(field) ? [{ type: "remove", id: "__remove_all__" }, value].flat() : overwrite(value)];
  });
  const { checkpoint, values: state } = await thread!.update(Object.fromEntries(edits), start.checkpoint);
  const given: Given = values.map(([field]) => [field, show(state[field])]);
  return { given: null, details: { kind, given, branch: [checkpoint, start.checkpoint] } };
}

function wordsOf(shown: Shown): string[] {
  return "text" in shown ? [shown.text] : "texts" in shown ? shown.texts : shown.messages.map(({ text }) => text);
}

function titleOf(given: Given): string {
  const words = given.flatMap(([, shown]) => wordsOf(shown)).join(", ");
  const start = words
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 2 * LONGEST_TITLE);
  return Array.from(start).slice(0, LONGEST_TITLE).join("");
}
