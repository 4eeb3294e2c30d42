// Each command is loaded only when it is asked for, since the compiler takes most of a second to load.
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { FORMATS } from "../../diagnostics/formats.js";
import { VERSION } from "../../project/toolchain.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { ignoreClosedPipe } from "./cached.js";
import { declareThreads } from "./threads.js";

const SPECS = "spec files, or folders of them (default: specs/)";
const CONTEXT = "a module whose default export is the context, or a function that makes it";
const MODULES = "generated modules, or folders of them (default: generated/)";
const KEYS = "\nGRAPHC_KEY is the key for encryption at rest, and TEMPORAL_API_KEY signs in to Temporal over TLS.";

function listed(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((one) => one.trim())];
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(text);
}

function formatOption(): Option {
  return new Option("--format <format>", "how to print the findings").choices(FORMATS).default("pretty");
}

/** An action that loads a command, and exits with the status that it gives. */
function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => Promise<number | void>>,
): (...args: Args) => Promise<void> {
  return async (...args) => void (process.exitCode = (await (await load())(...args)) ?? 0);
}

function checking(command: Command): Command {
  return command
    .argument("[paths...]", SPECS)
    .addOption(formatOption())
    .option("--max-steps <n>", "refuse a graph whose worst case has more steps", wholeNumber)
    .option("--max-calls <n>", "refuse a graph whose worst case has more model calls", wholeNumber)
    .option("--deny-warnings", "fail on warnings too")
    .option("--staged", "read the files as git has them staged")
    .option("--against <ref>", "refuse a change since this git ref that would break saved threads")
    .option("--no-cache", "neither use nor keep earlier results");
}

function declareCommands(): Command {
  const program = new Command("graphc")
    .description("Checks agent graphs without running them, and compiles them to plain TypeScript.")
    .version(VERSION)
    .showHelpAfterError("Run graphc --help to see the commands and their options.")
    .exitOverride();

  checking(program.command("build").description("check specs, and write their modules"))
    .option("--out <dir>", "the output folder", "generated")
    .option("--check", "write nothing; fail on missing, changed or orphaned output")
    .addOption(new Option("--watch", "build again whenever a file changes").conflicts(["check", "staged", "against"]))
    .action(lazily(async () => (await import("./build.js")).buildCommand));

  checking(program.command("check").description("check specs, and write no module"))
    .addOption(new Option("--fix", "apply the safe fixes to the source, then report what is left").conflicts("staged"))
    .action(lazily(async () => (await import("./check.js")).checkCommand));

  program
    .command("run")
    .description("build a spec, run it, and show its steps")
    .argument("<spec>", "a spec file")
    .option("--input <json>", "the input, as JSON or @file")
    .option("--context <module>", CONTEXT)
    .option("--out <dir>", "the output folder", "generated")
    .option("--thread <id>", "keep the run in .graphc/, and go on with it if it has not finished")
    .addOption(
      new Option("--resume <json>", "answer the thread's one open question, as JSON or @file").conflicts([
        "input",
        "resumeEach",
      ]),
    )
    .addOption(new Option("--resume-each <json>", 'answer by id, as {"ID": answer} or @file').conflicts("input"))
    .option("--discard", "start a new run, and drop what the thread has pending")
    .option("--budget <json>", 'a ceiling on model calls, such as {"calls": 20, "usd": 0.5}, or @file')
    .option("--prices <json>", 'dollars for a million tokens, as {"MODEL": {"input": 1, "output": 5}} or @file')
    .option("--json", "print the result as JSON, and nothing else")
    .action(lazily(async () => (await import("./run.js")).runCommand));

  program
    .command("explain")
    .description("say why each loop of a spec ends and what it can cost, or give the long form of a diagnostic")
    .argument("<spec-or-code>", "a spec file, or a code such as unbounded-loop")
    .action(lazily(async () => (await import("./explain.js")).explainCommand));

  program
    .command("init")
    .description("add a first spec, scripts and a pre-commit hook; nothing is overwritten")
    .action(lazily(async () => (await import("./init.js")).initCommand));

  program
    .command("draw")
    .description("draw a spec, with its bounds and its faults")
    .argument("<spec>", "a spec file or LangGraph.js source; with --out, a folder of specs too")
    .addOption(
      new Option("--format <format>", "the kind of picture").choices(["mermaid", "dot", "svg"]).default("mermaid"),
    )
    .option("--out <dir>", "write a file for each spec into this folder, in place of printing")
    .option("--graph <name>", "which one to draw, of several in a LangGraph.js file")
    .action(lazily(async () => (await import("./draw.js")).drawCommand));

  program
    .command("dev")
    .description("serve a local page that draws and runs the specs")
    .argument("[paths...]", SPECS)
    .option("--context <module>", CONTEXT)
    .option("--port <n>", "the port on 127.0.0.1 (default: 4747, or any free one if that is taken)", port)
    .action(lazily(async () => (await import("./dev.js")).devCommand));

  program
    .command("lsp")
    .description("be a language server, for an editor to start")
    .option("--stdio", "speak over standard input and output, which is the only way")
    .addOption(new Option("--clientProcessId <pid>", "end when this process does").hideHelp())
    .action(lazily(async () => (await import("./lsp.js")).lspCommand));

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
    .command("audit")
    .description("check LangGraph.js source as it is, and run none of it")
    .argument("[paths...]", "source files, or folders of them (default: .)")
    .addOption(formatOption())
    .option("--deny-warnings", "fail on warnings too, and so on a graph that cannot be read in full")
    .option("--baseline <file>", "fail only on findings that this file does not list")
    .option("--update-baseline", "write the baseline, accepting all that is found in the paths")
    .addOption(
      new Option("--prune-baseline", "drop from the baseline what is no longer found").conflicts("updateBaseline"),
    )
    .action(lazily(async () => (await import("./audit.js")).auditCommand));

  program
    .command("import")
    .description("write a spec for a LangGraph.js graph; no file is changed or overwritten")
    .argument("<file>", "the source file that builds the graph")
    .option("--out <path>", "the spec's file, or its folder", "specs")
    .option("--graph <name>", "which graph, by name or line, where the file has several")
    .action(lazily(async () => (await import("./import.js")).importCommand));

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

  declareThreads(program, { count, lazily });
  return program;
}

export async function execute(): Promise<void> {
  const program = declareCommands();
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
