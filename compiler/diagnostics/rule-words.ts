// A rule in a sentence, for modules, pictures and `explain`.
import { nameOf, type NodePath, type Rule } from "../graph/rules.js";
import { listOf } from "./words.js";

/** Its clauses, which follow the name of its node. `around` are the subgraph nodes around the graph that has it. */
export function describeRule(rule: Rule, around: NodePath = []): string[] {
  const { after, fresh, unchanged, notAfter, followedBy, when, unless } = rule;
  const anyOf = (paths: readonly NodePath[]): string =>
    listOf(
      paths.map((path) => nameOf([...around, ...path])),
      "or",
    );
  return [
    after.length > 0 && `only after ${fresh ? "a fresh " : ""}${anyOf(after)}`,
    unchanged.length > 0 && `with ${listOf(unchanged)} unchanged`,
    notAfter.length > 0 && `never after ${anyOf(notAfter)}`,
    when && `only when ${when.text}`,
    followedBy.length > 0 && `with ${anyOf(followedBy)} to follow`,
    unless && `unless ${unless.text}`,
  ].filter((clause) => typeof clause === "string");
}
