// expect: ok
// bounds: work=3
// The result is changed, and the settings are not.
import { END, state, sum } from "graphc";
const CONFIG = { max: 3, model: "m", stops: ["a"] };
declare function complete(o: object): Promise<any>;
const S = state({ n: sum() });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async () => {
      const r = await complete(CONFIG);
      r.choices.sort();
      return { n: 1 };
    },
  },
  edges: { work: (s) => (s.n < CONFIG.max ? "work" : END) },
});
