// expect: ok
// bounds: steps=5 coordinator=3
// The coordinator asks for whatever is still null, and each worker writes a string or a number.
import { END, state, value } from "graphc";

const S = state({
  photo: value<string>(),
  title: value<string | null>(null),
  price: value<number | null>(null),
}).context<{
  describe: (photo: string) => Promise<string>;
  appraise: (title: string) => Promise<number>;
}>();

export default S.graph({
  input: ["photo", "title", "price"],
  start: "coordinator",
  nodes: {
    coordinator: (s, run) => {
      run.emit({ title: s.title, price: s.price });
    },
    name: async (s, { context }) => ({ title: (await context.describe(s.photo)).trim() }),
    appraise: async (s, { context }) => ({
      price: Math.round(await context.appraise(s.title ?? "")),
    }),
  },
  edges: {
    coordinator: (s) => (s.title === null ? "name" : s.price == null ? "appraise" : END),
    name: "coordinator",
    appraise: "coordinator",
  },
});
