// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

function retrying<A extends unknown[], T>(fn: (...args: A) => Promise<T>, tries = 50) {
  return async (...args: A): Promise<T> => {
    let last: unknown;
    for (let i = 0; i < tries; i++) {
      try {
        return await fn(...args);
      } catch (error) {
        last = error;
      }
    }
    throw last;
  };
}

export default S.graph({
  start: "work",
  nodes: {
    work: retrying(async () => {
      await fetch(process.argv[2]!);
      return { n: 1 };
    }),
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
