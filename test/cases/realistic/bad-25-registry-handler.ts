// expect: state-mutation
// The "newest" handler in the Map reverses the state's list in place.
import { END, state, value } from "graphc";

const views = new Map<string, (events: string[]) => string[]>();
views.set("errors", (events) => events.filter((e) => e.startsWith("ERR")));
views.set("newest", (events) => events.reverse().slice(0, 10));

const S = state({
  events: value<string[]>(),
  question: value<string>(),
  view: value(""),
  shown: value(""),
}).context<{
  pick: (question: string) => Promise<string>;
}>();

export default S.graph({
  input: ["events", "question"],
  start: "choose",
  nodes: {
    choose: async (s, { context }) => ({ view: await context.pick(s.question) }),
    render: (s) => ({ shown: views.get(s.view)?.(s.events).join("\n") ?? "No such view." }),
  },
  edges: { choose: "render", render: END },
});
