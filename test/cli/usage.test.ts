// What `graphc run` says that a run has used.
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { cli, SPENDING, tsconfig } from "./support.js";

const cwd = makeProject({ "tsconfig.json": tsconfig(), "specs/a.ts": SPENDING });
const run = (...args: string[]) => cli(cwd, "run", "specs/a.ts", ...args);

test("usage is shown at a pause, at a spent budget and at the end, and the budget is carried along", async () => {
  const paused = await run("--thread", "t", "--budget", '{"calls":2}');
  expect(paused.stdout).toMatch(/Node +Model calls +Tokens in +Tokens out +Cost\ndraft +1 +1,000 +100 +\$0\.00\d\d\n$/);
  expect(paused.stderr).toContain(`--thread t --budget '{"calls":2}' --resume JSON`);

  const stopped = await run("--thread", "t", "--budget", '{"calls":2}', "--resume", "true");
  expect(stopped).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error\[budget\].*steps are kept/s) });
  expect(stopped.stdout).toMatch(/Tokens out\npolish +1 +1,000 +100\n\(whole run\) +2 +2,000 +200\n$/);

  const done = await run("--thread", "t", "--json", "--prices", '{"mine":{"input":1000,"output":0}}');
  expect([done.status, JSON.parse(done.stdout)]).toEqual([0, { ok: true }]);
  expect(done.stderr).toMatch(/polish +2 +2,000 +200 +\$2\.0000\n\(whole run\) +4 /);
});

test("usage is shown after a failure, and a budget that is misspelt is refused", async () => {
  await run("--thread", "u");
  const failed = await run("--thread", "u", "--resume", "false");
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringMatching(/polish +2 /) });
  expect(await run("--budget", '{"call":2}')).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining('"call"'),
  });
  expect(await run("--budget", "2")).toMatchObject({ status: 2, stderr: expect.stringContaining("JSON object") });
});
