// A LangGraph subgraph returns its whole state, so what it was handed in an accumulating field is added a second time.
import { sharedFields, type Field } from "../../graph/graph.js";
import { reachable } from "../../graph/digraph.js";
import { place, RUN, type Flow } from "../../check/model/flow.js";
import { finding, type LangGraphFinding } from "./messages.js";

/** `byId` are the fields whose reducer knows an item that it already holds. */
export function checkSubgraphEchoes(flow: Flow, byId: readonly string[]): LangGraphFinding[] {
  return flow.liveNodes().flatMap((index) => {
    const { name, span, child, kind } = flow.nodes[index]!;
    if (!child || kind === "each") return [];
    const { goingIn, comingOut } = sharedFields(flow.graph, child);
    const earlier = [...reachable(flow.previous(place(index, RUN)), flow.previous)].flatMap((at) => flow.moves[at]!);
    const echoes = (inner: Field): boolean => {
      const { combine, initial } = flow.graph.fields.find((field) => field.name === inner.name)!;
      const writes = (all: Flow["moves"][number][number]["writes"]): boolean =>
        all.some(({ field, empty, guessed }) => field === inner.name && !empty && !guessed);
      const isKept =
        inner.combine === combine ||
        !child.nodes.some(({ outcomes }) =>
          outcomes.some((one) => one.writes.some(({ field }) => field === inner.name)),
        );
      // Messages come with the input. Any other field may well be empty until a node writes it.
      const isFilled =
        inner.name === "messages" || Boolean(initial?.value) || earlier.some((move) => writes(move.writes));
      return (
        (combine === "concat" || combine === "add") &&
        !byId.includes(inner.name) &&
        comingOut.includes(inner) &&
        isKept &&
        isFilled
      );
    };
    const fields = goingIn.filter(echoes).map((field) => field.name);
    return fields.length > 0 ? finding("subgraph-echo", span, { node: name, fields }) : [];
  });
}
