// expect: ok
// bounds: steps=4 call=3
// The index walks a constant list of three models.
import { append, END, state, value } from "graphc";

const MODELS = ["large", "medium", "small"] as const;
const S = state({
  prompt: value<string>(),
  modelIndex: value(0),
  output: value<string | null>(null),
  errors: append<string>(),
}).context<{
  complete: (model: string, prompt: string) => Promise<string>;
}>();

export default S.graph({
  input: ["prompt"],
  start: "init",
  nodes: {
    init: () => ({ modelIndex: 0, output: null }),
    call: async (s, { context }) => {
      try {
        return {
          output: await context.complete(MODELS[s.modelIndex], s.prompt),
          modelIndex: s.modelIndex + 1,
        };
      } catch (err) {
        return { errors: [String(err)], modelIndex: s.modelIndex + 1 };
      }
    },
  },
  edges: {
    init: "call",
    call: (s) => (s.output === null && s.modelIndex < MODELS.length ? "call" : END),
  },
});
