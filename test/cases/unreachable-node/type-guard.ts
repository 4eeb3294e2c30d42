// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

const isName = (text: string): text is "a" | "b" => ["a", "b"].includes(text);

export default S.graph({
  start: async (_s, run) => {
    const text = await run.context.ask();
    return isName(text) ? text : END;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
