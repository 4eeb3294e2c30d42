// The commands that a deployed app has with no compiler.
import { printable } from "../../../diagnostics/printable.js";
import { UsageError } from "../../../diagnostics/usage-error.js";
import { declareHosts } from "../hosts.js";
import { executeWith } from "../program.js";
import { declareThreads } from "../threads.js";
import { NEEDS_COMPILER } from "./find-compiler.js";

export function execute(): Promise<void> {
  return executeWith((program) => {
    declareHosts(program);
    declareThreads(program);
    program.addHelpText("after", `\nAny other command ${NEEDS_COMPILER}.`).on("command:*", ([name]: string[]) => {
      throw new UsageError(
        `only serve, worker and threads are here; ${printable(name!)}, like any other command, ${NEEDS_COMPILER}`,
      );
    });
  });
}
