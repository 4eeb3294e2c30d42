import { Option, type Command } from "commander";
import { FORMATS } from "../diagnostics/formats.js";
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
}
