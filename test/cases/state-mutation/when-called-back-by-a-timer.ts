// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ log: value<string[]>([]) }).graph({
  start: "poll",
  nodes: {
    poll: (s) => {
      const check = (isFirst?: boolean): void => {
        if (!isFirst) s.log.push("again");
        setTimeout(check, 5);
      };
      check(true);
    },
  },
  edges: { poll: END },
});
