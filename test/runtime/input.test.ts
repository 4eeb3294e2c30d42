import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { failure, gate, never } from "./support.js";

const greet = `start: "a", nodes: { a: (s) => ({ text: s.name + s.times }) }, edges: { a: END }`;
const S = `const S = state({ name: value<string>(), times: sum(1), text: value<string>() });`;
const { graphs } = await buildGraphs({
  listed: `${S} export default S.graph({ input: ["name", "times"], output: ["text"], ${greet} });`,
  open: `export default state({ n: sum(), unset: value<string>() }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });`,
  checked: `import { z } from "zod"; ${S}
    const inputSchema = z.object({ name: z.string().trim().min(2).default("anon") });
    export default S.graph({ input: ["name", "times"], output: ["text"], inputSchema, ${greet} });`,
  custom: `${S}
    const inputSchema = { "~standard": { validate: (input: any) => input.name() } };
    export default S.graph({ input: ["name"], output: ["text"], inputSchema, ${greet} });`,
});

test("input goes through the reducers, and only output comes back", async () => {
  expect(await graphs.listed.invoke({ name: "a", times: 2 })).toStrictEqual({ text: "a3" });
});

test("with no input list, any field may be given and none must", async () => {
  expect(await graphs.open.invoke({})).toStrictEqual({ n: 0 });
  expect(await graphs.open.invoke({ n: 2, unset: "x" })).toStrictEqual({ n: 2, unset: "x" });
});

test.each([
  [{}, 'lacks "name"'],
  [{ name: "a", text: "b" }, 'has "text", but takes "name", "times"'],
  [{ name: "a", times: "2" }, 'wrote "2" to "times", but a sum takes a number'],
  [[], "is a list, but must be a plain object"],
  [undefined, "is undefined, but must be a plain object"],
])("the input %o is refused", async (input, problem) => {
  expect(await failure(graphs.listed.invoke(input))).toMatchObject({
    code: "invalid-input",
    message: `The input to "listed" ${problem}`,
  });
});

test("a schema fills in and transforms, and fields that it does not name are kept", async () => {
  expect(await graphs.checked.invoke({})).toEqual({ text: "anon1" });
  expect(await graphs.checked.invoke({ name: " bo ", times: 4 })).toEqual({ text: "bo5" });
});

test("a schema's issues are the cause", async () => {
  expect(await failure(graphs.checked.invoke({ name: "a" }))).toMatchObject({
    code: "invalid-input",
    cause: [{ path: ["name"] }],
  });
});

test("a schema may be async", async () => {
  expect(await graphs.custom.invoke({ name: async () => ({ value: { name: "x" } }) })).toEqual({ text: "x1" });
});

test("a schema that throws refuses the input", async () => {
  const cause = new Error("boom");
  expect(await failure(graphs.custom.invoke({ name: () => Promise.reject(cause) }))).toMatchObject({
    code: "invalid-input",
    cause,
  });
});

test("an abort does not wait for a schema", async () => {
  const [controller, asked] = [new AbortController(), gate()];
  const call = graphs.custom.invoke({ name: () => (asked.open(), never()) }, { signal: controller.signal });
  await asked.opened;
  controller.abort();
  expect((await failure(call)).code).toBe("aborted");
});
