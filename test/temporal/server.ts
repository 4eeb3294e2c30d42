// Temporal's dev server, in memory and on loopback.
import fs from "node:fs";
import path from "node:path";

export function findProgram(): string | undefined {
  if (process.env.TEMPORAL_CLI) return process.env.TEMPORAL_CLI;
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "temporal"))
    .find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
}

export const NOT_FOUND = "Temporal's program was not found; put `temporal` on the PATH, or name it in TEMPORAL_CLI";

/** `settings` are the server's dynamic config. Gives nothing if its program is not installed. */
export async function startTemporal(settings: string[] = []) {
  const program = findProgram();
  if (!program) return undefined;
  const { TestWorkflowEnvironment } = await import("@temporalio/testing");
  const { DefaultLogger, Runtime } = await import("@temporalio/worker");
  // The runtime would take SIGINT and SIGTERM for itself, and leave a benchmark waiting for its stopped worker.
  Runtime.install({ logger: new DefaultLogger("WARN"), shutdownSignals: [] });
  const all = ["frontend.enableServerVersionCheck=false", ...settings];
  const environment = await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: "existing-path", path: program },
      ip: "127.0.0.1",
      ui: false,
      log: { format: "pretty", level: "never" },
      extraArgs: all.flatMap((setting) => ["--dynamic-config-value", setting]),
    },
  });
  return { address: environment.address, stop: () => environment.teardown() };
}

/** Lifts the rate at which the dev server hands out work, which otherwise makes up most of a step. */
export const QUICK = "history.transferProcessorMaxPollRPS=1000";
