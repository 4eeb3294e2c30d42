// Reads and writes a baseline. Its paths are relative to its own folder; in memory they are absolute.
import fs from "node:fs";
import path from "node:path";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { attempt, decode } from "../../typescript/files.js";
import type { BaselineEntry } from "./report.js";

const VERSION = 1;
const KEYS = ["file", "graph", "code", "severity", "about", "message"] as const;

/** With links resolved as far as it exists, so that two ways to one folder give the same entries. */
export function realPath(file: string): string {
  const folder = path.dirname(file);
  return (
    attempt(() => fs.realpathSync(file)) ?? (folder === file ? file : path.join(realPath(folder), path.basename(file)))
  );
}

/** Nothing if there is no such file. `shown` is its name for a message. */
export function readBaseline(file: string, shown: string): BaselineEntry[] | undefined {
  let text: string;
  try {
    text = decode(fs.readFileSync(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new UsageError(`${shown} cannot be read: ${reasonOf(error)}`);
  }
  const refuse = (why: string, fix = "restore it, or delete it and run with --update-baseline"): never => {
    throw new UsageError(`${shown} is not a baseline of graphc audit: ${why}; ${fix}`);
  };
  if (text.trim() === "") return undefined;
  const conflict = text.split("\n").findIndex((line) => line.startsWith("<<<<<<<"));
  if (conflict >= 0) refuse(`line ${conflict + 1} has a merge conflict`, "resolve it");
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    refuse(`it is not JSON (${(error as Error).message.replace(/\s+/g, " ")})`, "mend it, or name another file");
  }
  const { graphcBaseline: version, findings } = Object(parsed) as Record<string, unknown>;
  if (typeof version !== "number") refuse('it has no "graphcBaseline" number', "name another file");
  if (version !== VERSION)
    refuse(`it has version ${String(version)}, and this graphc reads ${VERSION}`, "update graphc");
  if (!Array.isArray(findings)) return refuse('"findings" is not a list');
  return findings.map((one: unknown, at) => {
    const given = Object(one) as Record<string, unknown>;
    const lacking = KEYS.find((key) => typeof given[key] !== "string");
    if (lacking) refuse(`finding ${at + 1} has no text for "${lacking}"`);
    const entry = given as unknown as BaselineEntry;
    return { ...entry, file: realPath(path.resolve(folderOf(file), entry.file.replaceAll("\\", "/"))) };
  });
}

/** One entry for each finding, in an order of their own, so that a change shows as just the entries that came and went. */
export function writeBaseline(file: string, shown: string, entries: readonly BaselineEntry[]): void {
  const folder = folderOf(file);
  const order = (entry: BaselineEntry): string => KEYS.map((key) => entry[key]).join("\0");
  const findings = entries
    .map((entry) => ({ ...entry, file: shownPath(entry.file, folder) }))
    .sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
  const target = realPath(file);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(draft, `${JSON.stringify({ graphcBaseline: VERSION, findings }, undefined, 2)}\n`);
    fs.renameSync(draft, target);
  } catch (error) {
    attempt(() => fs.rmSync(draft));
    throw new UsageError(`${shown} cannot be written: ${reasonOf(error)}`);
  }
}

function folderOf(file: string): string {
  return realPath(path.dirname(file));
}
