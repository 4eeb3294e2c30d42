import { printable } from "../../diagnostics/printable.js";
import { follow } from "../../project/watch.js";
import { Workspace } from "../../project/workspace.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { outcomeOfBuild, type BuildFlags } from "./build.js";
import { clearProgress, showProgress } from "./progress.js";

/** Runs until it is interrupted. After a fault of any kind, the last good output stays. */
export function watchCommand(paths: string[], flags: BuildFlags): Promise<never> {
  // The first build reads no cache, since doing the work is what makes the later ones quick.
  const workspace = new Workspace(paths, { ...flags, cache: flags.cache && "write", onProgress: showProgress });
  const isPretty = flags.format === "pretty";
  let shown = new Set<string>();
  return follow(workspace, async () => {
    const start = performance.now();
    try {
      const report = await workspace.build().finally(clearProgress);
      // A person needs to see only the graphs that are not as they were.
      const graphs = report.graphs.filter((graph) => !isPretty || !shown.has(JSON.stringify(graph)));
      shown = new Set(report.graphs.map((graph) => JSON.stringify(graph)));
      process.stdout.write(outcomeOfBuild({ ...report, graphs }, flags, workspace.found).text);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      console.error(`graphc: ${printable(error.message)}`);
    }
    const status = `done in ${Math.round(performance.now() - start)} ms; watching for changes\n\n`;
    (isPretty ? process.stdout : process.stderr).write(status);
    workspace.save();
  });
}
