// Small LangGraph programs in one project, which is audited once and can also be run.
import { audit } from "graphc/compiler";
import { importFrom, makeProject, stripTypes } from "../support/project.js";

export const IMPORTS = `import {
  Annotation, Command, END, interrupt, MemorySaver, MessagesAnnotation, MessagesValue, Overwrite,
  ReducedValue, Send, START, StateGraph, StateSchema,
} from "@langchain/langgraph";
import { z } from "zod";
`;

/** Each program has a state `S`, unless it declares one of its own, and `say`, which makes a node that logs a word. */
const COMMON = `
const list = () => Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] });
const S = Annotation.Root({
  log: list(),
  pick: Annotation<string>,
  text: Annotation<string>,
  tries: Annotation<number>({ reducer: (_, next) => next, default: () => 0 }),
});
const say = (word: string) => () => ({ log: [word] });
`;

export async function audited(programs: Record<string, string>) {
  const cwd = makeProject(
    Object.fromEntries(Object.entries(programs).map(([name, text]) => [`${name}.ts`, IMPORTS + COMMON + text])),
  );
  const report = await audit(".", { cwd });
  stripTypes(cwd);
  return {
    cwd,
    findings: (name: string) => report.diagnostics.filter(({ file }) => file === `${name}.ts`),
    graphs: (name: string) => report.graphs.filter(({ file }) => file === `${name}.ts`),
    load: async (name: string) => (await importFrom(cwd, `${name}.js`)).graph,
  };
}
