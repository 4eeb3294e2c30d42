// The packed extension in a real editor, on a monorepo. Run it with `npm run test:vscode`. The tests share one window.
import fs from "node:fs";
import path from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { findBrowser, findProgram } from "../support/programs.js";
import { ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { openWindow, soon, startCodeServer } from "./editor.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const spec = (target: string) => `import { END, state, sum } from "graphc";

export default state({ rounds: sum() }).graph({
  start: "coder",
  nodes: {
    coder: () => ({ rounds: 1 }),
    reviewer: () => ({}),
    ${JSON.stringify(MARKUP)}: () => ({}),
  },
  edges: {
    coder: "${target}",
    reviewer: (s) => (s.rounds >= 3 ? ${JSON.stringify(MARKUP)} : "coder"),
    ${JSON.stringify(MARKUP)}: END,
  },
});
`;

const TESTS = "the tests of the VS Code extension";
const program = process.env.CODE_SERVER ?? findProgram(TESTS, "code-server");
const launch = findBrowser(TESTS);

describe.skipIf(!program || !launch)("the extension", () => {
  const folder = temporaryFolder();
  const home = temporaryFolder();
  let server: Awaited<ReturnType<typeof startCodeServer>>;
  let browser: Browser;
  let editor: Awaited<ReturnType<typeof openWindow>>;

  /** Installs this graphc in a package, behind a script that notes each time that it is run. */
  function install(
    name: string,
    script = `import(${JSON.stringify(path.join(ROOT, "dist/compiler/tools/cli/main.js"))})`,
  ) {
    const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
    const installed = path.join(folder, name, "node_modules/graphc");
    const note = `require("node:fs").appendFileSync(${JSON.stringify(path.join(home, name))}, [process.argv0, ...process.argv.slice(2)].join(" ") + "\\n")`;
    writeFiles(installed, {
      "package.json": JSON.stringify({ ...manifest, bin: { graphc: "noted.cjs" } }),
      "noted.cjs": `${note};\n${script};`,
    });
    fs.symlinkSync(path.join(ROOT, "dist"), path.join(installed, "dist"));
  }
  const runsOf = (name: string) =>
    fs.existsSync(path.join(home, name)) ? fs.readFileSync(path.join(home, name), "utf8").trim().split("\n") : [];
  const startsOf = (name: string) => runsOf(name).filter((args) => args === "node lsp --stdio").length;

  async function picture() {
    const source = await editor.preview().locator("img").getAttribute("src", { timeout: 10_000 });
    return Buffer.from(source!.split(",")[1]!, "base64").toString();
  }

  beforeAll(async () => {
    for (const name of ["agent", "bare", "old"])
      writeFiles(path.join(folder, name), {
        "package.json": '{ "type": "module" }',
        [`specs/${name}.ts`]: spec("reviewr"),
      });
    install("agent");
    install("old", 'console.log("Commands:\\n  build [options]\\n  check [options]")');
    server = await startCodeServer(program!, home);
    browser = await launch!();
    editor = await openWindow(browser, await server.url(), folder);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") console.error(`The window showed:\n${await editor.page.innerText("body")}`);
  });
  afterAll(async () => {
    await browser?.close();
    await server?.stop();
  });

  test("runs nothing of the project's until the workspace is trusted", async () => {
    await editor.open("agent/specs/agent.ts");
    await editor.notice("only once you trust the workspace", "Manage Trust");
    expect(runsOf("agent")).toEqual([]);

    await editor.page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await soon(() => expect(startsOf("agent")).toBe(1));
  });

  test("shows a mistake as a problem, until unsaved text mends it", async () => {
    await editor.command("Problems: Focus on Problems View");
    await editor.open("agent/specs/agent.ts");
    await editor.problems().filter({ hasText: "reviewr" }).waitFor();
    // TypeScript finds this one too. A later test needs it to have started.
    await editor.page.locator(".markers-panel .marker-source").getByText("ts", { exact: true }).waitFor();

    await editor.replace("reviewr", "reviewer");
    await soon(async () => expect(await editor.problems().count()).toBe(0));
    expect(fs.readFileSync(path.join(folder, "agent/specs/agent.ts"), "utf8")).toBe(spec("reviewr"));
  });

  test("previews the picture, and follows unsaved edits", async () => {
    await editor.page.getByRole("button", { name: "Preview the Picture" }).click();
    await soon(async () => expect(await picture()).toContain("≤ 3 visits"));
    await editor.replace(">= 3", ">= 7");
    await soon(async () => expect(await picture()).toContain("≤ 7 visits"));
  });

  test("shows the picture as a dark image with no script, where a name stays text", async () => {
    expect(await picture()).toContain("&#60;img src=x onerror=alert(1)&#62;");
    const seen = await editor
      .preview()
      .locator("img")
      .evaluate((image: any) => ({
        isDrawn: image.naturalWidth > 0,
        scheme: image.ownerDocument.defaultView.getComputedStyle(image).colorScheme,
        policy: image.ownerDocument.querySelector("meta[http-equiv]").content,
        scripts: image.ownerDocument.scripts.length,
      }));
    const policy = expect.stringMatching(/^default-src 'none'; img-src data:; style-src 'sha256-[^']+'$/);
    expect(seen).toEqual({ isDrawn: true, scheme: "dark", policy, scripts: 0 });
  });

  test("keeps the last picture, with a note, while the text has no graph", async () => {
    await editor.replace("export default", "const unused =");
    await editor.preview().getByText("can read no graph").waitFor();
    expect(await picture()).toContain("≤ 7 visits");
    await editor.replace("const unused =", "export default");
    await editor.preview().getByRole("status").waitFor({ state: "detached" });
  });

  test("restarts the server, which gets the unsaved text", async () => {
    await editor.command("graphc: Restart the Server");
    await soon(() => expect(startsOf("agent")).toBe(2));
    await editor.replace(">= 7", ">= 9");
    await soon(async () => expect(await picture()).toContain("≤ 9 visits"));
  });

  test("renames a node by graphc, and a variable by TypeScript", async () => {
    for (const [from, to] of [
      ["coder: (", "author"],
      ["(s) =>", "now"],
    ] as const) {
      await editor.select(from);
      await editor.page.keyboard.press("ArrowLeft");
      await editor.page.keyboard.press("ArrowRight");
      await editor.page.keyboard.press("F2");
      await editor.page.locator(".rename-box input").fill(to);
      await editor.page.keyboard.press("Enter");
      await soon(async () => expect(await editor.text()).toContain(to));
    }
    expect(await editor.text()).toContain("now.rounds");
    expect(await editor.text()).not.toContain("coder");
  });

  test("says that a package's graphc is too old", async () => {
    await editor.open("old/specs/old.ts");
    await editor.notice(`${path.join(folder, "old")} is too old to have a language server`);
    expect(runsOf("old")).toEqual(["node --help"]);
  });

  test("says that a package has no graphc, and uses the one that it then installs", async () => {
    await editor.open("bare/specs/bare.ts");
    await editor.notice("graphc is not installed");
    install("bare");
    await editor.notice("graphc is not installed", "Restart");
    await soon(() => expect(startsOf("bare")).toBe(1));

    // Once, though the other package's server runs too.
    await editor.open("bare/specs/bare.ts");
    await editor.replace("reviewr", "reviewur");
    await editor.problems().filter({ hasText: "reviewur" }).first().waitFor();
    expect(await editor.problems().filter({ hasText: "reviewur" }).count()).toBe(1);
  });

  test("says that the picture is out of date once its spec is closed", async () => {
    await editor.open("agent/specs/agent.ts");
    await editor.command("View: Revert and Close Editor");
    await editor.preview().getByText("The spec is closed").waitFor();
  });
});
