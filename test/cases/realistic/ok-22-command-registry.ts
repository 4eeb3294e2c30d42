// expect: ok
// bounds: steps=8 decide=4
// `turns` rises on each decision, and the handlers in the Map only read their argument.
import { END, state, sum, value } from "graphc";

type Handler = (lines: readonly string[]) => string[];
const handlers = new Map<string, Handler>();
handlers.set("dedupe", (lines) => [...new Set(lines)]);
handlers.set("sort", (lines) => lines.slice().sort());
handlers.set("trim", (lines) => lines.map((l) => l.trim()).filter(Boolean));

const S = state({ lines: value<string[]>(), op: value(""), turns: sum() }).context<{
  pick: (sample: string) => Promise<string>;
}>();

export default S.graph({
  input: ["lines"],
  start: "decide",
  nodes: {
    decide: async (s, { context }) => ({
      op: await context.pick(s.lines.slice(0, 5).join("\n")),
      turns: 1,
    }),
    apply: (s) => {
      const handler = handlers.get(s.op);
      return handler ? { lines: handler(s.lines) } : {};
    },
  },
  edges: { decide: "apply", apply: (s) => (s.op === "done" || s.turns >= 4 ? END : "decide") },
});
