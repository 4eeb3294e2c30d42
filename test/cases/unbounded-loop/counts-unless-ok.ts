// expect: ok
// bounds: steps=6
import { END, state, value } from "graphc";

const S = state({ rev: value(0), ok: value(false) }).context<{ f(): Promise<{ ok: boolean }> }>();
export default S.graph({
  start: "w",
  nodes: {
    w: () => {},
    g: async (s, r) => {
      const { ok } = await r.context.f();
      return { ok, rev: ok ? s.rev : s.rev + 1 };
    },
  },
  edges: { w: "g", g: (s) => (s.ok || s.rev >= 3 ? END : "w") },
});
