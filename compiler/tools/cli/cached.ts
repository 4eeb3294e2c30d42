// Prints what the same command printed before, if every file that it looked at is as it was.
import { Cache } from "../../project/cache.js";
import { exportOf, type Dependency } from "../../project/disk/dependencies.js";

const fs = process.getBuiltinModule("node:fs");

export interface CommandResult {
  text: string;
  status: number;
}

type Cached = CommandResult & { scripts: [file: string, exported: string][] };

/** Opening `process.stdout` is slow enough to matter here. */
function isTerminal(): boolean {
  return fs.fstatSync(1).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(1);
}

function cacheOfCommand(): Cache {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return new Cache(process.cwd(), [process.argv.slice(2), NO_COLOR, FORCE_COLOR, isTerminal() && [TERM]]);
}

export function cacheResult(result: Cached, dependencies: Dependency[]): void {
  const cache = cacheOfCommand();
  cache.entry("command").set(result, dependencies);
  cache.save();
}

/** Returns whether the command has been answered. */
export async function answerFromCache(): Promise<boolean> {
  if (process.argv[2] !== "check" && process.argv[2] !== "build") return false;
  let result;
  try {
    const cache = cacheOfCommand();
    cache.load();
    result = cache.entry<Cached>("command").get()?.value;
    cache.save();
  } catch {
    // The command itself will say what is wrong with its surroundings.
  }
  if (!result) return false;
  for (const [file, exported] of result.scripts) if ((await exportOf(file)) !== exported) return false;
  print(Buffer.from(result.text));
  process.exitCode = result.status;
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
