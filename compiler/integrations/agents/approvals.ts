// The pauses that `approve` makes, with the types of their questions and answers.
import type { TypeText } from "../../graph/graph.js";
import { looseTypeText, type ts } from "../../typescript/index.js";
import { followLater, isLeftOut, NEVER, one, type Evaluator, type Value } from "../../read/evaluate/index.js";
import type { ToolFacts } from "./state-tools.js";

/** Gives the names that `approve` may ask about. */
export function noteApprovals(
  ev: Evaluator,
  tools: readonly ToolFacts[],
  approve: Value,
  s: Value,
  made: ts.Node,
): string[] {
  const names = tools.flatMap(({ name }) => name ?? []);
  const guarded: string[] = [];
  for (const tool of tools) if (tool.asksAt) notePause(ev, tool, tool.asksAt);
  for (const single of ev.singles(approve).filter((part) => !isLeftOut(part))) {
    const isKnown = single.kind === "object" && single.open === NEVER && !single.unstable;
    if (!isKnown) notePause(ev, { name: undefined, args: undefined }, made);
    if (!isKnown) guarded.push(...names);
    for (const [name, { value, node }] of single.kind === "object" ? single.properties : []) {
      if (!names.includes(name) && names.length === tools.length)
        ev.now.typeErrors.push({ node, error: { kind: "approve-name", name, tools: names } });
      const tests = ev
        .singles(value)
        .filter((test) => (test.kind === "constant" ? test.value || test.soft : !isLeftOut(test)));
      for (const test of tests.filter(({ kind }) => kind === "function" || kind === "native"))
        followLater(ev, test, [ev.ofType(node, () => undefined), s].map(one), node);
      if (tests.length === 0) continue;
      notePause(ev, { name, args: tools.find((tool) => tool.name === name)?.args }, node);
      guarded.push(name);
    }
  }
  return guarded;
}

/** The model decides which tools it calls, so the pause is never sure. */
function notePause(ev: Evaluator, { name, args: type }: ToolFacts, site: ts.Node): void {
  const args: TypeText = looseTypeText(ev.sources, type) ?? ["Record<string, unknown>"];
  const question = [
    `{ tool: ${name === undefined ? "string" : JSON.stringify(name)}; args: `,
    ...args,
    "; toolCallId: string }",
  ];
  const answer = ["boolean | { args: ", ...args, " } | { reason: string }"];
  ev.now.effects.add(
    { kind: "pause", types: { question, answer }, approval: { tool: name, args: type } },
    site,
    1,
    ev.guards.and(ev.now.guard, ev.guards.fresh()),
  );
}
