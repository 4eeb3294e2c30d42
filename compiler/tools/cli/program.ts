// What the declarations of all commands share, and how one is run.
import { Command, CommanderError, InvalidArgumentError } from "commander";
import { UsageError } from "../../diagnostics/usage-error.js";
import { VERSION } from "../../project/toolchain.js";
import { ignoreClosedPipe } from "./cached.js";

export const CONTEXT = "a module whose default export is the context, or a function that makes it";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

export function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(text);
}

/** An action that loads a command, and exits with the status that it gives. */
export function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => Promise<number | void>>,
): (...args: Args) => Promise<void> {
  return async (...args) => void (process.exitCode = (await (await load())(...args)) ?? 0);
}

export async function executeWith(declare: (program: Command) => void): Promise<void> {
  const program = new Command("graphc")
    .description("Checks agent graphs without running them, and compiles them to plain TypeScript.")
    .version(VERSION)
    .showHelpAfterError("Run graphc --help to see the commands and their options.")
    .exitOverride();
  declare(program);
  process.stdout.on("error", ignoreClosedPipe);
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof UsageError) console.error(`graphc: ${error.message}`);
    else if (!(error instanceof CommanderError))
      console.error("graphc has met a bug of its own. Please report it:\n", error);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }

  // The user's code may hold a connection or a timer open, which would keep the process alive.
  if (["run", "serve", "worker", "threads"].includes(program.args[0] ?? "")) {
    for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write("", resolve));
    process.exit();
  }
}
