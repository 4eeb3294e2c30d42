// expect: read-before-write
// When the profile service fails, the path through `log` reaches `greet` with no profile.
import { append, END, state, value, type StateOf } from "graphc";

const S = state({
  userId: value<string>(),
  profile: value<{ name: string }>(),
  problems: append<string>(),
  greeting: value(""),
}).context<{
  profile: (id: string) => Promise<{ name: string }>;
  llm: (p: string) => Promise<string>;
}>();
const promptFor = ({ profile }: StateOf<typeof S>) => `Greet ${profile.name} warmly.`;

export default S.graph({
  input: ["userId"],
  output: ["greeting"],
  start: "load",
  nodes: {
    load: {
      run: async (s, r) => ({ profile: await r.context.profile(s.userId) }),
      retry: { attempts: 3 },
      onError: "log",
    },
    log: (_s, r) => ({ problems: [String(r.error)] }),
    greet: async (s, r) => ({ greeting: await r.context.llm(promptFor(s)) }),
  },
  edges: { load: "greet", log: "greet", greet: END },
});
