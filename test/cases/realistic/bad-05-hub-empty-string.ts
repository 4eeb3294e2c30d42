// expect: unbounded-loop
// The hub tests truthiness, and the model may give an empty title every time.
import { END, state, value } from "graphc";

const S = state({
  photo: value<string>(),
  title: value<string | undefined>(),
  tags: value<string[] | undefined>(),
}).context<{
  describe: (photo: string) => Promise<string>;
  tag: (photo: string) => Promise<string[]>;
}>();

export default S.graph({
  input: ["photo"],
  start: "hub",
  nodes: {
    hub: () => {},
    name: async (s, { context }) => ({ title: await context.describe(s.photo) }),
    tag: async (s, { context }) => ({ tags: await context.tag(s.photo) }),
  },
  edges: { hub: (s) => (!s.title ? "name" : !s.tags ? "tag" : END), name: "hub", tag: "hub" },
});
