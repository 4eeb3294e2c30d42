// What the page does when a person slips, or their code does.
import fs from "node:fs";
import path from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { tsconfig } from "../cli/support.js";
import { findBrowser } from "../support/programs.js";
import { makeProject, specFiles, writeFiles } from "../support/project.js";
import { linesOf, partsOf, soon, startDev, type Dev } from "./support.js";

const launch = findBrowser("the tests of mistakes on the page of graphc dev");
describe.skipIf(!launch)("the page", () => {
  const cwd = makeProject({
    "tsconfig.json": tsconfig({ types: ["node"] }),
    "key.ts": "export const key = 1;",
    ...specFiles({
      slow: `import fs from "node:fs";
        import { setTimeout } from "node:timers/promises";
        async function work(name: string, signal: AbortSignal) {
          fs.appendFileSync("begun", name + "\\n");
          while (!fs.existsSync(name + ".go")) await setTimeout(20, undefined, { signal });
        }
        export default state({ ok: value(false) }).graph({
          input: [],
          start: "plan",
          nodes: {
            plan: (_s, run) => work("plan", run.signal),
            ask: (_s, run) => ({ ok: run.interrupt<boolean>("Do it?") }),
            act: (_s, run) => work("act", run.signal),
          },
          edges: { plan: "ask", ask: "act", act: END },
        });`,
      asks: `export default state({ said: value(""), count: value(5), either: value<string | number>("five") }).graph({
          input: [],
          start: "ask",
          nodes: {
            ask(_s, run) {
              const name = run.interrupt<string>("Who?");
              return { said: name + (run.interrupt<boolean>("Delete all?") ? " agrees" : " declines") };
            },
            add: (s) => ({ said: "sum " + (s.count + 1) }),
          },
          edges: { ask: "add", add: END },
        });`,
      fails: `import { key } from "../key.js";
        export default state({ n: sum(), sizes: value<number[]>([]) }).graph({
          input: ["sizes"],
          start: "good",
          nodes: { good: () => ({ n: 1 }), bad: () => { if (key < 2) throw new Error("the key is too small"); } },
          edges: { good: "bad", bad: END },
        });`,
    }),
  });
  let browser: Browser;
  let dev: Dev;
  let page: Page;
  const complaints: string[] = [];
  async function newPage() {
    const made = await browser.newPage();
    made.setDefaultTimeout(90_000);
    return made.on("pageerror", (error) => complaints.push(error.message));
  }
  beforeAll(async () => {
    [browser, dev] = await Promise.all([launch!(), startDev(cwd)]);
    page = await newPage();
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser.close(), dev.stop()]));

  const { button, field, panel, lit, status, history, open, thread } = partsOf(() => page);
  const begun = () => linesOf(path.join(cwd, "begun"));
  const alerts = () => page.getByRole("alert").allTextContents();

  /** The second click comes once the page has changed, as a person's does. Gives the button that is under it. */
  async function doubleClick(name: string, changed: () => Promise<unknown>) {
    await button(name).click();
    await changed();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    return page.locator("button:hover").allTextContents();
  }

  test("a double click on Run, Answer or Continue does not stop the run", async () => {
    await open(dev, "slow");
    expect(await doubleClick("Run", () => soon(begun).toEqual(["plan"]))).toEqual([]);
    await button("Stop").click();
    await status("stopped");
    // Nothing has been approved yet, so there is no warning.
    expect(await alerts()).toEqual([]);
    expect(await doubleClick("Continue", () => soon(begun).toEqual(["plan", "plan"]))).toEqual([]);
    writeFiles(cwd, { "plan.go": "" });
    await field("answer").selectOption("true");
    expect(await doubleClick("Answer", () => soon(begun).toContain("act"))).toEqual([]);
    await status("running");
  });

  test("the list gives each thread's time and status, and a run goes on while another thread is open", async () => {
    const listed = page.getByRole("button", { name: new RegExp(thread()) });
    await listed.getByText("running").waitFor();
    expect(await listed.locator("time").innerText()).toMatch(/\d:\d\d/);
    await button("+ New thread").click();
    await button("Run").click();
    await page.getByRole("alert").getByText("is already running on the thread").waitFor();
    await listed.click();
    await button("Stop").click();
    await listed.getByText("stopped").waitFor();
  });

  test("a stop is no failure, and Continue asks before it repeats what was approved", async () => {
    await page.reload();
    await page.getByRole("alert").getByText("act had begun after an answer of yours").waitFor();
    expect(await history()).toEqual(["ask act stopped", "ask paused", "plan", "input plan stopped"]);
    expect(await lit("failed")).toEqual([]);
    await button("Continue").click();
    await page.getByRole("dialog", { name: "Start act again?" }).waitFor();
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await panel().getByRole("button").first().click();
    await page.getByRole("dialog").getByText("A branch starts it again").waitFor();
    await button("Cancel").click();
    expect(begun()).toEqual(["plan", "plan", "act"]);

    writeFiles(cwd, { "act.go": "" });
    await button("Continue").click();
    await button("Start it again").click();
    await status("done");
    expect(begun()).toEqual(["plan", "plan", "act", "act"]);
    expect(await alerts()).toEqual([]);
  });

  test("the second click of a double click presses no button that has come in its place", async () => {
    await button("+ New thread").click();
    expect(await doubleClick("Run", () => field("answer").selectOption("true"))).toEqual(["Answer"]);
    await field("answer").selectOption("false");
    await button("Answer").click();
    await status("done");
    await page.getByRole("tab", { name: "State" }).click();
    expect(await panel().innerText()).toMatch(/ok\s+false/);
  });

  test("each of a node's questions has its own control, and takes only its own type", async () => {
    await open(dev, "asks");
    await button("Run").click();
    await field("answer").fill("true");
    await button("Answer").click();
    await page.getByText("Delete all?").waitFor();
    expect(await field("answer").locator("option").allTextContents()).toEqual(["", "true", "false"]);
    const given = { file: "specs/asks.ts", thread: thread() };
    const [{ id }] = (await dev.ask("standing", given))[0].result.questions;
    const [refused] = await dev.ask("run", { ...given, start: { kind: "answers", values: [[id, '"no"']] } });
    expect(refused.error).toContain("true or false");
  });

  test("an answer from a tab that is out of date is not used, and the tab says so", async () => {
    const other = await newPage();
    const stale = partsOf(() => other);
    await stale.open(dev, "asks", thread());
    await stale.field("answer").selectOption("true");
    await field("answer").selectOption("false");
    await button("Answer").click();
    await status("done");

    await stale.button("Answer").click();
    await stale.status("done");
    await stale.panel().getByText("true declines").first().waitFor();
    expect(await other.getByRole("alert").innerText()).toContain("so your answer was not used");

    // Its input would drop a question that it has not shown.
    await button("Run").click();
    await status("paused");
    await stale.button("Run").click();
    await stale.status("paused");
    expect(await other.getByRole("alert").innerText()).toContain("so your input was not used");
    await other.close();
  });

  test("an edit keeps its field's type", async () => {
    const at = (await history()).indexOf("ask");
    await panel().getByRole("button").nth(at).click();
    const box = (name: string) => page.getByRole("dialog").locator(`[name=${name}]`);
    expect(await box("count").getAttribute("type")).toBe("number");
    expect(await box("either").inputValue()).toBe('"five"');
    await box("either").fill("true");
    await button("Branch and run").click();
    await page.getByRole("dialog").getByRole("alert").getByText("either").waitFor();
    await box("either").fill('"7"');
    await box("count").fill("7");
    await button("Branch and run").click();
    await panel().getByText("sum 8").waitFor();
    await panel().getByText("'7'", { exact: true }).waitFor();

    const start = { kind: "branch", checkpoint: "1", values: [["count", '"7"']] };
    const [refused] = await dev.ask("run", { file: "specs/asks.ts", thread: thread(), start });
    expect(refused.error).toMatch(/count.* a number/);
  });

  test("history marks the node that failed, and a reload keeps the thread and its error", async () => {
    await open(dev, "fails");
    await button("Run").click();
    await status("failed");
    await page.reload();
    await status("failed");
    expect(await alerts()).toEqual([expect.stringMatching(/"bad" failed: the key is too small.*fails\.ts:\d+/s)]);
    expect(await lit("failed")).toEqual(["bad"]);
    expect(await history()).toEqual(["good bad failed", "input"]);
    await panel().getByText("the key is too small").waitFor();
  });

  test("an error goes once it is mended: in a form, in loading, and in a node", async () => {
    await page.getByRole("tab", { name: "Steps" }).click();
    const dock = () => page.locator(".dock").getByRole("alert").allTextContents();
    for (const [typed, error] of [
      ["[", /not valid JSON/],
      ['["1"]', /sizes\[0\].* a number/],
    ] as const) {
      await field("sizes").fill(typed);
      await button("Run").click();
      await soon(dock).toEqual([expect.stringMatching(error)]);
      await field("sizes").fill("[1]");
      expect(await dock()).toEqual([]);
    }

    const failed = thread();
    writeFiles(cwd, { "key.ts": 'export const key = 1; if (key) throw new Error("no key");' });
    await soon(dock).toEqual([expect.stringContaining("cannot be loaded: no key")]);
    await button("+ New thread").click();
    await button("Run").click();
    await soon(dock).toEqual([expect.stringContaining("cannot be loaded: no key")]);
    fs.writeFileSync(path.join(cwd, "key.ts"), "export const key = 2;");
    await soon(dock).toEqual([]);

    await page.getByRole("button", { name: new RegExp(failed) }).click();
    await button("Continue").click();
    await status("done");
    expect([await alerts(), await lit("failed")]).toEqual([[], []]);
  });
});
