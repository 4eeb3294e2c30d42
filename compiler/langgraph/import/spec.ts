// The default export of a spec.
import { keyText, property, type Snippet, type Draft, type DraftNode, type Link } from "../translate/model.js";

/** What a spec has that its source does not, because graphc's checks ask for it. */
export interface Additions {
  /** The most visits, by node. */
  limits: Map<string, number>;
  /** The nodes that get an edge to END. */
  ends: Set<string>;
  input: string[] | undefined;
}

export function specCode(
  draft: Draft,
  links: readonly Link[],
  { limits, ends, input = draft.input }: Additions,
): Snippet {
  if (draft.agent) {
    const { make, hasState, options } = draft.agent;
    const all = [
      ...(input ? [`input: ${JSON.stringify(input)}`] : []),
      ...options.map(([key, code]) => property(links, key, code)),
    ];
    return `${draft.todos}${draft.comments}export default ${make}(${hasState ? `${draft.state}, ` : ""}{\n${all.join(",\n")},\n});`;
  }
  const node = ({ name, comments, options }: DraftNode): Snippet => {
    const all = [...(limits.has(name) ? [["limit", String(limits.get(name))]] : []), ...options];
    const isBare = all.length === 1 && all[0]![0] === "run";
    const code = isBare ? all[0]![1]! : `{ ${all.map(([key, value]) => `${key}: ${value}`).join(", ")} }`;
    return `${comments}${property(links, name, code)},`;
  };
  const edges = draft.nodes.flatMap(({ name, edge }) =>
    edge || ends.has(name) ? `${edge?.comments ?? ""}${keyText(name)}: ${edge?.code ?? draft.end},` : [],
  );
  return [
    `${draft.todos}${draft.comments}export default ${draft.state}.graph({`,
    ...(input ? [`input: ${JSON.stringify(input)},`] : []),
    ...(draft.output ? [`output: ${JSON.stringify(draft.output)},`] : []),
    `${draft.start.comments}start: ${draft.start.code},`,
    `nodes: {\n${draft.nodes.map(node).join("\n")}\n},`,
    ...(edges.length > 0 ? [`edges: {\n${edges.join("\n")}\n},`] : []),
    "});",
  ].join("\n");
}
