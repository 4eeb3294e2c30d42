import { append, END, state } from "graphc";

export default state({ log: append<string>() }).graph({
  start: "first",
  nodes: { first: () => ({ log: ["kept"] }), second: () => Promise.reject(new Error("no")) },
  edges: { first: "second", second: END },
});
