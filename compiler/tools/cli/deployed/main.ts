#!/usr/bin/env node
// The command of the runtime-only package. It is the compiler's own wherever that is installed.
import { pathToFileURL } from "node:url";
import { UsageError } from "../../../diagnostics/usage-error.js";
import { inCompiler } from "./find-compiler.js";

try {
  const main = inCompiler("tools/cli/main.js");
  if (main === undefined) await (await import("./commands.js")).execute();
  else await import(pathToFileURL(main).href);
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`graphc: ${error.message}`);
  process.exitCode = 2;
}
