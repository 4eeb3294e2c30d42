// The tutorial, with this copy of graphc linked. `npm run test:install` follows it after real installs.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { needs, tsconfig } from "./cli/support.js";
import { CLI, makeProject, writeFiles } from "./support/project.js";
import { tsc } from "./support/tsc.js";
import { CHAT, Terminal, TUTORIAL } from "./support/tutorial.js";

test(
  "the tutorial's commands print what it shows, and its files type-check",
  { timeout: 400_000 },
  async ({ skip }) => {
    for (const program of ["git", "curl"]) needs(program, skip);
    const modules = path.join(makeProject(), "node_modules");
    fs.mkdirSync(path.join(modules, ".bin"));
    fs.writeFileSync(path.join(modules, ".bin/graphc"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
      mode: 0o755,
    });
    const terminal = new Terminal({
      adapt: (command) =>
        command
          .replace(/^npm install .*/, `test -d node_modules || cp -RP "${modules}" .`)
          .replace(/^npx /, "node_modules/.bin/"),
    });
    await terminal.follow(TUTORIAL);
    expect(CHAT.at(-1)!.text).toContain("We have refunded $400.");

    writeFiles(terminal.cwd, { "tsconfig.json": tsconfig({ types: ["node"], skipLibCheck: true, noEmit: true }) });
    expect(await tsc(terminal.cwd, "7")).toEqual([]);
  },
);
