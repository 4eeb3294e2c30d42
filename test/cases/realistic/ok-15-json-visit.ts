// expect: ok
// bounds: steps=4 extract=3
// The node gives up on its third visit.
import { END, goto, state, value } from "graphc";

const S = state({
  text: value<string>(),
  parsed: value<unknown>(null),
  problem: value(""),
}).context<{
  llm: (prompt: string) => Promise<string>;
  alert: (message: string) => Promise<void>;
}>();

export default S.graph({
  input: ["text"],
  start: "extract",
  nodes: {
    extract: async (s, run) => {
      const raw = await run.context.llm(`${s.text}\n${s.problem}`);
      try {
        return goto(END, { parsed: JSON.parse(raw) as unknown });
      } catch (e) {
        if (run.visit >= 3) return goto("giveUp", { problem: String(e) });
        return goto("extract", { problem: String(e) });
      }
    },
    giveUp: async (s, run) => {
      await run.context.alert(s.problem);
    },
  },
  edges: { giveUp: END },
});
