// expect: ok
// bounds: steps=3 improve=3
// A deep copy is edited, and `round` rises to three.
import { END, state, value } from "graphc";

type Cv = { summary: string; jobs: { title: string; bullets: string[] }[] };
const S = state({ cv: value<Cv>(), round: value(0) }).context<{
  bullet: (title: string) => Promise<string>;
}>();

export default S.graph({
  input: ["cv"],
  start: "improve",
  nodes: {
    improve: async (s, { context }) => {
      const cv = structuredClone(s.cv);
      let round = s.round;
      for (const job of cv.jobs) {
        if (job.bullets.length < 3) job.bullets.push(await context.bullet(job.title));
      }
      round++;
      return { cv, round };
    },
  },
  edges: {
    improve: (s) => (s.round < 3 && s.cv.jobs.some((j) => j.bullets.length < 3) ? "improve" : END),
  },
});
