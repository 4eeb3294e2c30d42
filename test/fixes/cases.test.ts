// Every fix of every faulty case takes its diagnostic away, and brings no error.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject, ROOT } from "../support/project.js";
import { tryFixes } from "./try-fixes.js";

// A fault in a fix is then thrown, where it would only leave the fix out.
process.env.GRAPHC_DEBUG = "1";

/** How many diagnostics of the cases have a fix, at least. */
const FLOORS = {
  "data-bound": 13,
  "dead-end": 4,
  "no-exit": 4,
  "no-op-write": 12,
  "read-before-write": 6,
  "route-mismatch": 4,
  "runs-twice": 5,
  "state-echo": 12,
  "state-mutation": 3,
  "type-error": 8,
  "unbounded-fanout": 2,
  "unbounded-loop": 149,
  "unknown-field": 11,
  "unknown-node": 8,
  "unmetered-model": 5,
  "unreachable-node": 3,
  "unstable-question": 7,
  "unused-route": 1,
  "update-type": 3,
};
const MAY_BE_SAFE = ["route-mismatch", "type-error", "unknown-field", "unknown-node", "unmetered-model"];

const cwd = makeProject();
fs.cpSync(path.join(ROOT, "test/cases"), path.join(cwd, "specs"), { recursive: true });
const faulty = fs
  .readdirSync(path.join(cwd, "specs"), { recursive: true, encoding: "utf8" })
  .map((name) => `specs/${name}`)
  .filter(
    (file) => file.endsWith(".ts") && /^\/\/ expect: (?!ok$)/m.test(fs.readFileSync(path.join(cwd, file), "utf8")),
  );
const { diagnostics, tried } = await tryFixes(cwd, faulty);

test.each(tried)("$diagnostic.file: $fix.title", ({ faults }) => {
  expect(faults).toEqual([]);
});

test.each(Object.entries(FLOORS))("%s has a fix in at least %i cases", (code, floor) => {
  expect(diagnostics.filter((one) => one.code === code && one.fixes).length).toBeGreaterThanOrEqual(floor);
});

test("only a name, an import or inRun is fixed without asking, and in one way", () => {
  const safe = tried.filter(({ fix }) => fix.safe).map(({ diagnostic }) => diagnostic);
  expect([...new Set(safe.map(({ code }) => code))].sort()).toEqual(MAY_BE_SAFE);
  expect(new Set(safe).size).toBe(safe.length);
});
