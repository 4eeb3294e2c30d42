// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({
  status: value<"new" | "ok" | "bad">("new"),
  tries: value(0),
  error: value<string | null>(null),
}).context<{ go(): Promise<void> }>();
export default S.graph({
  start: "try",
  nodes: {
    try: async (s, { context }) => {
      try {
        await context.go();
        return { status: "ok", error: null };
      } catch (e) {
        return { status: "bad", tries: s.tries + 1, error: String(e) };
      }
    },
  },
  edges: {
    try: (s) => {
      switch (s.status) {
        case "ok":
          return END;
        case "bad":
          return s.tries < 3 ? "try" : END;
        default:
          throw new Error("x");
      }
    },
  },
});
