// expect: unbounded-loop
// The constant list of models gains an entry whenever a provider suggests another, so the index may never reach its end.
import { END, state, value } from "graphc";

const MODELS = ["large", "medium", "small"];
const S = state({ prompt: value<string>(), at: value(0), text: value("") }).context<{
  complete: (model: string, prompt: string) => Promise<{ text: string; tryInstead?: string }>;
}>();
const remember = (known: string[], model?: string) => model && known.push(model);

export default S.graph({
  input: ["prompt"],
  start: "init",
  nodes: {
    init: () => ({ at: 0 }),
    call: async (s, { context }) => {
      const { text, tryInstead } = await context.complete(MODELS[s.at], s.prompt);
      remember(MODELS, tryInstead);
      return { text, at: s.at + 1 };
    },
  },
  edges: { init: "call", call: (s) => (!s.text && s.at < MODELS.length ? "call" : END) },
});
