// Applies the fixes of the AI SDK's warnings, and checks the specs again.
import fs from "node:fs";
import path from "node:path";
import { check } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { MAJORS, projectOn } from "./compiled-project.js";

const spec = (node: string, top = "") => `import { openai } from "@ai-sdk/openai";
import { generateText, streamText, tool, ToolLoopAgent, wrapLanguageModel, type LanguageModel } from "ai";
import { END, state, value } from "graphc";
import { z } from "zod";
${top}
export default state({ text: value("") }).context<{ model: LanguageModel }>().graph({
  start: "a",
  nodes: { a: ${node} },
  edges: { a: END },
});`;
const node = (body: string, top?: string) => spec(`async (s, run) => { ${body} }`, top);
const ask = (model: string) => `await generateText({ model: ${model}, prompt: "q" });`;
const BASE = 'const BASE = { model: openai("gpt-5"), prompt: "q" };';
const IN_RUN = 'import { inRun } from "graphc/ai";';
const paying = (question: string) =>
  node(
    `const pay = tool({ inputSchema: z.object({ to: z.string() }), execute: async ({ to }) => (run.interrupt<boolean>(${question}) ? to : "") });
    await generateText({ model: inRun(run, "openai/gpt-5"), prompt: "q", tools: { pay } });`,
    IN_RUN,
  );

/** Each spec, and what its fix puts there. */
const FIXABLE: Record<string, [spec: string, mended: string]> = {
  context: [node(ask("run.context.model")), "model: inRun(run, run.context.model)"],
  name: [node(ask('"openai/gpt-5"')), 'inRun(run, "openai/gpt-5")'],
  shorthand: [node('const { model } = run.context; streamText({ model, prompt: "q" });'), "model: inRun(run, model)"],
  "other-name": [spec(`async (_s, r) => { ${ask("r.context.model")} }`), "inRun(r, r.context.model)"],
  "no-run": [spec(`async (s) => { ${ask('openai("gpt-5")')} }`), "async (s, run) =>"],
  "no-parameters": [spec(`{ limit: 2, run: async () => { ${ask('openai("gpt-5")')} } }`), "async (_s, run) =>"],
  "imported-already": [node(ask("run.context.model"), IN_RUN), "inRun(run, run.context.model)"],
  "beside-an-import": [node(ask("run.context.model"), 'import { messages } from "graphc/ai";'), "{ inRun, messages }"],
  spread: [node("await generateText({ ...BASE, temperature: 0 });", BASE), "...BASE, model: inRun(run, BASE.model),"],
  "whole-options": [node("await generateText(BASE);", BASE), "{ ...BASE, model: inRun(run, BASE.model) }"],
  helper: [
    node(
      "await write(run.context.model);",
      'const write = (model: LanguageModel) => generateText({ model, prompt: "q" });',
    ),
    "write(inRun(run, run.context.model))",
  ],
  wrapped: [
    node(ask('wrapLanguageModel({ model: openai("gpt-5"), middleware: [] })')),
    "inRun(run, wrapLanguageModel(",
  ],
  agent: [node('await new ToolLoopAgent({ model: run.context.model }).generate({ prompt: "q" });'), "model: inRun("],
  request: [node('await openai("gpt-5").doGenerate({ prompt: [] });'), 'inRun(run, openai("gpt-5")).doGenerate'],
  question: [paying('"May it pay?"'), 'const answer = run.interrupt<boolean>("May it pay?");'],
};

const NOT_FIXABLE = {
  "agent-of-the-module": node(
    'await agent.generate({ prompt: "q" });',
    'const agent = new ToolLoopAgent({ model: "openai/gpt-5" });',
  ),
  "run-taken-apart": spec(`async (s, { context }) => { ${ask("context.model")} }`),
  "run-hidden": node(`for (const run of [1]) ${ask('"openai/gpt-5"')}`),
  "name-taken": node(ask("run.context.model"), "const inRun = 1;"),
  "question-of-the-call": paying("to"),
};

describe.each(MAJORS)("ai %i", async (major) => {
  const texts = [...Object.entries(FIXABLE).map(([name, [text]]) => [name, text]), ...Object.entries(NOT_FIXABLE)];
  const cwd = projectOn(major, Object.fromEntries(texts.map(([name, text]) => [`specs/${name}.ts`, text])));
  const before = await check("specs", { cwd });
  const edits = before.diagnostics.flatMap(({ fixes = [] }) => fixes.flatMap((fix) => fix.edits));
  for (const { file, line, column, endLine, endColumn, text } of edits.sort(
    (a, b) => b.line - a.line || b.column - a.column,
  )) {
    const whole = fs.readFileSync(path.resolve(cwd, file), "utf8");
    const at = (row: number, place: number) =>
      [...whole.split("\n").slice(0, row - 1), ""].join("\n").length + place - 1;
    fs.writeFileSync(
      path.resolve(cwd, file),
      whole.slice(0, at(line, column)) + text + whole.slice(at(endLine, endColumn)),
    );
  }
  const after = await check("specs", { cwd });
  const foundIn = ({ diagnostics }: typeof before, name: string) =>
    diagnostics.filter(({ file }) => file === `specs/${name}.ts`);

  test.each(Object.entries(FIXABLE))("the fix of %s leaves nothing to report", (name, [, mended]) => {
    expect(foundIn(before, name)).toMatchObject([{ severity: "warning", fixes: [{ safe: name !== "question" }] }]);
    expect(fs.readFileSync(path.join(cwd, `specs/${name}.ts`), "utf8")).toContain(mended);
    expect(foundIn(after, name)).toEqual([]);
  });

  test.each(Object.keys(NOT_FIXABLE))("%s has help and no fix", (name) => {
    const found = foundIn(before, name).map(({ severity, help, fixes }) => ({ severity, help, fixes }));
    expect(found).toEqual([{ severity: "warning", help: expect.any(String), fixes: undefined }]);
  });
});
