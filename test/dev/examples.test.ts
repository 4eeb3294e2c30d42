// The examples on the page: offline as the manual starts them, and on a provider's real client.
import fs from "node:fs";
import path from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { tsconfig } from "../cli/support.js";
import { findBrowser } from "../support/programs.js";
import { makeProject, ROOT } from "../support/project.js";
import { providerServer } from "../support/provider-server.js";
import { isAlive, linesOf, partsOf, soon, startDev, type Dev } from "./support.js";

const launch = findBrowser("the tests of the examples on the page of graphc dev");
describe.skipIf(!launch)("the examples", () => {
  const cwd = makeProject({
    "tsconfig.json": tsconfig({ types: ["node"], skipLibCheck: true }),
    // Each test has a server of its own, whose address is read as a request is made.
    "mock.ts": `import fs from "node:fs";
      const send: typeof fetch = (url, init) => fetch(fs.readFileSync("provider", "utf8") + new URL(String(url)).pathname, init);
      export const mock = { baseURL: "http://127.0.0.1/v1", fetch: send };`,
    "openai.ts": `import { ChatOpenAI } from "@langchain/openai";
      import { mock } from "./mock.js";
      export default { seconds: 600, model: new ChatOpenAI({ model: "gpt-4o", apiKey: "none", maxRetries: 0, configuration: mock }) };`,
    "specs/payer.ts": `import { createOpenAI } from "@ai-sdk/openai";
      import { tool } from "ai";
      import { toolAgent } from "graphc/ai";
      import { z } from "zod";
      import { mock } from "../mock.js";
      const pay = tool({ inputSchema: z.object({ cents: z.number() }), execute: ({ cents }) => "paid " + cents });
      const model = createOpenAI({ ...mock, apiKey: "none" }).chat("gpt-4o");
      export default toolAgent({ model, tools: { pay }, approve: { pay: true }, limit: 5 });`,
  });
  fs.cpSync(path.join(ROOT, "specs"), path.join(cwd, "specs"), { recursive: true });

  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    browser = await launch!();
    page = await browser.newPage();
    page.setDefaultTimeout(110_000);
  });
  afterAll(() => browser.close());
  const { button, field, panel, status, history, open, thread } = partsOf(() => page);
  const messages = () => panel().locator(".message pre:not(.call)").allTextContents();

  async function say(text: string, name = "messages") {
    await field(name).fill(text);
    await button("Run").click();
  }
  async function provider(...script: Parameters<typeof providerServer>) {
    const { url, requests } = await providerServer(...script);
    fs.writeFileSync(path.join(cwd, "provider"), url);
    return requests;
  }
  async function approve() {
    await field("answer").selectOption("true");
    await button("Answer").click();
  }

  test("retrieval and the support desk run under the command in the manual", { timeout: 300_000 }, async () => {
    const [, args] = /^graphc dev (.*)$/m.exec(fs.readFileSync(path.join(ROOT, "docs/guides/pictures.md"), "utf8"))!;
    const dev = await startDev(cwd, "specs/retrieval.ts", "specs/support-desk.ts", ...args!.split(" "));
    onTestFinished(() => dev.stop().then(() => {}));
    await open(dev, "retrieval");
    await say("What does a joim wait for?", "question");
    await approve();
    await status("done");
    expect(await panel().locator(".entry").last().innerText()).toContain("A join waits for every branch");

    await button("support-desk").click();
    await page.getByText("Rules", { exact: true }).click();
    await page.getByRole("cell", { name: /only after a fresh "Approve"/ }).waitFor();
    const said = 'Please refund "B200".\nIt broke \\ twice.';
    await say(said);
    await approve();
    await status("done");
    expect(await messages()).toEqual(expect.arrayContaining([said, expect.stringContaining("has been refunded")]));
    await page.getByRole("button", { name: 'Please refund "B200". It broke \\ twice.' }).waitFor();
  });

  test("a tool of the AI SDK is approved with other arguments, which must fit it", async () => {
    await provider({ calls: [["pay", '{"cents":900}']] }, { text: "It is paid." });
    const dev = await startDev(cwd, "specs/payer.ts");
    onTestFinished(() => dev.stop().then(() => {}));
    await open(dev, "payer");
    await say("Pay me");
    await field("answer").selectOption({ label: "true, with other arguments" });
    const box = page.getByLabel("answer as JSON");
    expect(JSON.parse(await box.inputValue())).toEqual({ args: { cents: 900 } });
    await box.fill('{ "args": { "cents": "5" } }');
    await button("Answer").click();
    await page.getByRole("alert").getByText("cents").waitFor();
    await box.fill('{ "args": { "cents": 5 } }');
    await button("Answer").click();
    await status("done");
    expect(await messages()).toEqual(
      expect.arrayContaining(["Pay me", expect.stringContaining("paid 5"), "It is paid."]),
    );
  });

  describe("the shell, on OpenAI's client", () => {
    let dev: Dev;
    const start = async () => void (dev = await startDev(cwd, "specs/shell.ts", "--context", "openai.ts"));
    beforeAll(start);
    beforeEach(() => open(dev, "shell"));
    afterAll(() => dev.stop());

    test("Stop in mid-stream aborts the provider's request, where a reload does not", async () => {
      const requests = await provider({ text: "One two three four", trouble: "hang" }, { text: "All well." });
      await say("hello");
      await soon(messages).toEqual(["hello", expect.stringMatching(/^One/)]);
      let isClosed = false;
      void requests[0]!.closed.then(() => (isClosed = true));
      const before = await messages();
      await page.reload();
      await soon(messages).toEqual(before);
      expect([isClosed, requests.length]).toEqual([false, 1]);

      await button("Stop").click();
      await requests[0]!.closed;
      await status("stopped");
      await button("Continue").click();
      await status("done");
      expect((await messages()).at(-1)).toBe("All well.");
      expect(await page.getByRole("region", { name: "Usage" }).innerText()).toMatch(/Agent\t1\t.*\n\(whole run\)\t2\t/);
    });

    test("a provider's errors are shown, and Continue tries again", async () => {
      await provider({ status: 429 }, { text: "One two three", trouble: "cut" }, { text: "All well." });
      await say("hello");
      await page
        .getByRole("alert")
        .getByText(/"Agent" failed: 429 slow down/)
        .waitFor();
      await button("Continue").click();
      await page
        .getByRole("alert")
        .getByText(/"Agent" failed: (?!429)/)
        .waitFor();
      await button("Continue").click();
      await status("done");
      expect(await page.getByRole("alert").count()).toBe(0);
      expect(await history()).toEqual(["Agent done", "Agent failed", "input Agent failed"]);
    });

    test.each(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"] as const)(
      "%s ends an approved command, which the next start does not repeat",
      { timeout: 300_000 },
      async (signal) => {
        const command = `echo $$ >> ${signal}; exec sleep 600`;
        const requests = await provider({ calls: [["shell", JSON.stringify({ command })]] });
        const pids = () => linesOf(path.join(cwd, signal));
        await say("wait");
        await approve();
        await soon(pids).toEqual([expect.stringMatching(/\d/)]);
        expect(isAlive(pids()[0]!)).toBe(true);
        const id = thread();
        await dev.stop(signal);
        await soon(() => isAlive(pids()[0]!)).toBe(false);

        await start();
        await open(dev, "shell", id);
        await status("stopped");
        await page.getByRole("alert").getByText("Tool had begun after an answer of yours").waitFor();
        expect([pids().length, requests.length]).toEqual([1, 1]);
      },
    );
  });
});
