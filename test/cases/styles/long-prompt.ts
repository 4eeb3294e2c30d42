// expect: ok
import { append, END, state, sum, value } from "graphc";

const S = state({ text: value(""), log: append<string>(), n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (s, run) => {
      const parts: string[] = [];
      for (let i = 0; i < 100; i++) {
        if (run.context.ok()) parts.push(`line ${i}`);
        if (s.log[i]) parts.push(s.log[i]!);
      }
      return { text: parts.join("\n"), n: 1 };
    },
  },
  edges: { work: END },
});
