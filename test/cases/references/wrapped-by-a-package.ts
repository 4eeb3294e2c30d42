// expect: state-mutation
// A wrapper with no body may call the function that it is given.
import { append, END, state } from "graphc";

declare function traced<T>(fn: T): T;
export default state({ log: append<string>() }).graph({
  input: [],
  start: "work",
  nodes: {
    work: traced((s: { log: string[] }) => {
      s.log.push("x");
    }),
  },
  edges: { work: END },
});
