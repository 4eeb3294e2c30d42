// What a write does to each kind of field. A field that an update leaves out keeps its value.
import { append, END, merge, overwrite, reducer, state, sum, value } from "graphc";

const Tour = state({
  foo: value(0),
  bar: append<string>(),
  writes: sum(),
  settings: merge({ tone: "plain", length: 100 }),
  highest: reducer((best: number, score: number) => Math.max(best, score), 0),
  scratch: append<string>(),
});

export default Tour.graph({
  start: "first",
  nodes: {
    first: () => ({ foo: 10, bar: ["hello"], writes: 1, highest: 7, scratch: ["draft"] }),
    second: () => ({ foo: 20, bar: ["world"], writes: 1, highest: 3 }),
    third: () => ({ settings: { tone: "warm" }, scratch: overwrite([]) }),
  },
  edges: {
    first: "second",
    second: "third",
    third: END,
  },
});
