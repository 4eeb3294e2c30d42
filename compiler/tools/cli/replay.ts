// Prints what the same command printed before, if every file that it looked at is as it was.
import { holds, WORK_TREE, type Fact } from "../../project/disk/facts.js";
import { CacheFile } from "../../project/cache.js";

const fs = process.getBuiltinModule("node:fs");

export interface Outcome {
  text: string;
  status: number;
}

/** Opening `process.stdout` is slow enough to matter here. */
function isTerminal(): boolean {
  return fs.fstatSync(1).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(1);
}

function fileForCommand(): CacheFile<Outcome & { facts: Fact[] }> {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return new CacheFile(process.cwd(), [process.argv.slice(2), NO_COLOR, FORCE_COLOR, isTerminal() && [TERM]]);
}

export function record(outcome: Outcome, facts: Fact[]): void {
  fileForCommand().write({ ...outcome, facts });
}

/** Returns whether the command has been answered. */
export function replay(): boolean {
  if (process.argv[2] !== "check" && process.argv[2] !== "build") return false;
  let recorded;
  try {
    const file = fileForCommand();
    recorded = file.read();
    const stamps = recorded?.facts.map((fact) => fact[3]);
    if (!recorded?.facts.every((fact) => holds(WORK_TREE, fact))) return false;
    // A file that was only touched need not be read next time.
    if (recorded.facts.some((fact, index) => fact[3] !== stamps![index])) file.write(recorded);
  } catch {
    return false;
  }
  print(Buffer.from(recorded.text));
  process.exitCode = recorded.status;
  return true;
}

function print(bytes: Buffer): void {
  let written = 0;
  try {
    if (!isTerminal()) written = fs.writeSync(1, bytes);
  } catch {
    // The stream below waits for a pipe that is full.
  }
  if (written === bytes.length) return;
  process.stdout.on("error", ignoreClosedPipe).write(bytes.subarray(written));
}

/** A reader such as `head` may close the pipe before all is printed. */
export function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}
