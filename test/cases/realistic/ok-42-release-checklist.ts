// expect: ok
// bounds: steps=5 check=4
// The queue is set to four checks and a copy of it loses one on each lap.
import { append, END, state, value } from "graphc";

const S = state({
  version: value<string>(),
  queue: value<string[]>([]),
  failed: append<string>(),
}).context<{
  runCheck: (name: string, version: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["version"],
  start: "prepare",
  nodes: {
    prepare: () => ({ queue: ["lint", "unit", "e2e", "licences"] }),
    check: async (s, { context }) => {
      const queue = [...s.queue];
      const name = queue.shift()!;
      const passed = await context.runCheck(name, s.version);
      return { queue, failed: passed ? [] : [name] };
    },
  },
  edges: { prepare: "check", check: (s) => (s.queue.length ? "check" : END) },
});
