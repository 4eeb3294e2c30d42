// expect: unbounded-loop
// `round` is never reset, so a second run on the thread starts at 3 and never equals 3 again.
import { append, END, overwrite, state, value } from "graphc";

const S = state({
  motion: value<string>(),
  round: value(0),
  speeches: append<string>(),
  verdict: value(""),
}).context<{
  speak: (role: string, sofar: readonly string[]) => Promise<string>;
}>();

export default S.graph({
  input: ["motion"],
  start: "open",
  nodes: {
    open: (s) => ({ speeches: overwrite([s.motion]), verdict: "" }),
    pro: async (s, r) => ({ speeches: [await r.context.speak("pro", s.speeches)] }),
    con: async (s, r) => ({
      speeches: [await r.context.speak("con", s.speeches)],
      round: s.round + 1,
    }),
    judge: async (s, r) => ({ verdict: await r.context.speak("judge", s.speeches) }),
  },
  edges: { open: "pro", pro: "con", con: (s) => (s.round === 3 ? "judge" : "pro"), judge: END },
});
