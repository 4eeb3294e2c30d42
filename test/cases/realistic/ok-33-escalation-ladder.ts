// expect: ok
// bounds: steps=6 handle=3
// The level climbs bot, agent, manager through a table, and the manager's turn is the last.
import { END, state, value } from "graphc";

type Level = "bot" | "agent" | "manager";
const ABOVE = { bot: "agent", agent: "manager", manager: "manager" } as const;
const S = state({
  issue: value<string>(),
  level: value<Level>("bot"),
  resolved: value(false),
}).context<{
  handle: (level: Level, issue: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["issue"],
  start: "intake",
  nodes: {
    intake: () => ({ level: "bot" as const, resolved: false }),
    handle: async (s, { context }) => ({ resolved: await context.handle(s.level, s.issue) }),
    escalate: (s) => ({ level: ABOVE[s.level] }),
  },
  edges: {
    intake: "handle",
    handle: (s) => (s.resolved || s.level === "manager" ? END : "escalate"),
    escalate: "handle",
  },
});
