// A pause on the command line.
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import type { Interrupt } from "../../../runtime/index.js";
import { printable } from "../../diagnostics/pretty.js";
import type { RunFlags } from "./run.js";

function wordsOf({ node, value }: Interrupt): string {
  const lines =
    typeof value === "string" ? value.split("\n") : inspect(value, { depth: null, maxStringLength: null }).split("\n");
  return `${printable(node)} asks: ${lines.map(printable).join("\n")}`;
}

/**
 * What a typed line may mean, likeliest first: JSON if it parses, then the text, then a yes or no. Only the question's
 * schema can tell which was meant.
 */
function readingsOf(line: string): unknown[] {
  try {
    const json: unknown = JSON.parse(line);
    return typeof json === "string" ? [json] : [json, line];
  } catch {
    return /^\s*(y|yes|n|no)\s*$/i.test(line) ? [line, /y/i.test(line)] : [line];
  }
}

/** The readings of each answer by id, or nothing if the person leaves first. */
export async function ask(questions: readonly Interrupt[]): Promise<Map<string, unknown[]> | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on("SIGINT", () => terminal.close());
  const lines = terminal[Symbol.asyncIterator]();
  const answers = new Map<string, unknown[]>();
  try {
    for (const question of questions) {
      console.error(wordsOf(question));
      terminal.prompt();
      let typed = await lines.next();
      // A stray Enter must not answer for the person. The empty text is written "".
      while (!typed.done && typed.value.trim() === "") {
        console.error(`${HOW_TO_ANSWER} Ctrl-D leaves.`);
        terminal.prompt();
        typed = await lines.next();
      }
      if (typed.done) return undefined;
      answers.set(question.id, readingsOf(typed.value));
    }
    return answers;
  } finally {
    terminal.close();
  }
}

function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./@:=-]+$/u.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** The command that goes on with the same thread in the same way. */
export function commandFor(spec: string, { thread = "", context, out, json }: RunFlags): string {
  const words = [
    spec.startsWith("-") ? `./${spec}` : spec,
    "--thread",
    thread,
    ...(context === undefined ? [] : ["--context", context]),
    ...(out === "generated" ? [] : ["--out", out]),
    ...(json ? ["--json"] : []),
  ];
  return `graphc run ${printable(words.map(shellWord).join(" "))}`;
}

export const HOW_TO_ANSWER = 'Answer with text, or with JSON such as 12, true, false or "12".';

export function howToResume(spec: string, open: readonly Interrupt[], flags: RunFlags): string {
  if (flags.thread === undefined)
    return "\nThe run has paused, and was not kept. To answer it later, run it with --thread ID.";
  const answer =
    open.length === 1 ? "--resume JSON" : `--resume-each '{${open.map(({ id }) => `"${id}": JSON`).join(", ")}}'`;
  return `\nThe run has paused. To answer:\n  ${commandFor(spec, flags)} ${answer}`;
}
