// expect: ok
// bounds: steps=3
// The appraisal is read only if the loan is secured, which is when it was written.
import { END, state, value } from "graphc";

const S = state({
  applicant: value<string>(),
  secured: value<boolean>(),
  score: value<number>(),
  appraisal: value<number>(),
  offer: value(0),
}).context<{
  bureau: (who: string) => Promise<number>;
  appraise: (who: string) => Promise<number>;
}>();

export default S.graph({
  input: ["applicant", "secured"],
  output: ["offer"],
  start: "credit",
  nodes: {
    credit: async (s, { context }) => ({ score: await context.bureau(s.applicant) }),
    appraise: async (s, { context }) => ({ appraisal: await context.appraise(s.applicant) }),
    decide: (s) => {
      const collateral = s.secured ? s.appraisal * 0.8 : 0;
      return { offer: s.score * 10 + collateral };
    },
  },
  edges: { credit: (s) => (s.secured ? "appraise" : "decide"), appraise: "decide", decide: END },
});
