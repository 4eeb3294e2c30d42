// expect: state-mutation
// The payload holds a row of the state, and the worker deletes a key from it.
import { append, END, send, state, value } from "graphc";

type Row = { id: string; note: string; ssn?: string };
const S = state({ rows: value<Row[]>(), labels: append<string>() }).context<{
  label: (json: string) => Promise<string>;
}>();

function scrub(row: Row): string {
  delete row.ssn;
  return JSON.stringify(row);
}

export default S.graph({
  input: ["rows"],
  start: (s) => s.rows.slice(0, 20).map((row, position) => send("label", { row, position })),
  nodes: {
    label: {
      each: async (p: { row: Row; position: number }, run) => ({
        labels: [`${p.position}: ${await run.context.label(scrub(p.row))}`],
      }),
    },
  },
  edges: { label: END },
});
