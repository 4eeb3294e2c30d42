import { append, END, state, value } from "graphc";

export default state({ turns: value<number>(), messages: append<{ role: string; content: string }>() })
  .context<{ say: (turn: number) => string }>()
  .graph({
    input: ["turns"],
    start: "speak",
    nodes: {
      speak: {
        limit: 10_000,
        run: async (_s, { context, visit }) => ({ messages: [{ role: "ai", content: context.say(visit) }] }),
      },
    },
    edges: { speak: (s) => (s.messages.length >= s.turns ? END : "speak") },
  });
