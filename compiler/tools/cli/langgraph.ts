import { Option, type Command } from "commander";
import { FORMATS } from "../../diagnostics/formats.js";
import type { ImportOptions } from "../../langgraph/import/index.js";
import type { CheckFlags } from "./check.js";

/** Declares `audit` and `import`. */
export function declareLangGraph(program: Command): void {
  program
    .command("audit")
    .description("check LangGraph.js source as it is, and run none of it")
    .argument("[paths...]", "source files, or folders of them (default: .)")
    .addOption(new Option("--format <format>", "how to print the findings").choices(FORMATS).default("pretty"))
    .option("--deny-warnings", "fail on warnings too, and so on a graph that cannot be read in full")
    .action(async (paths: string[], flags: CheckFlags) => {
      process.exitCode = await (await import("./audit.js")).auditCommand(paths, flags);
    });

  program
    .command("import")
    .description("write a spec for a LangGraph.js graph; no file is changed or overwritten")
    .argument("<file>", "the source file that builds the graph")
    .option("--out <path>", "the spec's file, or its folder", "specs")
    .option("--graph <name>", "which graph, by name or line, where the file has several")
    .action(async (file: string, flags: ImportOptions) => {
      process.exitCode = await (await import("./import.js")).importCommand(file, flags);
    });
}
