// The parts of a machine that serve threads which an earlier build has saved.
import type { Proof } from "../graph/proof.js";
import { dataText, type Names } from "./text.js";

export function changeMembers({ graph, ahead: { reads, writes } }: Proof, names: Names): string[] {
  const text = (data: unknown): string => dataText(data, (name) => names.target(name));
  const types = graph.migration?.savedTypes ?? {};
  const members = [
    reads.length > 0 &&
      `// A thread that is older than one of these fields cannot go on from here without it.\nreadsAhead: ${text(reads)}`,
    writes.length > 0 && `// From here, the field is sure to be written.\nwritesAhead: ${text(writes)}`,
    Object.keys(types).length > 0 &&
      `// What a thread of a lower version may hold beside its state.\nsavedTypes: ${text(types)}`,
  ];
  return members.filter((member) => member !== false);
}
