// expect: ok
// The phase only moves forward through the enum, and Done leaves the graph.
import { append, END, state, value } from "graphc";

enum Phase {
  Verify,
  Provision,
  Welcome,
  Done,
}
const S = state({
  email: value<string>(),
  phase: value<Phase>(Phase.Verify),
  log: append<string>(),
}).context<{
  act: (what: string, email: string) => Promise<string>;
}>();

export default S.graph({
  input: ["email"],
  start: "advance",
  nodes: {
    advance: async (s, { context }) => {
      switch (s.phase) {
        case Phase.Verify:
          return { phase: Phase.Provision, log: [await context.act("verify", s.email)] };
        case Phase.Provision:
          return { phase: Phase.Welcome, log: [await context.act("provision", s.email)] };
        default:
          return { phase: Phase.Done, log: [await context.act("welcome", s.email)] };
      }
    },
  },
  edges: { advance: (s) => (s.phase === Phase.Done ? END : "advance") },
});
