// expect: ok
import { END, goto, state } from "graphc";

export default state({}).graph({
  start: "approve",
  nodes: {
    approve: (_s, run) => {
      const stop = goto(END);
      return run.interrupt<boolean>("Pay?") ? undefined : stop;
    },
    pay: () => {},
  },
  edges: { approve: "pay", pay: END },
});
