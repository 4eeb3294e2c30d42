// Programs that some tests need, and that a machine with only Node lacks.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

/** The first of some programs that is installed. With none, it says that `tests` are skipped. */
export function findProgram(tests: string, ...names: string[]) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(fs.existsSync);
  if (!found && process.env.GRAPHC_NO_SKIP) throw new Error(`${names[0]} was not found, and GRAPHC_NO_SKIP is set`);
  if (!found) console.warn(`Skipping ${tests}: ${names[0]} was not found.`);
  return found;
}

/** A way to start a browser, or nothing. */
export function findBrowser(tests: string) {
  const mac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  const executablePath = findProgram(tests, "chromium", "chromium-browser", "google-chrome", mac);
  return executablePath === undefined ? undefined : () => chromium.launch({ executablePath, args: ["--disable-quic"] });
}
