// expect: ok
// What the person saw is what is sent.
import { END, state, value } from "graphc";
declare function connect(): Promise<{ draft(): Promise<string>; send(d: string): Promise<string> }>;
const S = state({ t: value(""), out: value("") });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (_, run) => {
      const c = await connect();
      const d = await run.once("d", () => c.draft());
      return run.interrupt<boolean>(d) ? { out: await c.send(d) } : {};
    },
  },
  edges: { work: END },
});
