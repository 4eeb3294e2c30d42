// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare function decide(): Promise<{ kind: "go"; to: "a" | "b" } | { kind: "stop" }>;

export default S.graph({
  start: async () => {
    const result = await decide();
    return result.kind === "go" ? result.to : END;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
