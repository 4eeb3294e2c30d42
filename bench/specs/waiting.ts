import { append, END, state } from "graphc";

export default state({ log: append<string>() })
  .context<{ wait: () => Promise<void> }>()
  .graph({
    start: "first",
    nodes: {
      first: async () => ({ log: ["first"] }),
      second: async (_s, { context }) => (await context.wait(), { log: ["second"] }),
    },
    edges: { first: "second", second: END },
  });
