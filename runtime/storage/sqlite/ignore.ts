import fs from "node:fs";
import path from "node:path";

/** Keeps one of graphc's own folders out of git. State holds personal data, and must not be committed by accident. */
export function ignoreFolder(folder: string): void {
  const ignore = path.join(folder, ".gitignore");
  if (!fs.existsSync(ignore)) fs.writeFileSync(ignore, "*\n");
}
