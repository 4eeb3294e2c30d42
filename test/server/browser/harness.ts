// A React page in Chromium, on another origin than the server of the support desk that it talks to.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import desk from "../../../generated/support-desk.js";
import deskAuth, { allow } from "../../../specs/support/desk-auth.js";
import deskContext from "../../../specs/support/desk-context.js";
import type { findBrowser } from "../../support/programs.js";
import { eventually, gate, serve } from "../support.js";

const HTML =
  '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><div id="root"></div><script type="module" src="/page.js"></script>';

/** Call it inside a `describe`. The page's module draws into `#root`, and finds its settings in the query. */
export function browserPage(launch: NonNullable<ReturnType<typeof findBrowser>>, entry: URL) {
  let [script, origin] = ["", ""];
  let browser: Browser | undefined;
  const site = http.createServer(({ url }, response) => {
    const isScript = url === "/page.js";
    response
      .writeHead(200, { "content-type": isScript ? "text/javascript" : "text/html" })
      .end(isScript ? script : HTML);
  });
  beforeAll(async () => {
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(entry)],
      bundle: true,
      write: false,
      format: "esm",
      jsx: "automatic",
      define: { "process.env.NODE_ENV": '"development"' },
    });
    script = outputFiles[0]!.text;
    await once(site.listen(0, "127.0.0.1"), "listening");
    origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
    browser = await launch();
  });
  afterAll(async () => {
    await browser?.close();
    site.close().closeAllConnections();
  });

  return {
    /** For the server's `cors`. */
    get origin() {
      return origin;
    },
    /** A tab with storage of its own. An uncaught error in it fails the test. */
    async open(query: Record<string, string>) {
      const page = await browser!.newPage();
      const errors: Error[] = [];
      page.setDefaultTimeout(60_000);
      page.on("pageerror", (error) => errors.push(error));
      onTestFinished(async () => {
        await page.close();
        expect(errors).toEqual([]);
      });
      await page.goto(`${origin}/?${new URLSearchParams(query).toString()}`);
      return page;
    },
  };
}

/**
 * The support example, with its own auth and context. Its shops last as long as the test file, so an order is refunded once
 * for each customer. After `holdAt(word)`, the model stops before that word until `open` is called on what that gives.
 */
export async function serveDesk(cors: string) {
  let hold: { word: string; until: Promise<void> } | undefined;
  const context = async (caller: any) => {
    const made = await deskContext(caller);
    const stream = made.model._streamResponseChunks.bind(made.model);
    made.model._streamResponseChunks = async function* (...args) {
      for await (const chunk of stream(...args)) {
        if (chunk.text.trim() === hold?.word) await hold.until;
        yield chunk;
      }
    };
    return made;
  };
  const holdAt = (word: string) => {
    const until = gate();
    hold = { word, until };
    onTestFinished(() => until.open());
    return until;
  };
  return { ...(await serve({ graphs: [desk], auth: deskAuth, allow, context, cors })), holdAt };
}

export async function say(page: Page, text: string) {
  await page.getByLabel("Message").fill(text);
  await page.keyboard.press("Enter");
}

export const shows = (page: Page, status: string, texts: string[]) =>
  eventually(async () => {
    expect(await page.locator("p").allTextContents()).toEqual(texts);
    expect(await page.locator("main").getAttribute("data-status")).toBe(status);
  });

/** Two turns, with a reload in mid-answer and one at the end. `busy` is the page's status while an answer comes. */
export async function chatAndReload(page: Page, busy: string, holdAt: (word: string) => { open(): void }) {
  const first = ["Write me a poem", "I can help only with this shop and its orders."];
  await say(page, first[0]!);
  await shows(page, "ready", first);

  const hold = holdAt("is");
  await say(page, "Where is A100?");
  const begun = [...first, "Where is A100?", "Your order of tea cups "];
  await shows(page, busy, begun);
  await page.reload();
  await shows(page, busy, begun);
  hold.open();
  const whole = begun.with(-1, "Your order of tea cups is delivered.");
  await shows(page, "ready", whole);

  const streamed = await page.locator("main").innerHTML();
  await page.reload();
  await shows(page, "ready", whole);
  expect(await page.locator("main").innerHTML()).toBe(streamed);
}
