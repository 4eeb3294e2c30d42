// expect: unbounded-loop
import { END, state, sum, value } from "graphc";

const S = state({ rev: sum(), verdict: value<"pass" | "fail" | "unsure">() }).context<{
  f(): Promise<"pass" | "fail" | "unsure">;
}>();
export default S.graph({
  start: "w",
  nodes: {
    w: () => {},
    g: async (_s, r) => {
      const verdict = await r.context.f();
      return { verdict, rev: verdict === "fail" ? 1 : 0 };
    },
  },
  edges: { w: "g", g: (s) => (s.verdict === "pass" || s.rev >= 3 ? END : "w") },
});
