import { append, END, goto, merge, reducer, send, state, sum, value } from "graphc";
import { z } from "zod";
import child from "./child.js";

export default state({
  items: value<number[]>(),
  total: sum(),
  log: append<string>(),
  seen: merge<Record<string, boolean>>(),
  most: reducer((most: number, item: number) => Math.max(most, item), 0),
}).graph({
  input: ["items"],
  inputSchema: z.object({ items: z.array(z.number()).default([1, 2]) }),
  start: (s) => [...s.items.map((item) => send("add", item)), "fail"],
  nodes: {
    add: { limit: 9, each: (item: number) => ({ total: item, most: item, seen: { [item]: true } }) },
    fail: { run: () => Promise.reject(new Error("no")), retry: { attempts: 2, delay: 1 }, onError: "meet" },
    meet: { join: true, run: () => goto("inner", { log: ["met"] }) },
    inner: { graph: child },
    call: { limit: { max: 1, else: END }, run: (_s, run) => run.call(child, {}) },
  },
  edges: {
    add: { route: () => ["on"], to: { on: "meet" } },
    fail: "meet",
    inner: { route: (s) => s.total > 0, to: { true: "call", false: END } },
    call: "call",
  },
});
