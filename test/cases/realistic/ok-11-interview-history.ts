// expect: ok
// bounds: steps=8 ask=4 answer=4
// The plain history gains two turns on each lap, and the interview stops at eight.
import { append, END, state, value } from "graphc";

type Turn = { role: "analyst" | "expert"; text: string };
const S = state({ subject: value<string>(), history: append<Turn>() }).context<{
  chat: (prompt: string) => Promise<string>;
}>();

function render(turns: readonly Turn[]): string {
  let out = "";
  for (const { role, text } of turns) out += `${role.toUpperCase()}: ${text.trim()}\n`;
  return out;
}

export default S.graph({
  input: ["subject"],
  start: "ask",
  nodes: {
    ask: async (s, r) => ({
      history: [{ role: "analyst" as const, text: await r.context.chat(s.subject + render(s.history)) }],
    }),
    answer: async (s, r) => ({
      history: [{ role: "expert" as const, text: await r.context.chat(render(s.history)) }],
    }),
  },
  edges: { ask: "answer", answer: (s) => (s.history.length >= 8 ? END : "ask") },
});
