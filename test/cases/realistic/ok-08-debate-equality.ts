// expect: ok
// bounds: steps=8 pro=3 con=3
// `round` is reset to 0 on every run and goes up by one until it equals 3.
import { append, END, overwrite, state, value } from "graphc";

const ROUNDS = 3;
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
    open: (s) => ({ round: 0, speeches: overwrite([s.motion]) }),
    pro: async (s, { context }) => ({ speeches: [await context.speak("pro", s.speeches)] }),
    con: async (s, { context }) => ({
      speeches: [await context.speak("con", s.speeches)],
      round: s.round + 1,
    }),
    judge: async (s, { context }) => ({ verdict: await context.speak("judge", s.speeches) }),
  },
  edges: {
    open: "pro",
    pro: "con",
    con: (s) => (s.round === ROUNDS ? "judge" : "pro"),
    judge: END,
  },
});
