import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { draw, type PictureFormat } from "../../dist/compiler/draw/index.js";
import { legible } from "../../dist/compiler/diagnostics/legible.js";
import { pictureOf, type Cluster } from "../../dist/compiler/draw/picture.js";
import { compileSpecs } from "../../dist/compiler/project/workspace.js";
import { cli, ENDLESS, tsconfig } from "../cli/support.js";
import { findBrowser, findProgram } from "../support/programs.js";
import { makeProject, ROOT, specFiles, temporaryFolder } from "../support/project.js";
import { NAMES, SPECS } from "./specs.js";

const cwd = makeProject({ ...specFiles(SPECS), "tsconfig.json": tsconfig() });
const specs = await compileSpecs("specs", { cwd });
const specOf = (name: string) => specs.find(({ output }) => output === `${name}.ts`)!;
const findings = (name: string) => ({ ...specOf(name), bounds: specOf(name).analysis!.bounds });
const picture = (name: string) => pictureOf(specOf(name).analysis!.graph, findings(name));
const text = (name: string, format: PictureFormat) => draw(specOf(name).analysis!.graph, format, findings(name));

const arrowsOf = ({ arrows }: Cluster) =>
  arrows.map(({ from, to, conditional, notes }) =>
    [from.label, conditional ? "-.->" : "-->", to.label, ...notes].join(" "),
  );
const faultsOf = ({ boxes, arrows }: Cluster) => [
  ...boxes.filter(({ fault }) => fault).map(({ label, notes }) => [label, ...notes.slice(-1)].join(" ")),
  ...arrows.filter(({ fault }) => fault).map(({ from, to }) => `${from.label} > ${to.label}`),
];
const scopesOf = (scope: Cluster): Cluster[] => [scope, ...scope.boxes.flatMap(({ inner }) => inner.flatMap(scopesOf))];

describe("what a picture shows", () => {
  test("a conditional edge is dashed and labelled", () => {
    expect(arrowsOf(picture("team"))).toEqual([
      "start --> plan",
      "plan -.-> search send",
      "plan -.-> ask ask",
      "search --> gather",
      "ask --> gather",
      "ask -.-> giveUp on error",
      "gather -.-> plan notes.length < 5 and rounds < 3",
      "gather -.-> write rounds ≥ 3 or notes.length ≥ 5",
      "write -.-> write again",
      "write -.-> check good",
      "write -.-> approve limit reached",
      "check -.-> approve otherwise",
      'check -.-> END goto mode = "fast"',
      "approve --> END",
      "giveUp --> END",
    ]);
  });

  test("a condition that is not the whole story says so", () => {
    expect(arrowsOf(picture("unsure")).sort()).toEqual(["a -.-> END otherwise", "a -.-> a n < 3 and …", "start --> a"]);
  });

  test("joins, fan-outs, pauses, subgraphs and bounds are marked", () => {
    const { boxes, caption } = picture("team");
    expect(Object.fromEntries(boxes.map(({ label, notes }) => [label, notes.join(", ")]))).toMatchObject({
      search: "fan-out, limit 20",
      gather: "join, ≤ 3 visits",
      ask: "3 attempts, ≤ 3 visits",
      approve: "pauses",
      check: "calls",
    });
    const inner = boxes.find(({ label }) => label === "write")!.inner[0]!;
    expect(inner.boxes[1]).toMatchObject({ path: ["write", "draft"], notes: ["≤ 6 visits"] });
    expect(caption).toEqual(["team: at most 13 steps"]);
  });

  test("each fault is marked where it lies, and not on a parent's nodes of the same names", () => {
    const faults = [
      "left error: write-conflict",
      "right error: write-conflict",
      expect.stringMatching(/^agent/),
      expect.stringMatching(/^tools/),
      "forgotten error: unreachable-node",
      "reprot not a node",
      "right > reprot",
      "agent > tools",
      "tools > agent",
    ];
    expect(faultsOf(picture("faulty"))).toEqual(faults);
    expect(scopesOf(picture("nested")).map(faultsOf)).toEqual([[], faults]);
  });

  test("an unknown target is marked with no diagnostics given, and a fault outside the graph goes in the caption", () => {
    expect(faultsOf(pictureOf(specOf("faulty").analysis!.graph))).toEqual(["reprot not a node", "right > reprot"]);
    expect(picture("mistyped").caption[1]).toMatch(/^error: type-error: Type 'string'/);
  });

  test("names that differ are shown differently", () => {
    expect(new Set(NAMES.map(legible)).size).toBe(NAMES.length);
    expect(["검토자", "👩‍💻 go", "two\nlines", "\u001b"].map(legible)).toEqual([
      "검토자",
      "👩‍💻 go",
      String.raw`"two\nlines"`,
      String.raw`"\u{1b}"`,
    ]);
  });

  test("a graph gives the same bytes, whatever was drawn before", () => {
    const first = text("team", "svg");
    text("faulty", "svg");
    expect(text("team", "svg")).toBe(first);
  });
});

const DRAWN = ["names", "team", "faulty", "nested"];
const linesOf = (name: string) =>
  scopesOf(picture(name))
    .flatMap(({ boxes, arrows }) => [
      ...boxes.flatMap(({ label, notes }) => [label, ...notes]),
      ...arrows.flatMap(({ notes }) => notes),
    ])
    .concat(picture(name).caption)
    .sort();
