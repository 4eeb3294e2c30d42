// What a small graph costs before it does any work: bytes in a bundle, and the start of a process.
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build, transformSync } from "esbuild";
import { inFolder, show, type Target } from "./measure.js";
import { makeProject, timeCommands } from "./processes.js";

/** The last three steps of the loop in specs/loop.ts, as a whole program on each engine. */
const PROGRAMS = {
  graphc: `import loop from "./generated/loop.js";
    const { count } = await loop.invoke({ count: 997 });`,
  XState: `import { assign, createActor, createMachine, fromPromise, toPromise } from "xstate";
    const step = fromPromise(async () => 1);
    const add = assign({ count: ({ context, event }) => context.count + event.output });
    const states = {
      step: { invoke: { src: step, onDone: { target: "route", actions: add } } },
      route: { always: [{ guard: ({ context }) => context.count >= 1000, target: "done" }, { target: "step" }] },
      done: { type: "final" },
    };
    const machine = createMachine({ context: { count: 997 }, initial: "step", output: ({ context }) => context, states });
    const { count } = await toPromise(createActor(machine).start());`,
  "LangGraph.js": `import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
    const { count } = await new StateGraph(Annotation.Root({ count: Annotation({ reducer: (a, b) => a + b, default: () => 0 }) }))
      .addNode("step", async () => ({ count: 1 }))
      .addEdge(START, "step")
      .addConditionalEdges("step", (s) => (s.count >= 1000 ? END : "step"))
      .compile()
      .invoke({ count: 997 });`,
};

export function weight(): Promise<Target[]> {
  return inFolder(async (cwd) => {
    makeProject(cwd);
    for (const folder of ["specs", "generated"]) {
      const source = fs.readFileSync(path.join(import.meta.dirname, folder, "loop.ts"), "utf8");
      fs.mkdirSync(path.join(cwd, folder));
      fs.writeFileSync(path.join(cwd, folder, "loop.js"), transformSync(source, { loader: "ts" }).code);
    }
    console.log("\nA small graph with its engine, minified and gzipped");
    const sizes: number[] = [];
    const commands: Record<string, string[]> = { "an empty module": ["empty.js"] };
    for (const [index, [name, program]] of Object.entries(PROGRAMS).entries()) {
      const file = path.join(cwd, `${index}.js`);
      fs.writeFileSync(file, `${program}\nif (count !== 1000) throw new Error(count);`);
      const { outputFiles } = await build({
        entryPoints: [file],
        bundle: true,
        minify: true,
        write: false,
        format: "esm",
      });
      sizes.push(show(name, gzipSync(outputFiles[0]!.contents, { level: 9 }).length / 1000, "kB"));
      commands[name] = [file];
      if (name === "graphc") fs.writeFileSync(path.join(cwd, "bundle.js"), outputFiles[0]!.contents);
    }
    console.log("\nStart a process, import that graph from node_modules, and run it");
    commands["graphc, bundled"] = ["bundle.js"];
    const [empty = 0, ours = 0, , peer = 0, bundled = 0] = timeCommands(cwd, 41, commands);
    return [
      { what: "graphc's bundle, kB", value: sizes[0]!, atMost: 5 },
      { what: "start, graphc ÷ an empty module", value: ours / empty, atMost: 1.25 },
      { what: "start, graphc bundled ÷ an empty module", value: bundled / empty, atMost: 1.25 },
      { what: "start, LangGraph.js ÷ an empty module", value: peer / empty },
    ];
  });
}
