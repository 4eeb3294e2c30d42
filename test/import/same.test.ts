// Each program is imported and built, and must then give what it gives on LangGraph.
import fs from "node:fs";
import path from "node:path";
import { Command } from "@langchain/langgraph";
import { memoryCheckpointer, memoryStore, resume } from "graphc";
import { build } from "graphc/compiler";
import { expect, test } from "vitest";
import { importGraph } from "../../dist/compiler/langgraph/import/index.js";
import { importFrom, makeProject, stripTypes } from "../support/project.js";
import { PROGRAMS } from "./programs.js";

/** Without the ids of messages, which are random, and without fields that are unset. */
function plain(result: Record<string, any>) {
  const { __interrupt__: open, messages, ...rest } = result;
  return {
    ...rest,
    questions: open?.map((one: any) => one.value ?? one.question),
    messages: messages?.map((one: any) => [
      one.type,
      one.content,
      one.tool_call_id,
      one.tool_calls,
      one.additional_kwargs,
    ]),
  };
}

test.each(Object.entries(PROGRAMS))(
  "%s",
  { timeout: 120_000 },
  async (name, { files, inputs, answers = [], breakpoints = 0, ...program }) => {
    const cwd = makeProject(Object.fromEntries(Object.entries(files).map(([file, text]) => [`src/${file}`, text])));
    const main = Object.keys(files).find((file) => file.startsWith("main."))!;
    const report = await importGraph(`src/${main}`, { cwd });
    expect(report.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    for (const file of report.files)
      expect(fs.readFileSync(path.join(cwd, file), "utf8")).not.toMatch(/@langchain\/langgraph(?!-sdk)/);
    expect((await build("specs", { cwd })).outputs.length).toBeGreaterThan(0);

    stripTypes(cwd);
    const { graph: original, context = program.context ?? {} } = await importFrom(
      cwd,
      "use.ts" in files ? "src/use.js" : "src/main.js",
    );
    const imported = (await importFrom(cwd, "generated/main.js")).default.with({
      context,
      checkpointer: memoryCheckpointer(),
      store: memoryStore(),
    });
    for (const [at, input] of inputs.entries()) {
      const thread = `${name} ${at}`;
      const config = { configurable: { ...context, thread_id: thread }, context };
      const given = structuredClone(input);
      let ours = await imported.invoke(given, { thread });
      expect(given).toEqual(input);
      let theirs = await original.invoke(structuredClone(input), config);
      for (let stop = 0; stop < breakpoints; stop++) {
        expect(ours.__interrupt__).toHaveLength(1);
        expect(plain({ ...ours, __interrupt__: [] })).toEqual(plain(theirs));
        if (program.edit && stop === breakpoints - 2) {
          await imported.updateState(program.edit, { thread });
          await original.updateState(config, program.edit);
        }
        [ours, theirs] = [await imported.invoke(resume(true), { thread }), await original.invoke(null, config)];
      }
      expect(plain(ours)).toEqual(plain(theirs));
      for (const answer of answers) {
        const expected = await original.invoke(new Command({ resume: answer }), config);
        expect(plain(await imported.invoke(resume(answer), { thread }))).toEqual(plain(expected));
      }
    }
  },
);
