// expect: ok
// bounds: work=3
// The result is changed, and the settings are not.
import { END, state, sum } from "graphc";
const CONFIG = { max: 3, model: "m", stops: ["a"] };
declare function complete(o: object): Promise<object>;
const cache = new Map<string, any>();
const S = state({ n: sum() });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async () => {
      cache.set("a", await complete(CONFIG));
      cache.get("a").hits.push(1);
      return { n: 1 };
    },
  },
  edges: { work: (s) => (s.n < CONFIG.max ? "work" : END) },
});
