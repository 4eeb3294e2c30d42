// Every diagnostic's code and wording. docs/diagnostics.md has the long form of each.
import type { Diagnostic, Severity, Span } from "./diagnostic.js";
import { listOf, nearest, plural, quote } from "./words.js";

type Wording = Partial<Omit<Diagnostic, "code" | keyof Span>> & { message: string };

function entry<Details>(
  severity: Severity,
  word: (details: Details) => Wording,
): { severity: Severity; word: typeof word } {
  return { severity, word };
}

function suggest(name: string, candidates: readonly string[], what: string): string {
  const guess = nearest(name, candidates);
  return guess === undefined ? `the ${what} are ${listOf(candidates)}` : `did you mean ${quote(guess)}?`;
}

/** An error needs proof. What only may happen is a warning. */
function level(sure: boolean): Severity {
  return sure ? "error" : "warning";
}

function addLimit(node: string | undefined): string {
  return node === undefined
    ? "put a node with a limit on this loop: { limit: { max: 10, else: END }, run }"
    : `give ${quote(node)} a limit: { max: 10, else: END }`;
}

const TABLE = {
  "not-static": entry("error", (d: { problem: string; help?: string }) => ({
    message: d.problem,
    help: d.help ?? "the compiler never runs a spec: write this with literals, constants, enums or spreads of them",
  })),
  "type-error": entry("error", (d: { text: string; help?: string }) => {
    const [message = "", ...notes] = d.text.split("\n").map((line) => line.trim());
    return { message, ...(notes.length > 0 && { notes: notes.slice(-3) }), ...(d.help && { help: d.help }) };
  }),
  "too-large": entry("error", (d: { nodes: number; most: number }) => ({
    message: `this graph has ${plural(d.nodes, "node")}, and graphc checks at most ${d.most.toLocaleString("en-US")}`,
    help: "split it into specs of their own",
  })),
  "unknown-node": entry("error", (d: { name: string; nodes: string[] }) => ({
    message: `there is no node named ${JSON.stringify(d.name)}`,
    label: "not a node",
    help: /^_*end_*$/i.test(d.name)
      ? 'a branch ends at the constant END, imported from "graphc"'
      : suggest(d.name, d.nodes, "nodes"),
  })),
  "unreachable-node": entry("error", (d: { node: string; behind: string[]; namedBy: string | undefined }) => ({
    severity: level(d.namedBy === undefined),
    message: `no run can reach ${quote(d.node)}`,
    label: "never runs",
    notes: [
      ...(d.namedBy === undefined
        ? []
        : [`the table of ${quote(d.namedBy)} names it, under a label that is never returned`]),
      ...(d.behind.length > 0 ? [`${listOf(d.behind)} can be reached only through it`] : []),
    ],
    help: d.namedBy === undefined ? "lead an edge to it, or remove it" : "return that label, or remove the node",
  })),
  "dead-end": entry("error", (d: { node: string; sometimes: boolean; path: string[] }) => ({
    message: `${quote(d.node)} can finish with nowhere to go`,
    label: d.sometimes ? "this path returns no goto" : "has no edge",
    path: d.path,
    help: `add ${quote(d.node)}: END, or another target, to edges${d.sometimes ? "; or return a goto on every path" : ""}`,
  })),
  "no-exit": entry("error", (d: { cycle: string[] }) => ({
    message: `no edge leads from ${listOf(d.cycle)} to END or to a pause`,
    label: `leads back to ${quote(d.cycle[0]!)}`,
    cycle: d.cycle,
    help: `let a router return END, or give ${quote(d.cycle[0]!)} a limit: { max: 10, else: END }`,
  })),
  "open-route": entry("error", (d: { node: string; isGoto: boolean }) => ({
    message: `the ${d.isGoto ? "goto" : "router"} of ${quote(d.node)} can return any string`,
    label: "typed as string",
    help: d.isGoto
      ? "give the target a type that lists the node names"
      : "give it a type that lists the node names (S.router keeps them), or use { route, to: { label: target } }",
  })),
  "route-mismatch": entry("error", (d: { node: string; label: string; labels: string[] }) => ({
    message: `the router of ${quote(d.node)} can return ${JSON.stringify(d.label)}, which its table lacks`,
    label: "has no target",
    help: `add ${JSON.stringify(d.label)} to \`to\`, which has ${listOf(d.labels)}`,
  })),
  "unused-route": entry("warning", (d: { node: string; label: string }) => ({
    message: `the router of ${quote(d.node)} never returns ${JSON.stringify(d.label)}`,
    label: "never chosen",
    help: "return it, or remove it from `to`",
  })),
  "unbounded-loop": entry("error", (d: { cycle: string[]; notes: string[]; limit: string | undefined }) => ({
    message: "this loop can run forever",
    label: `leads back to ${quote(d.cycle[0]!)}`,
    cycle: d.cycle,
    notes: d.notes,
    help: addLimit(d.limit),
  })),
  "data-bound": entry("warning", (d: { cycle: string[]; size: string; limit: string | undefined }) => ({
    message: `this loop ends, after as many laps as ${quote(d.size)} allows`,
    label: "the list can have any length",
    cycle: d.cycle,
    notes: ["its steps and visits have no bound"],
    help: `${addLimit(d.limit)}; or cut the list with slice(0, n) where it is written`,
  })),
  "too-many-steps": entry("error", (d: { graph: string; steps: number | null; most: number }) => ({
    message: `${quote(d.graph)} ${d.steps === null ? "has no bound on its steps" : `can take ${plural(d.steps, "step")}`}, and the most allowed is ${d.most}`,
    help: "lower a limit or a counter's ceiling (graphc explain shows them), or raise --max-steps",
  })),
  "unknown-field": entry("error", (d: { field: string; fields: string[]; where: string }) => ({
    message: `${d.where} ${quote(d.field)}, which is no field of the state`,
    label: "not a field",
    help: suggest(d.field, d.fields, "fields"),
  })),
  "update-type": entry(
    "error",
    (d: { node: string; field?: string; found: string; expected: string; help?: string }) => ({
      message:
        d.field === undefined
          ? `${quote(d.node)} returns ${d.found}, which is not ${d.expected}`
          : `${quote(d.node)} writes ${d.found} to ${quote(d.field)}, which takes ${d.expected}`,
      label: `expected ${d.expected}`,
      help: d.help ?? "change the write, or the field's type",
    }),
  ),
  "reducer-type": entry("error", (d: { field: string; problem: string; help: string }) => ({
    message: `the field ${quote(d.field)} ${d.problem}`,
    help: d.help,
  })),
  "send-payload": entry("error", (d: { node: string; problem: string; help: string }) => ({
    message: `${quote(d.node)} ${d.problem}`,
    help: d.help,
  })),
  "unbounded-fanout": entry("warning", (d: { node: string }) => ({
    message: `${quote(d.node)} can be sent any number of tasks`,
    label: "has no limit",
    help: "give it a limit, the most tasks in one run; `limit: Infinity` says that there is none",
  })),
  "write-conflict": entry(
    "error",
    (d: { fields: string[]; nodes: [string, string]; sure: boolean; why: string; path: string[] }) => ({
      severity: level(d.sure),
      message:
        d.nodes[0] === d.nodes[1]
          ? `several tasks of ${quote(d.nodes[0])} ${d.sure ? "write" : "can write"} ${listOf(d.fields)} in one step`
          : `${listOf(d.nodes)} ${d.sure ? "write" : "can write"} ${listOf(d.fields)} in the same step`,
      label: "one of the writes would be lost",
      path: d.path,
      notes: [d.why],
      help: "give each its own field, or use a field that combines writes: append, sum, merge or a reducer",
    }),
  ),
  "runs-twice": entry("warning", (d: { node: string; late: string }) => ({
    message: `${quote(d.node)} can run once for each branch that arrives`,
    label: "branches of unequal length meet here",
    notes: [`it runs while ${quote(d.late)} is still on its way to it`],
    help: `give ${quote(d.node)} \`join: true\`, to wait for them all and run once`,
  })),
  "read-before-write": entry("error", (d: { field: string; reader: string; sure: boolean; path: string[] }) => ({
    severity: level(d.sure),
    message: `${d.reader} ${d.sure ? "reads" : "can read"} ${quote(d.field)} before anything has written it`,
    label: "unset here",
    path: d.path,
    help: `write it earlier, list it in \`input\`, give it an initial value, or add \`| undefined\` to its type`,
  })),
  "state-echo": entry("error", (d: { node: string; fields: string[] }) => ({
    message: `${quote(d.node)} writes ${listOf(d.fields)} back into ${d.fields.length > 1 ? "themselves" : "itself"}`,
    label: "would be counted twice",
    notes: ["a write is added to what the field already holds"],
    help: "return only what is new, or wrap the whole value in overwrite()",
  })),
  "state-mutation": entry("error", (d: { who: string; field: string }) => ({
    message: `${d.who} changes ${d.field === "" ? "the state" : quote(d.field)} in place`,
    label: "bypasses reducers and checkpoints",
    help: "make a copy, and return the change",
  })),
  "no-op-write": entry("warning", (d: { node: string; field: string; trims: boolean }) =>
    d.trims
      ? {
          message: `this write of ${quote(d.node)} takes nothing out of ${quote(d.field)}`,
          label: "trims nothing",
          notes: ["a message that is written again takes its own place, and the others stay"],
          help: "to keep only these, wrap the value in overwrite()",
        }
      : {
          message: `this write of ${quote(d.node)} leaves ${quote(d.field)} as it is`,
          label: "adds nothing",
          help: "to clear the field, wrap the value in overwrite()",
        },
  ),
  "unstable-question": entry(
    "warning",
    (d: { node: string; call: string; made: string; used: string | undefined; isCall: boolean }) => ({
      message: `${quote(d.node)} asks about a value that it makes again when it is resumed`,
      label: `another value makes the run ${d.isCall ? "call" : "ask"} again`,
      notes: [
        `${d.isCall ? "the call is given" : "the question shows"} what \`${d.call}\` gives${d.made}, and ` +
          (d.used === undefined
            ? "graphc cannot rule out that an answer would then be used for something else"
            : `that is used after the pause${d.used}`),
      ],
      help: `keep the first result: await run.once("name", () => ${d.call}(…))`,
    }),
  ),
  "foreign-interrupt": entry("warning", () => ({
    message: "LangGraph's interrupt pauses nothing in a graphc run",
    label: "throws an error here",
    notes: ["in a tool, that error goes to the model as the tool's result, and nobody is asked"],
    help: "call run.interrupt; a tool gets `run` if it is made with stateTool",
  })),
  "caught-interrupt": entry("warning", (d: { node: string }) => ({
    message: `${quote(d.node)} calls interrupt inside a try whose catch does not rethrow`,
    label: "pauses by throwing",
    notes: ["the run pauses all the same, but the catch block and the code after it run first"],
    help: "move the call out of the try, or rethrow in the catch",
  })),
  "router-interrupt": entry("warning", () => ({
    message: "a router cannot pause, so a run that gets here fails",
    label: "called from a router",
    help: "ask in a node, and return goto(target) or write the answer for the router to read",
  })),
  "internal-error": entry("error", (d: { problem: string }) => ({
    message: `graphc failed while it checked this file: ${d.problem}`,
    help: "this is a bug in graphc, and not in the spec; please report it with this file",
  })),
  "unsaveable-state": entry("warning", (d: { field: string; path: string; type: string; isClass: boolean }) => ({
    message: `the field ${quote(d.field)} holds ${d.type}${d.path && ` at ${d.path}`}, which cannot go into a checkpoint`,
    label: "fails on a thread",
    help: /Message(Chunk)?$/.test(d.type)
      ? 'LangChain\'s messages can be saved once the spec imports "graphc/langchain", as it does for messages()'
      : d.isClass
        ? "use plain data; or list the class in the checkpointer's `classes`, and silence this with graphc-ignore"
        : "use plain data, and pass functions, clients and the like in the context",
  })),
  "goto-and-edge": entry("warning", (d: { node: string; goto: string[]; edge: string[]; others: number[] }) => {
    const isEnd = d.goto.every((target) => target === "__end__");
    return {
      severity: level(isEnd),
      message: `${quote(d.node)} goes to ${listOf(d.goto)}, but its edge to ${listOf(d.edge, "or")} fires as well`,
      label: isEnd ? "ends nothing" : "adds to the edge",
      notes: [
        "a Command's goto is followed beside the node's edges, and never in their place",
        ...(d.others.length > 0
          ? [`the same goes for ${d.others.length > 1 ? "lines" : "line"} ${d.others.join(", ")}`]
          : []),
      ],
      help: `remove the edge from ${quote(d.node)}, return a goto on every path, and list the targets in addNode's \`ends\``,
    };
  }),
  "starved-join": entry("warning", (d: { node: string; ran: string[]; skipped: string[]; sure: boolean }) => ({
    severity: level(d.sure),
    message: `${quote(d.node)} waits for ${listOf(d.skipped)}, which ${d.sure ? "is skipped" : "can be skipped"} when ${listOf(d.ran)} runs`,
    label: d.sure ? "never fires" : "may never fire",
    notes: [`the run then ends with no error, and without ${quote(d.node)}`],
    help: `add an edge from each source on its own, and give ${quote(d.node)} { defer: true } in addNode`,
  })),
  "subgraph-echo": entry("warning", (d: { node: string; fields: string[] }) => ({
    message: `the subgraph ${quote(d.node)} hands ${listOf(d.fields)} back with what went in, which is then added again`,
    label: "returns its whole state",
    notes: ["a subgraph's final state is its node's update, and goes through the parent's reducers"],
    help: "invoke the subgraph inside a node and return only what is new, or leave the key out of its input schema",
  })),
  "bad-ignore": entry("warning", (d: { problem: string }) => ({
    message: `this comment silences nothing: ${d.problem}`,
    help: "the form is `// graphc-ignore CODE: reason`, on or above the line of a warning",
  })),
  "no-default-export": entry("warning", (d: { name: string }) => ({
    message: `the graph ${quote(d.name)} is not the default export, and nothing uses it`,
    label: "neither checked nor built",
    help: `add \`export default ${d.name};\``,
  })),
};

export type Code = keyof typeof TABLE;

export const CODES = Object.keys(TABLE) as Code[];

export function diagnose<C extends Code>(
  code: C,
  span: Span,
  details: Parameters<(typeof TABLE)[C]["word"]>[0],
): Diagnostic {
  const { severity, word } = TABLE[code];
  const { notes, path, ...wording } = (word as (given: typeof details) => Wording)(details);
  return { code, severity, ...wording, ...span, ...(notes?.length && { notes }), ...(path?.length && { path }) };
}
