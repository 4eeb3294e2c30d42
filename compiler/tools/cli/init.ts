import fs from "node:fs";
import path from "node:path";
import { printable } from "../../diagnostics/printable.js";
import { addFirstSpec } from "../../project/init/first-spec.js";
import { addHook } from "../../project/init/hook.js";
import { addToPackage, hasGraphc, managerOf } from "../../project/init/package.js";
import { Setup } from "../../project/init/setup.js";
import { Workspace } from "../../project/workspace.js";
import { fails } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { printDiagnostics } from "../terminal/print.js";

export async function initCommand(): Promise<number> {
  const cwd = process.cwd();
  const setup = new Setup(cwd, (line) => console.log(printable(line)));
  addToPackage(setup);
  const ignore = path.join(cwd, ".gitignore");
  if (!fs.existsSync(ignore)) setup.create(ignore, "node_modules\n");
  const unfinished = (error: unknown): never => {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`${error.message}\nMend that, or install the project's packages, and run graphc init again.`);
  };
  const spec = await addFirstSpec(setup).catch(unfinished);
  // Built at once, so that the first commit passes the hook.
  const { diagnostics = [], outputs = [] } =
    spec === undefined ? {} : await new Workspace(spec).build().catch(unfinished);
  for (const { file } of outputs) setup.tell(`wrote ${file}`);
  addHook(setup);
  printDiagnostics(diagnostics);

  const next = [
    ...(hasGraphc(cwd) ? [] : [`${managerOf(cwd)} install`]),
    spec === undefined ? `${managerOf(cwd)} run graphc:build` : `npx graphc run ${setup.shown(spec)}`,
  ];
  for (const text of [...setup.advice, ["Next:", ...next].join("\n  ")])
    console.log(`\n${text.split("\n").map(printable).join("\n")}`);
  return Number(fails(diagnostics));
}
