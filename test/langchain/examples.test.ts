// The agents among the example specs, through their committed modules.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { memoryCheckpointer, memoryStore, resume } from "graphc";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import assistant from "../../generated/assistant.js";
import chain from "../../generated/review-chain.js";
import review, { bounds as reviewBounds } from "../../generated/review-loop.js";
import sales from "../../generated/sales.js";
import shell from "../../generated/shell.js";
import supervisor, { bounds as supervisorBounds } from "../../generated/supervisor.js";
import team from "../../generated/team.js";
import weatherAgent, { bounds as agentBounds } from "../../generated/weather-agent.js";
import weather, { bounds as weatherBounds } from "../../generated/weather.js";
import { modelFromEnvironment } from "../../specs/support/live-context.js";
import { CALENDAR, connect } from "../../specs/support/mcp.js";
import { readProblem } from "../../specs/support/problems.js";
import scriptedContext from "../../specs/support/scripted-context.js";
import { ScriptedModel } from "../../specs/support/scripted-model.js";
import { ROOT, temporaryFolder } from "../support/project.js";
import { lines, saying } from "./support.js";

const context = await scriptedContext();

test.each([weather, weatherAgent])("$name looks up each city, and reports the one that fails", async (graph) => {
  const { messages } = await graph.invoke({ messages: "How is it in Seoul and Atlantis?" }, { context });
  expect(lines(messages).slice(1, 4)).toEqual([
    "ai: weather, weather",
    "tool: Seoul: 3 °C and clear",
    "tool!: Error: there is no report for Atlantis",
  ]);
  expect(messages).toHaveLength(5);
});

test("toolAgent has the bounds of the graph that is written by hand", () => {
  expect(agentBounds).toEqual({ steps: 10, visits: { model: 5, tools: 5 } });
  expect(weatherBounds).toEqual(agentBounds);
});

describe("the shell", () => {
  const running = (command: string, more = {}) => ({
    context: { model: saying([["shell", { command }]], "done"), cwd: temporaryFolder(), ...more },
  });

  test.each([true, false])("asks first, and the answer %s decides", async (isAllowed) => {
    const options = running("echo hi > made");
    const graph = shell.with({ ...options, thread: "t", checkpointer: memoryCheckpointer() });
    const made = path.join(options.context.cwd, "made");
    expect((await graph.invoke({ messages: "go" })).__interrupt__).toMatchObject([
      { node: "Approve", value: { command: "echo hi > made" } },
    ]);
    expect(fs.existsSync(made)).toBe(false);
    expect((await graph.invoke(resume(isAllowed))).messages!.at(-1)!.text).toBe("done");
    expect(fs.existsSync(made)).toBe(isAllowed);
  });

  test("asks about each command of a reply, and runs none unless all are allowed", async () => {
    const cwd = temporaryFolder();
    const calls = ["touch a", "touch b"].map((command) => ["shell", { command }] as const);
    const graph = shell.with({
      context: { model: saying(calls, "done"), cwd },
      thread: "t",
      checkpointer: memoryCheckpointer(),
    });
    await graph.invoke({ messages: "go" });
    expect((await graph.invoke(resume(true))).__interrupt__).toMatchObject([{ value: { command: "touch b" } }]);
    expect(lines((await graph.invoke(resume(false))).messages!).at(-2)).toContain("none has run");
    expect(fs.readdirSync(cwd)).toEqual([]);
  });

  test("does not run a command that was edited after its approval", async () => {
    const options = running("touch a");
    const graph = shell.with({ ...options, thread: "t", checkpointer: memoryCheckpointer() });
    await graph.invoke({ messages: "go" });
    await graph.invoke(resume(true), { pauseBefore: ["Tool"] });
    const reply = (await graph.getState())!.values.messages.at(-1) as any;
    reply.tool_calls[0].args.command = "touch b";
    await graph.updateState({ messages: reply });
    await expect(graph.invoke(null)).rejects.toMatchObject({ code: "rule", node: "Tool" });
    expect(fs.readdirSync(options.context.cwd)).toEqual([]);
  });

  test.each([
    ["echo 안녕 >&2; exit 3", /^안녕\n\[exit status 3\]$/],
    ["yes", /^[y\n]{3990,4000}\n\[cut after 4000 characters\]\n\[stopped after 1 s\]$/],
    ["sleep 60 & sleep 60", /^\[stopped after 1 s\]$/],
    ["echo ${SOME_API_KEY:-unset}", /^unset/],
  ])("runs %j unasked, within its limits", async (command, report) => {
    vi.stubEnv("SOME_API_KEY", "secret");
    const { messages } = await shell.invoke({ messages: "go" }, running(command, { askFirst: false, seconds: 1 }));
    expect(messages![2]!.text).toMatch(report);
  });
});

