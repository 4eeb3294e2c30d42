import { printable } from "../diagnostics/pretty.js";
import { build } from "../index.js";
import { printReport, type CheckFlags } from "./check.js";

export interface BuildFlags extends CheckFlags {
  out: string;
  check?: boolean;
}

const DONE = { missing: "wrote", changed: "wrote", orphaned: "removed" };

export async function buildCommand(paths: string[], flags: BuildFlags): Promise<number> {
  const { out, check, maxSteps, denyWarnings } = flags;
  const report = await build(paths, { out, check, maxSteps, denyWarnings });
  const status = printReport(report, flags);
  const changes = report.outputs.flatMap(({ file, status: was }) =>
    was === "current" ? [] : { file: printable(file), was },
  );
  if (flags.format === "pretty") {
    for (const { file, was } of changes) console.log(check ? `${file} is ${was}` : `${DONE[was]} ${file}`);
    if (status !== 0) console.log("nothing was written");
    else if (changes.length === 0) console.log("the output is up to date");
    else if (check) console.log("the output is out of date; run graphc build");
  }
  return check && changes.length > 0 ? 1 : status;
}
