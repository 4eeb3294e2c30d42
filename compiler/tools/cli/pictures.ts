import { InvalidArgumentError, Option, type Command } from "commander";
import type { DevFlags } from "./dev.js";
import type { DrawFlags } from "./draw.js";

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

/** Declares `draw` and `dev`. */
export function declarePictures(program: Command): void {
  program
    .command("draw")
    .description("draw a spec, with its bounds and its faults")
    .argument("<spec>", "a spec file or LangGraph.js source; with --out, a folder of specs too")
    .addOption(
      new Option("--format <format>", "the kind of picture").choices(["mermaid", "dot", "svg"]).default("mermaid"),
    )
    .option("--out <dir>", "write a file for each spec into this folder, in place of printing")
    .option("--graph <name>", "which one to draw, of several in a LangGraph.js file")
    .action(async (spec: string, flags: DrawFlags) => {
      process.exitCode = await (await import("./draw.js")).drawCommand(spec, flags);
    });

  program
    .command("dev")
    .description("serve a local page that draws and runs the specs")
    .argument("[paths...]", "spec files, or folders of them (default: specs/)")
    .option("--context <module>", "a module whose default export is the context, or a function that makes it")
    .option("--port <n>", "the port on 127.0.0.1 (default: 4747, or any free one if that is taken)", port)
    .action(async (paths: string[], flags: DevFlags) => {
      await (await import("./dev.js")).devCommand(paths, flags);
    });
}
