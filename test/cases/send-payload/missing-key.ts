// expect: send-payload
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() });

const tasks = () => [send("work", { id: "a" })];

export default S.graph({
  start: () => tasks(),
  nodes: { work: { each: ({ id, text }: { id: string; text: string }) => ({ log: [id, text] }), limit: 1 } },
  edges: { work: END },
});
