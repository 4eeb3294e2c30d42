// Finds generated modules, for the commands that take them in place of specs.
import fs from "node:fs";
import { reasonOf } from "../diagnostics/file-errors.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { sourceOf } from "../graph/header.js";
import { sourcesIn } from "../project/discover.js";

/** `command` is what a message calls the one that needs them. */
export function findModules(paths: readonly string[], command: string): string[] {
  const help = `${command} takes what graphc build has written, which is in generated/ by default`;
  return [...new Set((paths.length > 0 ? paths : ["generated"]).flatMap((given) => modulesAt(given, help)))];
}

function modulesAt(given: string, help: string): string[] {
  let files: string[];
  try {
    const all = fs.statSync(given).isDirectory() ? sourcesIn(given) : [given];
    files = all.filter((file) => sourceOf(fs.readFileSync(file, "utf8")) !== undefined);
  } catch (error) {
    throw new UsageError(`${given} cannot be read: ${reasonOf(error)}; ${help}`);
  }
  if (files.length === 0) throw new UsageError(`${given} has no generated module; ${help}`);
  return files.map((file) => fs.realpathSync(file));
}
