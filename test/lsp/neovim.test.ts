import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { findProgram } from "../support/programs.js";
import { CLI, makeProject, ROOT, temporaryFolder } from "../support/project.js";
import { LOOP, TSCONFIG } from "./samples.js";

const nvim = findProgram("the language server in Neovim", "nvim");

test.skipIf(!nvim)(
  "with the manual's lines, Neovim shows lenses and diagnostics, fixes, hovers and renames",
  async () => {
    const spec = LOOP.replace('write: "review"', '/* 😀 é */ write: "review"');
    const project = makeProject({
      "tsconfig.json": TSCONFIG,
      "specs/loop.ts": spec,
      "init.lua": /```lua\n(.*?)```/s.exec(fs.readFileSync(path.join(ROOT, "docs/guides/editors.md"), "utf8"))![1]!,
      "node_modules/.bin/graphc": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    });
    fs.chmodSync(path.join(project, "node_modules/.bin/graphc"), 0o755);
    const home = temporaryFolder();
    const cwd = path.join(home, "my project");
    fs.cpSync(project, cwd, { recursive: true });
    const homes = ["CONFIG", "DATA", "CACHE", "STATE"].map((kind) => [`XDG_${kind}_HOME`, home]);
    const env = { ...process.env, ...Object.fromEntries(homes), SCRIPT: path.join(import.meta.dirname, "neovim.lua") };
    const args = ["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c", "lua dofile(vim.env.SCRIPT)"];
    await promisify(execFile)(nvim!, args, { cwd, env, timeout: 115_000 });

    expect(JSON.parse(fs.readFileSync(path.join(cwd, "seen.json"), "utf8"))).toEqual({
      lens: expect.stringContaining("at most 3 visits"),
      diagnostic: ["unknown-node", '"reviw"'],
      fixed: spec,
      hover: expect.arrayContaining([expect.stringContaining('"review", in one call: at most 3 visits')]),
      definition: "    review: () => {},",
      renamed: spec.replaceAll("review", "judge"),
    });
  },
);