const countArrows = (name: string) => scopesOf(picture(name)).flatMap(({ arrows }) => arrows).length;

const dot = findProgram("the tests of DOT", "dot");
test.skipIf(!dot).each(DRAWN)("Graphviz draws every edge and every word of %s", (name) => {
  const drawn = JSON.parse(execFileSync(dot!, ["-Tjson"], { input: text(name, "dot"), encoding: "utf8" }));
  const operations = [drawn, ...drawn.objects, ...drawn.edges].flatMap((part) => part._ldraw_ ?? []);
  expect(operations.flatMap<string>((operation) => operation.text ?? []).sort()).toEqual(linesOf(name));
  expect(drawn.edges).toHaveLength(countArrows(name));
});

const launch = findBrowser("the tests of SVG and Mermaid");
describe.skipIf(!launch)("in a browser", () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launch!()));
  afterAll(() => browser.close());

  const openSvg = async (name: string, colorScheme: "light" | "dark" = "light") => {
    const page = await browser.newPage({ colorScheme });
    await page.goto(`data:image/svg+xml;base64,${Buffer.from(text(name, "svg")).toString("base64")}`);
    return page;
  };

  test.each(DRAWN)("the SVG of %s is well formed, and its names are text that fits its boxes", async (name) => {
    const page = await openSvg(name);
    expect(await page.locator("parsererror, script, b").count()).toBe(0);
    expect((await page.locator("text").allTextContents()).sort()).toEqual(linesOf(name));
    const spills = await page.locator(".node > text").evaluateAll((texts: any[]) => {
      const wider = texts.filter((one) => one.getBBox().width > one.parentNode.firstElementChild.getBBox().width);
      return wider.map((one) => one.textContent);
    });
    expect(spills).toEqual([]);
    const [all, frame] = await page.evaluate<number[][]>(
      "[...document.querySelectorAll('svg > :is(g, rect)')].reverse().map((one) => one.getBoundingClientRect()).map((at) => [at.left, at.top, -at.right, -at.bottom])",
    );
    expect(all!.filter((edge, side) => edge < frame![side]!)).toEqual([]);
  });

  test("the SVG has its own background, which follows the reader's scheme", async () => {
    const ground = async (scheme: "light" | "dark") =>
      (await openSvg("team", scheme)).evaluate("getComputedStyle(document.querySelector('rect')).fill");
    expect([await ground("light"), await ground("dark")]).toEqual(["rgb(255, 255, 255)", "rgb(13, 17, 23)"]);
  });

  test.each(DRAWN)("Mermaid draws every edge and every word of %s", async (name) => {
    const page = await browser.newPage();
    await page.addScriptTag({ path: createRequire(import.meta.url).resolve("@mermaid-js/tiny") });
    await page.evaluate(
      `mermaid.render("m", ${JSON.stringify(text(name, "mermaid"))}).then(({ svg }) => { document.body.innerHTML = svg })`,
    );
    const labels = await page.locator("foreignObject span").allInnerTexts();
    const words = (lines: string[]) => lines.flatMap((line) => line.split(/\n+| · /)).filter(Boolean);
    expect(words(labels).sort()).toEqual(words(linesOf(name)).sort());
    expect(await page.locator("svg :is(b, i, em, strong, code, a, math, script, li)").count()).toBe(0);
    if (name !== "team") expect(await page.locator(".flowchart-link").count()).toBe(countArrows(name));
  });
});

describe("graphc draw", () => {
  const project = makeProject({
    "specs/endless.ts": ENDLESS,
    "specs/broken.ts": "export default {",
    "tsconfig.json": tsconfig(),
  });

  test("prints a faulty graph with no bounds, and its diagnostics apart", async () => {
    const { status, stdout, stderr } = await cli(project, "draw", "specs/endless.ts");
    expect(status).toBe(1);
    expect(stdout).toMatch(/^flowchart TB\n.*error: unbounded-loop/s);
    expect(stdout).not.toContain("bound on");
    expect(stderr).toContain("error[unbounded-loop]");
  });

  test("says what it cannot draw", async () => {
    expect(await cli(project, "draw", "specs/broken.ts")).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("specs/broken.ts is not drawn"),
    });
    expect(await cli(project, "draw", "specs")).toMatchObject({ status: 2, stderr: expect.stringContaining("--out") });
    expect((await cli(project, "draw", "specs/endless.ts", "--format", "png")).status).toBe(2);
  });

  test("the manual's pictures are up to date: graphc draw specs --format svg --out docs/pictures", async () => {
    const out = temporaryFolder();
    expect((await cli(ROOT, "draw", "specs", "--format", "svg", "--out", out)).status).toBe(0);
    const filesIn = (folder: string) =>
      Object.fromEntries(
        fs
          .readdirSync(folder, { recursive: true, encoding: "utf8" })
          .filter((name) => name.endsWith(".svg"))
          .map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8").replaceAll("\r\n", "\n")]),
      );
    expect(filesIn(path.join(ROOT, "docs/pictures"))).toEqual(filesIn(out));
  });
});
