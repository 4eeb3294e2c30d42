// expect: dropped-route warning
// says: put `return` before it
import { END, goto, state } from "graphc";

export default state({}).graph({
  start: "approve",
  nodes: {
    approve: (_s, run) => {
      if (!run.interrupt<boolean>("Pay?")) goto(END);
    },
    pay: () => {},
  },
  edges: { approve: "pay", pay: END },
});
