// Each command is loaded only when it is asked for, since the compiler takes most of a second to load.
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { FORMATS } from "../../diagnostics/formats.js";
import { VERSION } from "../../project/tools.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import type { BuildFlags } from "./build.js";
import type { CheckFlags } from "./check.js";
import { ignoreClosedPipe } from "./replay.js";
import type { RunFlags } from "./run.js";

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function checking(command: Command): Command {
  return command
    .argument("[paths...]", "spec files, or folders of them (default: specs/)")
    .addOption(new Option("--format <format>", "how to print the findings").choices(FORMATS).default("pretty"))
    .option("--max-steps <n>", "refuse a graph whose worst case has more steps", wholeNumber)
    .option("--deny-warnings", "fail on warnings too")
    .option("--staged", "read the files as git has them staged")
    .option("--no-cache", "neither use nor keep earlier results");
}

export function declareCommands(): Command {
  const program = new Command("graphc")
    .description("Checks agent graphs without running them, and compiles them to plain TypeScript.")
    .version(VERSION)
    .showHelpAfterError("Run graphc --help to see the commands and their options.")
    .exitOverride();

  checking(program.command("build").description("check specs, and write their modules"))
    .option("--out <dir>", "the output folder", "generated")
    .option("--check", "write nothing; fail on missing, changed or orphaned output")
    .addOption(new Option("--watch", "build again whenever a file changes").conflicts(["check", "staged"]))
    .action(async (paths: string[], flags: BuildFlags) => {
      if (flags.watch) await (await import("./watch.js")).watchCommand(paths, flags);
      else process.exitCode = await (await import("./build.js")).buildCommand(paths, flags);
    });

  checking(program.command("check").description("check specs, and write nothing")).action(
    async (paths: string[], flags: CheckFlags) => {
      process.exitCode = await (await import("./check.js")).checkCommand(paths, flags);
    },
  );

  program
    .command("run")
    .description("build a spec, run it, and show its steps")
    .argument("<spec>", "a spec file")
    .option("--input <json>", "the input, as JSON or @file")
    .option("--context <module>", "a module whose default export is the context, or a function that makes it")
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
    .option("--json", "print the result as JSON, and nothing else")
    .action(async (spec: string, flags: RunFlags) => {
      process.exitCode = await (await import("./run.js")).runCommand(spec, flags);
    });

  program
    .command("explain")
    .description("say why each loop of a spec ends and what it can cost, or give the long form of a diagnostic")
    .argument("<spec-or-code>", "a spec file, or a code such as unbounded-loop")
    .action(async (subject: string) => {
      process.exitCode = await (await import("./explain.js")).explainCommand(subject);
    });

  program
    .command("init")
    .description("add a first spec, scripts and a pre-commit hook; nothing is overwritten")
    .action(async () => {
      process.exitCode = await (await import("./init.js")).initCommand();
    });
  return program;
}

export async function execute(program: Command): Promise<void> {
  process.stdout.on("error", ignoreClosedPipe);
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof UsageError) console.error(`graphc: ${error.message}`);
    else if (!(error instanceof CommanderError))
      console.error("graphc has met a bug of its own. Please report it:\n", error);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }

  // What `run` has loaded may hold a connection or a timer open, which would keep the process alive.
  if (program.args[0] === "run") {
    for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write("", resolve));
    process.exit();
  }
}
