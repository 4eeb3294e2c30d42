// One line on a terminal that says how far a build is. A log gets nothing.
import { plural } from "../../diagnostics/words.js";
import type { Progress } from "../../project/verdicts.js";

const CLEAR = "\r\u001b[K";

let isShown = false;

export function showProgress({ doing, done, total }: Progress): void {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return;
  isShown = true;
  process.stderr.write(`${CLEAR}${doing} ${doing === "reading" ? plural(total, "file") : `${done + 1} of ${total}`}`);
}

export function clearProgress(): void {
  if (isShown) process.stderr.write(CLEAR);
  isShown = false;
}
