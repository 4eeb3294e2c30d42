// expect: unbounded-loop
// A failed verification sends the phase back to Build with nothing counted.
import { END, state, value } from "graphc";

enum Phase {
  Build,
  Deploy,
  Verify,
  Done,
}
const S = state({ service: value<string>(), phase: value<Phase>(Phase.Build) }).context<{
  act: (what: string, service: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["service"],
  start: "advance",
  nodes: {
    advance: async (s, { context }) => {
      const ok = await context.act(Phase[s.phase], s.service);
      switch (s.phase) {
        case Phase.Build:
          return { phase: ok ? Phase.Deploy : Phase.Done };
        case Phase.Deploy:
          return { phase: Phase.Verify };
        default:
          return { phase: ok ? Phase.Done : Phase.Build };
      }
    },
  },
  edges: { advance: (s) => (s.phase === Phase.Done ? END : "advance") },
});
