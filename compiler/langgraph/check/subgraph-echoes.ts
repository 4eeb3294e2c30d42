// A LangGraph subgraph returns its whole state, so what it was handed in an accumulating field is added a second time.
import type { Field } from "../../graph/graph.js";
import { sharedFields } from "../../graph/queries.js";
import { reachable } from "../../graph/digraph.js";
import type { Flow } from "../../check/model/flow.js";
import { place, RUN } from "../../check/model/places.js";
import { finding, type LangGraphFinding } from "./messages.js";
import { writesIn } from "../read/model.js";

/** `byId` are the fields whose reducer knows an item that it already holds. */
export function checkSubgraphEchoes(flow: Flow, byId: readonly string[]): LangGraphFinding[] {
  return flow.liveNodes().flatMap((index) => {
    const { name, span, child, kind } = flow.nodes[index]!;
    if (!child || kind === "each") return [];
    const { goingIn, comingOut } = sharedFields(flow.graph, child);
    const written = child.nodes.flatMap(writesIn);
    const echoes = (inner: Field): boolean => {
      const { combine, initial } = flow.graph.fields.find((field) => field.name === inner.name)!;
      const accumulates = (combine === "concat" || combine === "add") && !byId.includes(inner.name);
      const isKept = inner.combine === combine || !written.some(({ field }) => field === inner.name);
      if (!accumulates || !isKept || !comingOut.includes(inner)) return false;
      // Messages come with the input. Any other field may well be empty until a node writes it.
      return inner.name === "messages" || Boolean(initial?.value) || isFilledBefore(flow, index, inner.name);
    };
    const fields = goingIn.filter(echoes).map((field) => field.name);
    return fields.length > 0 ? finding("subgraph-echo", span, { node: name, fields }) : [];
  });
}

/** Whether code that can run before a node is seen to put something in a field. */
export function isFilledBefore(flow: Flow, index: number, name: string): boolean {
  return [...reachable(flow.previous(place(index, RUN)), flow.previous)]
    .flatMap((at) => flow.moves[at]!)
    .some(({ writes }) => writes.some(({ field, empty, guessed }) => field === name && !empty && !guessed));
}
