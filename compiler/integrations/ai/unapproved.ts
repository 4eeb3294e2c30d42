// Finds a tool that `approve` guards in a tool node, and that the SDK is also given to run. Either may be read first.
import { finding } from "../../diagnostics/messages.js";
import { spanOf, type ts } from "../../typescript/index.js";
import { ALWAYS, isLeftOut, NEVER, type Evaluator, type Single, type Value } from "../../read/evaluate/index.js";
import { RUN } from "../agents/index.js";
import { toolsIn, type NamedTool } from "./tools.js";

interface Guarded {
  name: string;
  /** Absent where it is among tools that are out of sight. */
  tool: Single | undefined;
}

/** `call` is the call of the SDK, if it takes one step and so leaves the tool calls to the graph. */
type RunBySdk = NamedTool & { call: ts.Node | undefined };

const seen = new WeakMap<Evaluator, { guarded: Guarded[]; run: RunBySdk[] }>();

function seenBy(ev: Evaluator): { guarded: Guarded[]; run: RunBySdk[] } {
  if (!seen.has(ev)) seen.set(ev, { guarded: [], run: [] });
  return seen.get(ev)!;
}

export function noteGuarded(ev: Evaluator, tools: Value, names: readonly string[]): void {
  const all = toolsIn(ev, ev.singles(tools));
  const guarded = names.map((name) => ({ name, tool: all.find((one) => one.name === name)?.tool }));
  seenBy(ev).guarded.push(...guarded);
  report(ev, guarded, seenBy(ev).run);
}

export function noteRunBySdk(ev: Evaluator, tools: readonly NamedTool[], steps: number, site: ts.Node): void {
  // Tools that are out of sight are taken for those of the tool node only in a call of one step, which is made to lead there.
  const run = tools
    .filter(({ name, tool }) => (name !== undefined || steps === 1) && runsAtOnce(ev, tool))
    .map((tool) => ({ ...tool, call: steps === 1 ? site : undefined }));
  seenBy(ev).run.push(...run);
  report(ev, seenBy(ev).guarded, run);
}

function report(ev: Evaluator, guarded: readonly Guarded[], run: readonly RunBySdk[]): void {
  for (const { name, tool } of guarded) {
    const isIt = (one: NamedTool): boolean =>
      one.name === undefined ? !tool : one.name === name && mayBeSame(ev, one.tool, tool);
    for (const { node, call } of run.filter(isIt))
      ev.now.findings.push(finding("unapproved-tool", spanOf(node), { tool: name, call: call && spanOf(call) }));
  }
}

function valuesAt(ev: Evaluator, tool: Single | undefined, key: string): Single[] {
  const held = tool?.kind === "object" ? tool.properties.get(key)?.value : undefined;
  return held ? ev.singles(held, ALWAYS) : [];
}

function runsAtOnce(ev: Evaluator, tool: Single): boolean {
  if (tool.kind !== "object") return true;
  const flags = valuesAt(ev, tool, "needsApproval");
  if (flags.length > 0 && flags.every((flag) => flag.kind === "constant" && flag.value === true)) return false;
  const execute = valuesAt(ev, tool, "execute");
  return execute.length > 0 ? !execute.every(isLeftOut) : tool.open !== NEVER && !tool.properties.has(RUN);
}

/** Two tools of one name differ if each has a function of its own. */
function mayBeSame(ev: Evaluator, one: Single, other: Single | undefined): boolean {
  const [[first], [second]] = [valuesAt(ev, one, "execute"), valuesAt(ev, other, "execute")];
  return first?.kind !== "function" || second?.kind !== "function" || first.node === second.node;
}
