// Each command is loaded only when it is asked for, since the compiler takes most of a second to load.
import { Option, type Command } from "commander";
import { FORMATS } from "../../diagnostics/formats.js";
import { declareHosts } from "./hosts.js";
import { CONTEXT, executeWith, lazily, port, wholeNumber } from "./program.js";
import { declareThreads } from "./threads.js";

const SPECS = "spec files, or folders of them (default: specs/)";

function formatOption(): Option {
  return new Option("--format <format>", "how to print the findings").choices(FORMATS).default("pretty");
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

function declareCommands(program: Command): void {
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
    .command("split")
    .description("make the compiler a dev dependency, so that a deployed app installs only the runtime")
    .option("--out <dir>", "the folder for the two packages", "vendor")
    .option("--no-sqlite", "leave SQLite's driver out of the runtime too, as for PostgreSQL")
    .action(lazily(async () => (await import("./split.js")).splitCommand));

  declareHosts(program);
  declareThreads(program);
}

export function execute(): Promise<void> {
  return executeWith(declareCommands);
}
