// expect: state-mutation
// The transcript keeps the state's list and pushes onto it.
import { END, state, value } from "graphc";

class Transcript {
  constructor(private readonly lines: string[]) {}
  say(who: string, text: string) {
    this.lines.push(`${who}: ${text}`);
    return this;
  }
  toString() {
    return this.lines.join("\n");
  }
}
const S = state({
  message: value<string>(),
  lines: value<string[]>([]),
  reply: value(""),
}).context<{ llm: (p: string) => Promise<string> }>();

export default S.graph({
  input: ["message"],
  start: "reply",
  nodes: {
    reply: async (s, { context }) => {
      const prompt = new Transcript(s.lines).say("user", s.message).toString();
      return { reply: await context.llm(prompt) };
    },
    record: (s) => ({ lines: [...s.lines, `user: ${s.message}`, `bot: ${s.reply}`] }),
  },
  edges: { reply: "record", record: END },
});
