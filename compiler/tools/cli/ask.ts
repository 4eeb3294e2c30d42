// A pause on the command line.
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import type { Interrupt } from "../../../runtime/index.js";
import { printable } from "../../diagnostics/pretty.js";

function wordsOf({ node, value }: Interrupt): string {
  const text = typeof value === "string" ? value : inspect(value, { depth: null, maxStringLength: null });
  return `${printable(node)} asks: ${text.split("\n").map(printable).join("\n")}`;
}

/**
 * What a typed line may mean, likeliest first: JSON if it parses, then the text, then a yes or no. Only the question's
 * schema can tell which was meant.
 */
function interpretationsOf(line: string): unknown[] {
  try {
    const json: unknown = JSON.parse(line);
    return typeof json === "string" ? [json] : [json, line];
  } catch {
    return /^\s*(y|yes|n|no)\s*$/i.test(line) ? [line, /y/i.test(line)] : [line];
  }
}

/** The interpretations of each answer by id, or nothing if the person leaves first. */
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
      answers.set(question.id, interpretationsOf(typed.value));
    }
    return answers;
  } finally {
    terminal.close();
  }
}

export const HOW_TO_ANSWER = 'Answer with text, or with JSON such as 12, true, false or "12".';
