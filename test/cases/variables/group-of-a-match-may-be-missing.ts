// expect: unbounded-loop
// An optional group need not match.
import { END, state, value } from "graphc";

const S = state({ t: value<string | undefined>() }).context<{ ask: (q: string) => Promise<string> }>();

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (_, run) => {
      const m = /(?<a>x)?/.exec(await run.context.ask(""))!;
      return { t: m.groups!.a };
    },
  },
  edges: { work: (s) => (s.t === undefined ? "work" : END) },
});
