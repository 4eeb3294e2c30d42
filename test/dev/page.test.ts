import fs from "node:fs";
import path from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { adding, ENDLESS, SPENDING, tsconfig } from "../cli/support.js";
import { findBrowser } from "../support/programs.js";
import { makeProject, ROOT, specFiles, writeFiles } from "../support/project.js";
import { partsOf, soon, startDev, type Dev } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

const launch = findBrowser("the tests of the page of graphc dev");
describe.skipIf(!launch)("the page", () => {
  const cwd = makeProject({
    "tsconfig.json": tsconfig(),
    "specs/piggy-bank.ts": fs.readFileSync(path.join(ROOT, "specs/piggy-bank.ts"), "utf8"),
    "specs/spending.ts": SPENDING,
    "specs/saved.ts": adding(),
    "model.ts": fs.readFileSync(path.join(ROOT, "specs/support/scripted-model.ts"), "utf8"),
    // It repeats what it hears, and waits after its first word until there is a file named "go".
    "context.ts": `import fs from "node:fs";
      import { setTimeout } from "node:timers/promises";
      import { ScriptedModel } from "./model.js";
      export { AIMessage } from "@langchain/core/messages";
      class Slow extends ScriptedModel {
        async *_streamResponseChunks(...args) {
          for await (const chunk of super._streamResponseChunks(...args)) {
            if (!chunk.text.startsWith("Heard") ) while (!fs.existsSync("go")) await setTimeout(20);
            yield chunk;
          }
        }
      }
      export default { model: new Slow((messages) => "Heard: " + messages.map(({ type, text }) => type + " " + text).join()) };`,
    ...specFiles({
      form: `export interface Order { item: string; due: Date; sizes: number[]; note?: string }
        export default state({ order: value<Order>(), speed: value<"slow" | "fast">(), count: value(2), said: value("") }).graph({
          input: ["order", "speed", "count"],
          start: ${JSON.stringify(MARKUP)},
          nodes: { ${JSON.stringify(MARKUP)}: (s, run) => {
            run.emit(s.order.item);
            return { said: [s.order.item, s.order.due.getUTCFullYear(), s.speed, s.count].join(" ") };
          } },
          edges: { ${JSON.stringify(MARKUP)}: END },
        });`,
      chat: `import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
        import { messages } from "graphc/langchain";
        export default state({ messages: messages() }).context<{ model: BaseChatModel }>().graph({
          start: "reply",
          nodes: { reply: async (s, { context }) => ({ messages: await context.model.invoke(s.messages) }) },
          edges: { reply: END },
        });`,
      inner: `export default state({ n: sum() }).graph({
          start: "quick",
          nodes: { quick: () => ({ n: 1 }), slow: async () => { await new Promise(() => {}); } },
          edges: { quick: "slow", slow: END },
        });`,
      outer: `import inner from "./inner.js";
        export default state({ n: sum() }).graph({ input: [], start: "sub", nodes: { sub: { graph: inner } }, edges: { sub: END } });`,
    }),
  });
  let browser: Browser;
  let dev: Dev;
  let page: Page;
  const complaints: string[] = [];
  beforeAll(async () => {
    [browser, dev] = await Promise.all([launch!(), startDev(cwd, "--context", "context.ts")]);
    page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => request.url().startsWith(dev.url.origin) || complaints.push(request.url()));
    await page.goto(dev.url.href);
    await button("form").waitFor({ timeout: 200_000 });
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser.close(), dev.stop()]));

  const { button, field, panel, lit, status, history } = partsOf(() => page);

  test("the form starts from the input's type, and all that a run gives is shown as text", async () => {
    await button("form").click();
    const sample = await field("order").inputValue();
    expect(JSON.parse(sample)).toEqual({ item: "", due: { $: "Date", v: "1970-01-01T00:00:00.000Z" }, sizes: [0] });
    await field("speed").selectOption('"fast"');
    await field("order").fill("{");
    await button("Run").click();
    await page.getByRole("alert").getByText("order is not valid JSON").waitFor();

    await field("order").fill(sample.replace('""', JSON.stringify(MARKUP)).replace("1970", "2031"));
    await button("Run").click();
    await panel().getByText(`${MARKUP} 2031 fast 2`).waitFor();
    await panel().getByText(`${MARKUP} emits`).waitFor();
    await status("done");
    expect(await lit("visited")).toEqual([MARKUP]);
    expect(await page.locator("b, img[onerror]").count()).toBe(0);
  });

  test("pauses are answered by keyboard alone, and a refused answer is asked for again", async () => {
    await button("piggy-bank").press("Enter");
    await page.getByText("2 nodes · at most 2 steps").waitFor();
    await field("goal").focus();
    const answer = async (question: string | RegExp, text: string) => {
      await page.getByText(question).waitFor();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.type(`${text}\n`);
    };
    await page.keyboard.type("500\n");
    await answer("0 of 500 is saved", "-1");
    await answer(/to be >0/, "300");
    await page.getByText("300 of 500 is saved").waitFor();
    expect(await lit("waiting")).toEqual(["Deposit"]);
    await answer("300 of 500 is saved", "200");
    await panel().getByText("Saved 500 in 2 deposits").waitFor();
  });

  test("after a reload the thread is still open, and can be branched from an earlier step", async () => {
    await page.reload();
    expect(page.url()).not.toContain("#");
    await panel().getByText("Saved 500 in 2 deposits").waitFor();
    expect(await history()).toEqual([
      "Full done",
      "Deposit",
      "Deposit paused",
      "Deposit",
      "Deposit paused",
      "Deposit paused",
      "input",
    ]);
    await panel().getByRole("button").nth(1).press("Enter");
    await page.getByRole("dialog").locator("[name=count]").fill("9");
    await page.keyboard.press("Control+Enter");
    await panel().getByText("Saved 500 in 9 deposits").waitFor();
    await page.getByRole("tab", { name: "Steps" }).press("ArrowLeft");
    await panel().getByText("branch from #").waitFor();
    await panel().getByText("Saved 500 in 2 deposits").waitFor();
  });

  test("what a run has used is shown by node, across a pause, a reload and a failure", async () => {
    const rows = () => page.getByRole("region", { name: "Usage" }).locator("tr").allInnerTexts();
    await button("spending").click();
    await page.getByText(/3 nodes · at most \d steps and 2 model calls/).waitFor();
    await button("Run").click();
    await status("paused");
    expect((await rows()).slice(1)).toEqual([expect.stringMatching(/^draft\t1\t1,000\t100\t\$0\.00/)]);
    await page.reload();
    await field("answer").selectOption("false");
    await button("Answer").click();
    await status("failed");
    expect((await rows()).slice(2)).toEqual(["polish\t2\t2,000\t200\tunknown", "(total)\t3\t3,000\t300\tunknown"]);
    await button("+ New thread").click();
    await soon(rows).toEqual([]);
  });

  test("tokens show before the node has ended, a reload loses none, and an edited history is still messages", async () => {
    await button("chat").click();
    await field("messages").fill(MARKUP);
    await button("Run").click();
    await soon(() => page.locator(".message.live pre").allTextContents()).toEqual(["Heard: "]);
    expect(await lit("active")).toEqual(["reply"]);
    await page.reload();
    await soon(() => page.locator(".message.live pre").allTextContents()).toEqual(["Heard: "]);
    expect(await lit("active")).toEqual(["reply"]);
    await button("Stop").waitFor();
    writeFiles(cwd, { go: "" });
    await status("done");
    expect(await panel().locator(".message pre").allTextContents()).toEqual([MARKUP, `Heard: human ${MARKUP}`]);
    expect(await page.locator("b, img[onerror]").count()).toBe(0);

    await page.getByRole("tab", { name: "History" }).click();
    await button("Branch from #1").click();
    const box = page.getByRole("dialog").locator("textarea");
    const saved = JSON.parse((await box.inputValue()).replace(MARKUP, "edited"));
    await box.fill(JSON.stringify([...saved, 5]));
    await button("Branch and run").click();
    await page.getByRole("dialog").getByText("5 is no message").waitFor();
    await box.fill(JSON.stringify([...saved, "added"]));
    await button("Branch and run").click();
    await panel().getByText("Heard: human edited,human added").waitFor();
  });

  test("the active nodes are lit, within subgraphs too, until the run is stopped", async () => {
    await button("outer").click();
    await button("Run").click();
    await soon(() => lit("active")).toEqual(["sub", "slow"]);
    await button("Stop").click();
    await button("Continue").waitFor();
    await panel().getByText("The run was stopped.").waitFor();
    expect(await lit("active")).toEqual([]);
  });

  test("it follows a spec that is broken, mended and renamed", async () => {
    await button("saved").click();
    await button("Run").waitFor();
    writeFiles(cwd, { "specs/saved.ts": ENDLESS });
    await page.getByText("error[unbounded-loop]").waitFor();
    await page.getByText("so it does not run").waitFor();
    expect(await button("Run").count()).toBe(0);

    writeFiles(cwd, { "specs/saved.ts": adding(41, "mended") });
    await button("Run").click();
    await panel().getByText("41", { exact: true }).waitFor();
    fs.renameSync(path.join(cwd, "specs/saved.ts"), path.join(cwd, "specs/renamed.ts"));
    await button("renamed").waitFor();
    expect(await button("saved").count()).toBe(0);
  });

  test("without the secret it shows nothing", async () => {
    const stranger = await browser.newPage();
    await stranger.goto(dev.url.origin);
    await stranger.getByRole("alert").getByText("Open the address that graphc dev has printed").waitFor();
    expect(await stranger.getByRole("button").count()).toBe(0);
  });
});
