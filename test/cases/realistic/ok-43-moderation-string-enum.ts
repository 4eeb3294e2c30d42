// expect: ok
// bounds: steps=6
// The stage goes from Screen to Publish, perhaps by way of Redact, and never back.
import { END, state, value } from "graphc";

enum Stage {
  Screen = "screen",
  Redact = "redact",
  Publish = "publish",
}
const S = state({ post: value<string>(), stage: value<Stage>(Stage.Screen) }).context<{
  hasPii: (t: string) => Promise<boolean>;
  publish: (t: string) => Promise<void>;
}>();

export default S.graph({
  input: ["post"],
  start: "dispatch",
  nodes: {
    dispatch: () => {},
    screen: async (s, r) => ({
      stage: (await r.context.hasPii(s.post)) ? Stage.Redact : Stage.Publish,
    }),
    redact: (s) => ({ post: s.post.replace(/\S+@\S+/g, "[email]"), stage: Stage.Publish }),
    publish: async (s, r) => {
      await r.context.publish(s.post);
      return { stage: Stage.Screen };
    },
  },
  edges: {
    dispatch: {
      route: (s) => s.stage,
      to: { [Stage.Screen]: "screen", [Stage.Redact]: "redact", [Stage.Publish]: "publish" },
    },
    screen: "dispatch",
    redact: "dispatch",
    publish: END,
  },
});
