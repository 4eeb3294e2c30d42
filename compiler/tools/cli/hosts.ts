// Declares `graphc serve` and `graphc worker`, which need no compiler.
import { Option, type Command } from "commander";
import { CONTEXT, count, lazily, port, wholeNumber } from "./program.js";

const MODULES = "generated modules, or folders of them (default: generated/)";
const KEYS = "\nGRAPHC_KEY is the key for encryption at rest, and TEMPORAL_API_KEY signs in to Temporal over TLS.";

function listed(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((one) => one.trim())];
}

export function declareHosts(program: Command): void {
  program
    .command("serve")
    .description("serve generated graphs to LangGraph's clients and useChat, until SIGINT or SIGTERM")
    .argument("[paths...]", MODULES)
    .option("--port <n>", "the port, or 0 for any free one", port, 2024)
    .option("--host <name>", "the address to listen on; any but loopback needs --auth", "127.0.0.1")
    .addOption(
      new Option("--database <file|url>", "SQLite or PostgreSQL (default: .graphc/threads.db)").env(
        "GRAPHC_DATABASE_URL",
      ),
    )
    .option("--schema <name>", "the schema of that database that holds the tables")
    .option("--context <module>", `${CONTEXT} from { user, thread }`)
    .option("--auth <module>", "its default export gives a request's user; it may export allow(user, action, thread)")
    .option("--classes <module>", "a module that exports the classes whose instances may be saved")
    .option("--cors <origin>", "an origin whose pages may call the server; repeat it for more", listed)
    .option("--lease-ms <n>", "how soon a dead server's runs are taken over (default: 15000)", count)
    .option("--cache-bytes <n>", "the most memory for threads kept between calls (default: 64000000)", wholeNumber)
    .option("--drain-ms <n>", "how long runs may go on after a signal (default: 25000)", wholeNumber)
    .option("--keep-events-ms <n>", "how long a run's events are kept after its end (default: 3600000)", wholeNumber)
    .option("--max-runs <n>", "the most runs that this server works on at once (default: 1000)", count)
    .option("--max-queued <n>", "the most unfinished runs in the database (default: 10000)", count)
    .option("--max-streams <n>", "the most open streams (default: 10000)", count)
    .option("--max-body-bytes <n>", "the largest body of a request (default: 8388608)", count)
    .option("--temporal <host:port>", "hand runs to the workers of this Temporal server")
    .addOption(new Option("--namespace <name>", "Temporal's namespace").env("TEMPORAL_NAMESPACE").default("default"))
    .option("--task-queue <name>", "the queue of Temporal's workers", "graphc")
    .addHelpText("after", KEYS)
    .action(lazily(async () => (await import("./serve.js")).serveCommand));

  program
    .command("worker")
    .description("run the tasks of generated graphs for Temporal, until SIGINT or SIGTERM")
    .argument("[paths...]", MODULES)
    .addOption(new Option("--database <url>", "the PostgreSQL database of the threads").env("GRAPHC_DATABASE_URL"))
    .option("--schema <name>", "the schema of that database that holds the tables")
    .option("--context <module>", CONTEXT)
    .addOption(
      new Option("--address <host:port>", "Temporal's server").env("TEMPORAL_ADDRESS").default("localhost:7233"),
    )
    .addOption(new Option("--namespace <name>", "Temporal's namespace").env("TEMPORAL_NAMESPACE").default("default"))
    .option("--task-queue <name>", "the queue to take work from", "graphc")
    .option("--max-tasks <n>", "the most tasks that this worker runs at once", count, 100)
    .addHelpText("after", KEYS)
    .action(lazily(async () => (await import("./worker.js")).workerCommand));
}
