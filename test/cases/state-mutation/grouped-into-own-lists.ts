// expect: ok
import { END, state, value } from "graphc";

const S = state({ items: value<{ kind: string }[]>([]) });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const groups: Record<string, { kind: string }[]> = {};
      for (const item of s.items) (groups[item.kind] ??= []).push(item);
    },
  },
  edges: { work: END },
});
