// Real installs are in test/install/.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/project.js";

test("TypeScript's program is pinned, on every platform, to the release whose client is built in", () => {
  const read = (file: string) => JSON.parse(fs.readFileSync(path.join(ROOT, file), "utf8"));
  const [own, typescript] = [read("package.json"), read("node_modules/typescript/package.json")];
  expect(own.devDependencies.typescript).toBe(typescript.version);
  expect(own.optionalDependencies).toMatchObject(typescript.optionalDependencies);
});
