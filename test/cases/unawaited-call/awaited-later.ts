// expect: ok
import { END, state } from "graphc";

const mail = state({}).graph({ start: "deliver", nodes: { deliver: () => {} }, edges: { deliver: END } });

export default state({}).graph({
  start: "notify",
  nodes: {
    notify: async (_s, run) => {
      const sent = run.call(mail, {});
      await sent;
    },
  },
  edges: { notify: END },
});
