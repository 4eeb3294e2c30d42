// expect: ok
// bounds: talk=6
import { generateText } from "ai";
import { END } from "graphc";
import { inRun } from "graphc/ai";
import { S } from "./shared.js";

export default S.graph({
  start: "talk",
  nodes: {
    talk: async (s, run) => {
      const { text } = await generateText({ model: inRun(run, run.context.model), messages: s.messages });
      return { messages: { role: "assistant", content: text } };
    },
  },
  edges: { talk: (s) => (s.messages.length < 6 ? "talk" : END) },
});
