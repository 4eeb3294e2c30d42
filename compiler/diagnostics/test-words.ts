// A test of the state, as the user would write it.
import type { Literal } from "../graph/conditions.js";
import type { Graph } from "../graph/graph.js";
import { variableNamed } from "../graph/variables.js";

/** `!(a < b)` is not written `a >= b`, which is false too of `NaN` and of a field that is unset. */
export function describeTest({ test, holds }: Literal, graph: Graph): string {
  const named = (name: string): string => {
    const { kind, owner } = variableNamed(graph, name) ?? {};
    if (kind === "visits" || kind === "steps") return `(${kind} done)`;
    if (owner !== name) return `s${name.startsWith("[") ? "" : "."}${name}`;
    return (
      `s${/^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`}` +
      (kind === "length" && test.kind !== "equals" ? ".length" : "")
    );
  };
  const plus = (n: number): string => (n === 0 ? "" : n > 0 ? ` + ${n}` : ` - ${-n}`);
  const [subject, equals] = [named(test.variable), holds ? "===" : "!=="];
  if (test.kind === "truthy") return holds ? subject : `!${subject}`;
  if (test.kind === "equals")
    return `${subject} ${equals} ${typeof test.value === "string" ? JSON.stringify(test.value) : test.value}`;
  const left = `${test.scale === 1 ? "" : `${test.scale} * `}${subject}${plus(test.offset)}`;
  const right = test.against === undefined ? test.value : named(test.against) + plus(test.value);
  if (test.op === "==") return `${left} ${equals} ${right}`;
  return holds ? `${left} ${test.op} ${right}` : `!(${left} ${test.op} ${right})`;
}
