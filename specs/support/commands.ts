// Runs a program that a model has chosen, under a time limit and an output cap. It is no sandbox.
import { spawn } from "node:child_process";

export interface Limits {
  seconds: number;
  /** The most characters of output that are kept. */
  characters: number;
  cwd?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface Ended {
  /** The exit status, or `null` if the program was killed. */
  status: number | null;
  /** Its output, and how it ended, in words for a model. */
  report: string;
}

export function runProgram(
  program: string,
  args: string[],
  { seconds, characters, cwd, signal }: Limits,
): Promise<Ended> {
  signal?.throwIfAborted();
  // The rest of the environment holds the keys of the model's provider.
  const { PATH, HOME, LANG } = process.env;
  const child = spawn(program, args, {
    cwd,
    env: { PATH, HOME, LANG },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  let isLate = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => output.length <= characters && (output += text));
  }
  /** The whole process group goes, so that nothing that the program has started outlives it. */
  const kill = (): void => {
    try {
      process.kill(-child.pid!, "SIGKILL");
    } catch {
      child.kill("SIGKILL");
    }
  };
  const giveUp = (): void => {
    kill();
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  };
  const timer = setTimeout(() => ((isLate = true), giveUp()), seconds * 1000);
  signal?.addEventListener("abort", giveUp);
  return new Promise<Ended>((resolve, reject) => {
    child.on("error", (error) => reject(new Error(`${program} cannot be run: ${error.message}`)));
    child.on("exit", kill);
    child.on("close", (status) => {
      const cut = output.length > characters ? `\n[cut after ${characters} characters]` : "";
      const ending = isLate ? `stopped after ${seconds} s` : `exit status ${status}`;
      resolve({ status, report: `${output.slice(0, characters).trimEnd()}${cut}\n[${ending}]`.trimStart() });
    });
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  });
}