test("the peers of the sale take turns until FINISH, and each hears the other as a person", async () => {
  const heard: string[][] = [];
  const script = ["Hello", "No", "Bye. FINISH"];
  const model = new ScriptedModel((messages) => (heard.push(lines(messages).slice(2)), script.shift()!));
  const { messages } = await sales.invoke({}, { context: { model } });
  expect(messages.map(({ name }) => name)).toEqual(["seller", "householder", "seller"]);
  expect(heard).toEqual([[], ["human: Hello"], ["ai: Hello", "human: No"]]);
  expect((await sales.invoke({}, { context })).messages.at(-1)!.text).toContain("FINISH");
});

test("the chain revises once, whatever the review says", async () => {
  const { messages } = await chain.invoke({ messages: "sort" }, { context: { model: saying("one", "PASS", "two") } });
  expect(lines(messages)).toEqual(["human: sort", "ai: one", "ai: PASS", "ai: two"]);
});

test.each([
  [["PASS"], 1],
  [["no", "PASS"], 2],
  [["no", "no", "no", "PASS"], 3],
])("the review loop, given the reviews %j, takes %i rounds", async (reviews, rounds) => {
  const model = saying(...reviews.flatMap((verdict) => ["draft", verdict]));
  const { iterations, messages } = await review.invoke({ messages: ["sort"] }, { context: { model } });
  expect([iterations, messages.length]).toEqual([rounds, 1 + 2 * rounds]);
  expect(reviewBounds).toEqual({ steps: 6, visits: { coder: 3, reviewer: 3 } });
});

describe("the team", () => {
  const file = path.join(ROOT, "specs/inputs/problems.jsonl");
  const hasPytest = spawnSync(process.env.PYTHON ?? "python3", ["-m", "pytest", "--version"]).status === 0;
  if (!hasPytest && process.env.GRAPHC_NO_SKIP) throw new Error("pytest was not found, and GRAPHC_NO_SKIP is set");
  if (!hasPytest) console.warn("Skipping the tests that run pytest: python3 -m pytest does not work.");
  const decide = (next: string): any => [["decide", { reasoning: "", next, instructions: "" }]];

  test.skipIf(!hasPytest)("fails a wrong body and passes the right one", async () => {
    const { passed, reports } = await team.invoke({ file, taskId: "Example/1" }, { context });
    expect(reports.filter((report) => report.startsWith("Evaluator"))).toEqual([
      expect.stringMatching(/tests fail.*1 failed/s),
      expect.stringMatching(/tests pass.*1 passed/s),
    ]);
    expect(passed).toBe(true);
  });

  test.skipIf(!hasPytest)("stops tests that never end", async () => {
    const model = saying(
      decide("TestWriter"),
      [["save_tests", { tests: "while True: pass" }]],
      decide("Evaluator"),
      [["run_pytest", { stopAtFirstFailure: false }]],
      decide("Finish"),
    );
    const { passed, reports } = await team.invoke({ file }, { context: { model, seconds: 1 } });
    expect([passed, reports.at(-1)]).toEqual([false, expect.stringContaining("stopped after 1 s")]);
  });

  test.each([
    [9, "x = 1", "written product.py"],
    [10, "", "no valid tool call in 10 tries"],
  ])("asks a member again after %i invalid calls", async (slips, code, report) => {
    const invalid = Array.from({ length: slips }, (_, n): any => (n % 2 ? "Sure!" : [["save_code", { cod: "" }]]));
    const valid: any[] = code ? [[["save_code", { code }]]] : [];
    const model = saying(decide("Programmer"), ...invalid, ...valid, decide("Finish"));
    expect(await team.invoke({ file }, { context: { model } })).toMatchObject({
      code,
      reports: [expect.stringContaining(report)],
    });
  });

  test("reads problems as they are saved, and names a bad line", async () => {
    const saved = (bytes: string | Buffer) => {
      const copy = path.join(temporaryFolder(), "problems");
      fs.writeFileSync(copy, bytes);
      return readProblem(copy, "Example/1");
    };
    const text = fs.readFileSync(file, "utf8");
    const windows = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    for (const bytes of [gzipSync(text), windows, Buffer.from(windows, "utf16le")])
      expect(await saved(bytes)).toMatchObject({ entry_point: "clamp" });
    await expect(saved(`${text}{"task_id": 1}`)).rejects.toThrow(/line 3 of .* is no problem.*task_id/s);
    await expect(saved("")).rejects.toThrow("has no problem Example/1");
  });
});

