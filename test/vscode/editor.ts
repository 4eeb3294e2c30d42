// VS Code in a browser: code-server on loopback, with the packed extension and a data folder of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import type { Browser } from "playwright-core";
import { vi } from "vitest";
import { ROOT, writeFiles } from "../support/project.js";

export const PATIENCE = 180_000;

export const soon = <T>(check: () => Promise<T> | T) => vi.waitFor(check, { timeout: PATIENCE, interval: 200 });

const SETTINGS = {
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.enablePreview": false,
  "workbench.editor.useModal": "off",
  "security.workspace.trust.startupPrompt": "never",
  "editor.quickSuggestions": { other: "off" },
  "editor.hover.enabled": "off",
  "files.autoSave": "off",
  // Nothing may ask the network.
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "npm.fetchOnlinePackageInfo": false,
  "json.schemaDownload.enable": false,
};

export async function startCodeServer(program: string, home: string) {
  writeFiles(home, { "data/User/settings.json": JSON.stringify(SETTINGS) });
  const env = {
    // It needs the Node that was installed beside it.
    PATH: path.dirname(program) + path.delimiter + process.env.PATH,
    HOME: home,
    EXTENSIONS_GALLERY: "{}",
  };
  const folders = ["--user-data-dir", path.join(home, "data"), "--extensions-dir", path.join(home, "extensions")];
  const common = [...folders, "--disable-telemetry", "--disable-update-check"];
  execFileSync(program, [...common, "--install-extension", path.join(ROOT, "editors/vscode/graphc.vsix")], { env });

  const listen = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"];
  const child = spawn(program, [...common, ...listen], { env, detached: true });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  return {
    url: () =>
      soon(() => {
        const url = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
        if (url === undefined) throw new Error(`code-server has not started:\n${output}`);
        return url;
      }),
    async stop() {
      if (child.exitCode === null) process.kill(-child.pid!, "SIGKILL");
      await exited;
    },
  };
}

export async function openWindow(browser: Browser, url: string, folder: string) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 1000 } });
  context.setDefaultTimeout(PATIENCE);
  await context.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  const page = await context.newPage();
  await page.goto(`${url}/?folder=${encodeURIComponent(folder)}`);
  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();

  // A busy window may drop a key or move the focus, so each of these is tried until it has had its effect.
  const timeout = 15_000;
  const pick = (typed: string, label: string) =>
    soon(async () => {
      const list = page.locator(".quick-input-widget");
      await page.keyboard.press("F1");
      await list.locator("input").fill(typed, { timeout });
      await list.getByText(label, { exact: true }).first().click({ timeout });
    });
  const command = (title: string) => pick(`>${title}`, title);
  const code = page.locator(".editor-group-container").first().locator(".monaco-editor[data-uri^='vscode-remote']");
  const select = (text: string) =>
    soon(async () => {
      const find = code.locator(".find-widget.visible");
      await code.click({ timeout, position: { x: 100, y: 30 } });
      await page.keyboard.press("ControlOrMeta+f");
      const input = find.locator(".find-part textarea").first();
      await input.fill(text, { timeout });
      await find.getByText("1 of 1").waitFor({ timeout });
      await input.press("Escape", { timeout });
      await find.waitFor({ state: "detached", timeout });
    });
  return {
    page,
    command,
    select,
    text: async () => (await code.locator(".view-lines").innerText()).replaceAll("\u00a0", " "),
    async open(file: string) {
      await pick(path.join(folder, file), path.basename(file));
      await page.locator(`.editor-group-container.active .monaco-editor[data-uri$="/${file}"]`).waitFor();
    },
    /** Types over the one place in the open file that reads `from`, and does not save. */
    async replace(from: string, to: string) {
      await select(from);
      await page.keyboard.insertText(to);
    },
    /** graphc's rows in the Problems panel. */
    problems: () =>
      page.locator(".markers-panel .monaco-list-row", { has: page.locator(".marker-source", { hasText: "graphc" }) }),
    /** Waits for a message, and presses a button of it. It looks in their list, since a toast goes after a while. */
    notice: (text: string, button?: string) =>
      soon(async () => {
        await command("Notifications: Show Notifications");
        const item = page.locator(".notifications-center .notification-list-item", { hasText: text });
        await item.waitFor({ timeout });
        if (button) await item.getByRole("button", { name: button, exact: true }).click({ timeout });
      }),
    preview: () => page.frameLocator("iframe.webview").frameLocator("#active-frame"),
  };
}
