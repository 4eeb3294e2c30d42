import { append, END, state } from "graphc";
import { messages } from "graphc/langchain";
import child from "./child.js";
import echo from "./echo.js";

export default state({ log: append<string>(), messages: messages() }).graph({
  start: "inner",
  nodes: {
    inner: { graph: child, keepWrites: true, onError: "ask" },
    ask: {
      timeout: 60_000,
      run: (_s, run) => ({ messages: run.interrupt<string>({ text: "name?", at: Math.random() }) }),
    },
    call: async (_s, run) => {
      const n = Math.random();
      await run.call(echo, { n });
      return { log: [run.interrupt<string>("sure?") + String(n < 1)] };
    },
  },
  edges: { inner: END, ask: "call", call: END },
});
