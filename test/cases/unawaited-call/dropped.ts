// expect: unawaited-call warning
import { END, state } from "graphc";

const mail = state({}).graph({ start: "deliver", nodes: { deliver: () => {} }, edges: { deliver: END } });

export default state({}).graph({
  start: "notify",
  nodes: {
    notify: async (_s, run) => {
      // oxlint-disable-next-line typescript/no-floating-promises
      run.call(mail, {});
    },
  },
  edges: { notify: END },
});
