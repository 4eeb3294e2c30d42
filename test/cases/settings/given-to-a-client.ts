// expect: ok
// bounds: work=3
// The client's reply is changed, and the settings are not.
import { END, state, sum } from "graphc";
const CONFIG = { max: 3, model: "m", stops: ["a"] };
declare class Chat {
  constructor(o: object);
  invoke(p: string): Promise<{ meta: Record<string, any>; tags: string[] }>;
}
const model = new Chat(CONFIG);
const S = state({ n: sum() });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (_, run) => {
      const r = await model.invoke("x");
      r.meta[run.node] = 1;
      return { n: 1 };
    },
  },
  edges: { work: (s) => (s.n < CONFIG.max ? "work" : END) },
});
