// expect: state-mutation
// A subarray shares its bytes.
import { END, state, value } from "graphc";

const S = state({ docs: value<{ n: number; tags: string[] }[]>([]), buf: value(new Uint8Array(4)) });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      s.buf.subarray(1).fill(0);
    },
  },
  edges: { work: END },
});
