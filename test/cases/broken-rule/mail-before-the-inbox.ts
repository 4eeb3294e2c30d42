// expect: ok
// The flag that the inbox sets keeps the run from the mail.
import { END, state, value } from "graphc";

const S = state({ hasRead: value(false), wantsInbox: value(false) });

export default S.graph({
  start: (s) => (s.wantsInbox ? "readInbox" : "draft"),
  nodes: { readInbox: { run: () => ({ hasRead: true }) }, draft: () => {}, sendMail: () => {} },
  edges: { readInbox: "draft", draft: (s) => (s.hasRead ? END : "sendMail"), sendMail: END },
  rules: { sendMail: { notAfter: "readInbox" } },
});
