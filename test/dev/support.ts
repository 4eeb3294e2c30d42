import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { CLI } from "../support/project.js";

/** Starts `graphc dev` on a free port. */
export const startDev = (cwd: string, ...args: string[]) => startDevOf(CLI, cwd, ...args);

export async function startDevOf(cli: string, cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [cli, "dev", "--port", "0", ...args], { cwd });
  const exited = once(child, "close");
  let printed = "";
  const url = await new Promise<URL>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (data) => {
        const found = /^Open (\S+)\n/m.exec((printed += data));
        if (found) resolve(new URL(found[1]!));
      });
    void exited.then(() => reject(new Error(printed)));
  });

  /** Every line of a reply. */
  const ask = async (name: string, given: object): Promise<any[]> => {
    const response = await fetch(new URL(`/api/${name}`, url), {
      method: "POST",
      headers: { authorization: `Bearer ${url.hash.slice(1)}` },
      body: JSON.stringify(given),
    });
    return (await response.text())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  };
  // Its processes share its pipes, so `close` also waits for each of them to end.
  return { url, ask, stop: (signal: NodeJS.Signals = "SIGINT") => (child.kill(signal), exited) };
}

export type Dev = Awaited<ReturnType<typeof startDev>>;

export const soon = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 90_000 });

export const linesOf = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim().split("\n") : []);

/** A process that nobody has reaped is not alive. */
export function isAlive(pid: string | number) {
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}

/** The parts of the page, as a person would name them. */
export function partsOf(page: () => Page) {
  const button = (name: string) => page().getByRole("button", { name, exact: true });
  const panel = () => page().getByRole("tabpanel");
  return {
    button,
    panel,
    field: (name: string) => page().locator(`[name=${name}]`),
    lit: (light: string) => page().locator(`.node.${light} > text:first-of-type`).allTextContents(),
    status: (name: string) => page().locator(`.thread > header .badge.${name}`).waitFor(),
    /** Each checkpoint as its headings and badges, in order, without its number. */
    history: async () => {
      await page().getByRole("tab", { name: "History" }).click();
      await panel().locator("h3").first().waitFor();
      const entries = await panel().locator(".entry").all();
      const texts = await Promise.all(entries.map((one) => one.locator("h3, h4, .badge").allTextContents()));
      return texts.map((words) => words.join(" ").replace(/^#\d+/, ""));
    },
    open: async (dev: Dev, spec: string, thread?: string) => {
      await page().goto("about:blank");
      await page().goto(`${dev.url.origin}/?spec=specs/${spec}.ts${thread ? `&thread=${thread}` : ""}${dev.url.hash}`);
    },
    thread: () => new URL(page().url()).searchParams.get("thread")!,
  };
}
