import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { build } from "graphc/compiler";
import { expect, test } from "vitest";
import { importFrom, makeProject, ROOT, writeFiles } from "../support/project.js";

const MOST_BYTES = 5540;

test("a small graph with its runtime stays small, and needs nothing of Node", async () => {
  const cwd = makeProject({
    "specs/loop.ts": fs.readFileSync(path.join(ROOT, "bench/specs/loop.ts"), "utf8"),
    "main.ts": 'import loop from "./generated/loop.js"; export default await loop.invoke({ count: 997 });',
  });
  await build("specs", { cwd });
  const options = { bundle: true, minify: true, write: false, format: "esm", platform: "neutral" } as const;
  const { text } = buildSync({ entryPoints: [path.join(cwd, "main.ts")], ...options }).outputFiles[0]!;
  writeFiles(cwd, { "bundle.js": text });
  expect((await importFrom(cwd, "bundle.js")).default).toEqual({ count: 1000 });
  expect(gzipSync(text, { level: 9 }).length).toBeLessThanOrEqual(MOST_BYTES);
});
