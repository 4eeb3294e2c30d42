// Programming problems in HumanEval's format: JSON Lines, plain or gzipped.
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { z } from "zod";

const Problem = z.object({
  task_id: z.string(),
  /** A function's signature and docstring, with what they need. */
  prompt: z.string(),
  entry_point: z.string(),
  canonical_solution: z.string().optional(),
  /** Defines `check(candidate)`. */
  test: z.string().optional(),
});

export type Problem = z.infer<typeof Problem>;

export async function readProblems(file: string): Promise<Problem[]> {
  const stored = await readFile(file);
  const bytes = stored.toString("hex", 0, 2) === "1f8b" ? gunzipSync(stored) : stored;
  // Windows tools save UTF-16, or UTF-8 with a byte order mark.
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  const lines = new TextDecoder(encoding, { fatal: true }).decode(bytes).split(/\r\n?|\n/);
  return lines.flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : Problem.parse(JSON.parse(line));
    } catch (error) {
      const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
      throw new Error(`line ${index + 1} of ${file} is no problem: ${reason}`);
    }
  });
}

/** The problem with this id, or the first. */
export async function readProblem(file: string, id: string | undefined): Promise<Problem> {
  const problem = (await readProblems(file)).find(({ task_id }) => id === undefined || task_id === id);
  if (!problem) throw new Error(`${file} has no problem ${id ?? "at all"}`);
  return problem;
}
