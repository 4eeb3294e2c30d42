import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { runProgram, type Ended, type Limits } from "./commands.js";

/** Runs `tests` against `code` in a temporary folder. Both run with all the rights of this process. */
export async function pytest(
  code: string,
  tests: string,
  flags: string[],
  limits: Omit<Limits, "characters">,
): Promise<Ended> {
  const cwd = await fs.mkdtemp(path.join(os.tmpdir(), "team-"));
  try {
    await fs.writeFile(path.join(cwd, "product.py"), code);
    await fs.writeFile(path.join(cwd, "test_product.py"), tests);
    const args = ["-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", ...flags, "test_product.py"];
    const ended = await runProgram(process.env.PYTHON ?? "python3", args, { ...limits, characters: 4000, cwd });
    if (/^\S+: No module named pytest\n/.test(ended.report)) throw new Error("pytest is not installed for this Python");
    return ended;
  } finally {
    await fs.rm(cwd, { recursive: true, force: true });
  }
}