test("the supervisor hands work to each agent, whose messages come back once", async () => {
  const { messages } = await supervisor.invoke({ messages: "How warm is it in Lisbon?" }, { context });
  expect(lines(messages).filter((line) => line.startsWith("tool"))).toEqual([
    "tool: Over to the forecaster.",
    "tool: Lisbon: 16 °C with light rain",
    "tool: Over to the converter.",
    "tool: 16 °C is 60.8 °F",
  ]);
  expect(supervisorBounds.visits).toMatchObject({ "forecaster/model": 20, "converter/tools": 20 });
});

test("the assistant remembers across threads, and calls a real MCP server", async () => {
  const mcp = connect(CALENDAR);
  onTestFinished(mcp.close);
  const graph = assistant.with({ checkpointer: memoryCheckpointer(), store: memoryStore() });
  const ask = async (user: string, thread: string, text: string) =>
    lines((await graph.invoke({ messages: text }, { thread, context: { ...context, ...mcp, user } })).messages);
  expect(await ask("a", "one", "My drink is green tea.")).toContain("tool: Remembered.");
  expect((await ask("a", "one", "What day is 2026-12-25?")).slice(3)).toContain("tool: 2026-12-25 is a Friday");
  expect(await ask("a", "one", "And 2026-13-45?")).toContain("tool!: Error: 2026-13-45 is no date");
  expect(await ask("a", "two", "What do you know?")).toEqual(["human: What do you know?", "ai: - drink: green tea"]);
  expect((await ask("b", "three", "What do you know?")).at(-1)).toContain("nothing");
});

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ["", /MODEL is not set; set it to openai:NAME/],
  ["gpt", /MODEL is "gpt"/],
  ["anthropic:some-model", /ANTHROPIC_API_KEY is not set/],
])("the live context, given MODEL=%j, says what is missing", async (model, message) => {
  vi.stubEnv("MODEL", model).stubEnv("ANTHROPIC_API_KEY", "");
  await expect(modelFromEnvironment()).rejects.toThrow(message);
});

test.each(["openai", "anthropic", "ollama"])("the live context makes a client for %s", async (provider) => {
  vi.stubEnv("MODEL", `${provider}:some:model`).stubEnv("OPENAI_API_KEY", "key").stubEnv("ANTHROPIC_API_KEY", "key");
  const model = await modelFromEnvironment();
  expect([model._llmType(), (model as any).model]).toEqual([provider, "some:model"]);
});
