import { InvalidArgumentError, Option, type Command } from "commander";
import type { WorkerFlags } from "./worker.js";

function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(text);
}

/** Declares `worker`. */
export function declareWorker(program: Command): void {
  program
    .command("worker")
    .description("run the tasks of generated graphs for Temporal, until SIGINT or SIGTERM")
    .argument("[paths...]", "generated modules, or folders of them (default: generated/)")
    .addOption(new Option("--database <url>", "the PostgreSQL database of the threads").env("GRAPHC_DATABASE_URL"))
    .option("--schema <name>", "the schema of that database that holds the tables")
    .option("--context <module>", "a module whose default export is the context, or a function that makes it")
    .addOption(
      new Option("--address <host:port>", "Temporal's server").env("TEMPORAL_ADDRESS").default("localhost:7233"),
    )
    .addOption(new Option("--namespace <name>", "Temporal's namespace").env("TEMPORAL_NAMESPACE").default("default"))
    .option("--task-queue <name>", "the queue to take work from", "graphc")
    .option("--max-tasks <n>", "the most tasks that this worker runs at once", count, 100)
    .addHelpText(
      "after",
      "\nGRAPHC_KEY is the key for encryption at rest, and TEMPORAL_API_KEY signs in to Temporal over TLS.",
    )
    .action(async (paths: string[], flags: WorkerFlags) => {
      await (await import("./worker.js")).workerCommand(paths, flags);
    });
}
