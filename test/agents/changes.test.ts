// What `--against` sees of the types that an agent brings, in either library.
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { execute } from "../cli/support.js";
import { makeProject, specFiles, writeFiles } from "../support/project.js";

type Library = "ai" | "langchain";

const spec = (library: Library, text: string) =>
  `import { messages, stateTool, toolAgent } from "graphc/${library}";
  import { z } from "zod";
  const none = ${library === "ai" ? "{}" : "[] as never[]"};
  const S = state({ messages: messages() }).context<{ model: any }>();
  ${text}`;
const agent = (response: string, S = "") => `toolAgent(${S} { tools: none, limit: 3, response: ${response} })`;
const city = (type: string) => `z.object({ city: ${type} })`;
const paying = (library: Library, args: string, body: string, more = "") => `
  const pay = stateTool(S, { name: "pay", description: "Pays.", schema: ${args} }, (_args, _s, run) => ${body});
  export default toolAgent(S, { tools: ${library === "ai" ? "{ pay }" : "[pay]"}, limit: 3, ${more} });`;

/** Each spec has `z.string()` for its type at first. */
const CHANGES: Record<string, [breaks: RegExp | undefined, now: string, (type: string, on: Library) => string]> = {
  same: [undefined, "z.string()", (type) => `export default ${agent(city(type))};`],
  widened: [undefined, "z.string().nullable()", (type) => `export default ${agent(city(type))};`],
  object: [/"response"/, "z.number()", (type) => `export default ${agent(city(type))};`],
  scalar: [/"response"/, "z.number()", (type) => `export default ${agent(type)};`],
  list: [/"response"/, "z.number()", (type) => `export default ${agent(`z.array(${city(type)})`)};`],
  union: [/"response"/, "z.number()", (type) => `export default ${agent(`${city(type)}.nullable()`)};`],
  "own-state": [/"response"/, "z.number()", (type) => `export default ${agent(city(type), "S,")};`],
  subgraph: [
    /"response"/,
    "z.number()",
    (type) =>
      `export default S.graph({ start: "a", nodes: { a: { graph: ${agent(city(type), "S,")} } }, edges: { a: END } });`,
  ],
  called: [
    /"response"/,
    "z.number()",
    (type) => `const inner = ${agent(city(type), "S,")};
    export default S.graph({ start: "a", nodes: { a: async (_s, run) => { await run.call(inner, {}); } }, edges: { a: END } });`,
  ],
  "no-infer-in-a-helper": [
    /"kept"/,
    "z.number()",
    (type) => `const keep = <T,>(_schema: z.ZodType<T>) => value<{ all: NoInfer<T>[] }>({ all: [] });
    export default state({ kept: keep(${city(type)}) }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });`,
  ],
  "answer-in-a-tool": [/answer/, "z.number()", (type, on) => paying(on, "z.object({})", `run.interrupt("?", ${type})`)],
  // A saved call and its approval meet the tool's schema anew, and the model is told if they fail it.
  "approved-arguments": [
    undefined,
    "z.number()",
    (type, on) => paying(on, city(type), '"paid"', "approve: { pay: true }"),
  ],
};
const cases = (["ai", "langchain"] as const).flatMap((library) =>
  Object.entries(CHANGES).map(([name, [breaks, now, text]]) => ({
    name: `${library}-${name}`,
    breaks,
    before: spec(library, text("z.string()", library)),
    after: spec(library, text(now, library)),
  })),
);
const chat = "export default toolAgent({ tools: none, limit: 3 });";
cases.push(
  { name: "to-ai", breaks: /"messages"/, before: spec("langchain", chat), after: spec("ai", chat) },
  { name: "to-langchain", breaks: /"messages"/, before: spec("ai", chat), after: spec("langchain", chat) },
);

const filesAt = (time: "before" | "after") => specFiles(Object.fromEntries(cases.map((one) => [one.name, one[time]])));
const cwd = makeProject({ ...filesAt("before"), ".gitignore": "node_modules" });
for (const args of ["init", "add --all", "commit -m earlier"]) await execute(cwd, "git", args.split(" "));
writeFiles(cwd, filesAt("after"));
const { diagnostics } = await check("specs", { cwd, against: "HEAD" });

test.each(cases)("$name", ({ name, breaks }) => {
  const found = diagnostics.filter(({ file }) => file === `specs/${name}.ts`);
  expect(found.map(({ code, message }) => `${code}: ${message}`)).toEqual(
    breaks ? [expect.stringMatching(new RegExp(`^breaks-threads: .*${breaks.source}`))] : [],
  );
});
