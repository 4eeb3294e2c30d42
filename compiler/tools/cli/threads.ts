// Declares `graphc threads`. Every command loads this file, so the work is elsewhere.
import { InvalidArgumentError, Option, type Command } from "commander";
import type { Status } from "../../../runtime/threads/document.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { count, lazily } from "./program.js";

/** Where `graphc run --thread` keeps its threads. */
export const THREADS_FILE = ".graphc/threads.db";

const STATUSES: readonly string[] = ["pending", "paused", "failed", "done"] satisfies Status[];

/** There is no `m`, which some would take for months. */
const MINUTES: Record<string, number> = { min: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

function milliseconds(text: string): number {
  const [, amount, unit] = /^([1-9]\d{0,8})(min|h|d|w)$/.exec(text) ?? [];
  if (!unit) throw new InvalidArgumentError("It must be a whole number from 1 and a unit: 90min, 12h, 30d or 8w.");
  return Number(amount) * MINUTES[unit]! * 60_000;
}

function statuses(text: string, earlier: string[] = []): string[] {
  const given = text.split(",").map((one) => one.trim());
  if (given.every((one) => STATUSES.includes(one))) return [...earlier, ...given];
  throw new InvalidArgumentError(`It must be one or more of ${STATUSES.join(", ")}.`);
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** A URL that was typed in the wrong place comes back in the error. */
function withoutPasswords(text: string): string {
  return text.replace(/(:\/\/[^\s:/]*:).*@/g, "$1***@").replace(/(password=)[^\s&]+/gi, "$1***");
}

export function declareThreads(program: Command): void {
  const threads = program
    .command("threads")
    .description("list, show, verify, prune or delete saved threads")
    .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) });
  const declare = (name: string, description: string): Command =>
    threads
      .command(name)
      .description(description)
      .addOption(
        new Option("--database <file-or-url>", "a SQLite file, or a PostgreSQL URL")
          .env("GRAPHC_DATABASE_URL")
          .default(THREADS_FILE),
      )
      .option("--schema <name>", "the schema of PostgreSQL that holds the tables")
      .addHelpText("after", "\nGRAPHC_KEY is the key for encryption at rest.");
  const filtering = (command: Command, byDefault = ""): Command =>
    command
      .option(
        "--status <statuses>",
        `only threads that are ${STATUSES.join(", ")}; commas join several${byDefault}`,
        statuses,
      )
      .option("--older-than <age>", "only threads that were last saved longer ago, such as 12h or 30d", milliseconds);
  const removing = (command: Command): Command =>
    command
      .argument("[ids...]", "the threads")
      .option("--dry-run", "name the threads, and change nothing")
      .option("--yes", "go ahead with threads that are not named by id");
  const action: typeof lazily =
    (load) =>
    (...args) =>
      lazily(load)(...args).catch((error: unknown) => {
        throw error instanceof UsageError ? new UsageError(withoutPasswords(error.message)) : error;
      });

  filtering(declare("list", "list the threads, by id"))
    .option("--json", "print one JSON object a line")
    .action(action(async () => (await import("../threads/list.js")).listCommand));

  declare("show", "show a thread's state, what is next, its open questions and its usage")
    .argument("<id>", "the thread")
    .option("--checkpoint <n>", "an earlier checkpoint, by its id in the history", count)
    .option("--history", "list the checkpoints, newest first")
    .option("--json", "print each checkpoint as a line of JSON")
    .action(action(async () => (await import("../threads/show.js")).showCommand));

  declare("verify", "name each thread that the built modules cannot open, and change nothing")
    .argument("[paths...]", "generated modules, or folders of them (default: generated/)")
    .option("--classes <module>", "a module whose default export is the checkpointer's `classes`")
    .option("--graph <name>", "the graph of threads that record none; repeat it for several", repeated)
    .option("--renamed <old=new>", "a graph whose spec has a new name; repeat it for several", repeated)
    .option("--skip-others", "pass over the threads of graphs that are not among the modules")
    .option("--json", "print one JSON object a line")
    .action(action(async () => (await import("../threads/verify.js")).verifyCommand));

  removing(filtering(declare("prune", "drop the earlier checkpoints of threads; what is pending stays")))
    .option("--all", "every thread")
    .option("--keep <n>", "how many checkpoints of each stay", count, 1)
    .action(action(async () => (await import("../threads/remove.js")).pruneCommand));

  removing(filtering(declare("delete", "delete threads, with all their checkpoints"), " (default: done)")).action(
    action(async () => (await import("../threads/remove.js")).deleteCommand),
  );
}
