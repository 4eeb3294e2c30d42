// expect: broken-rule
// A read that fails has started, and has set no flag.
import { END, state, value } from "graphc";

const S = state({ hasRead: value(false), wantsInbox: value(false) });

export default S.graph({
  start: (s) => (s.wantsInbox ? "readInbox" : "draft"),
  nodes: { readInbox: { run: () => ({ hasRead: true }), onError: "draft" }, draft: () => {}, sendMail: () => {} },
  edges: { readInbox: "draft", draft: (s) => (s.hasRead ? END : "sendMail"), sendMail: END },
  rules: { sendMail: { notAfter: "readInbox" } },
});
