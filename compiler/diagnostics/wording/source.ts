// Diagnostics about a spec's source: what cannot be read, and what is not valid.
import { byKind, entry } from "../table.js";
import { listOf, plural, quote, suggest } from "../words.js";

/** What each part of a spec is called, and the help for a value that is something else. */
const PARTS = {
  export: ["this graph"],
  graph: ["a graph"],
  state: ["the state"],
  field: ["a field", "make it with a call such as value(0), sum() or append<string>()"],
  "field-name": ["a field's name"],
  node: ["a node", "a node is a function, or an object with run, each or graph"],
  "spec-as-node": ["a node", "a subgraph is written { graph: spec }"],
  subgraph: ["a subgraph", "give a spec, made by S.graph()"],
  limit: ["a limit", "give it a `max`"],
  max: ["a limit"],
  edge: ["an edge", "a table needs both a function `route` and `to`"],
  table: ["a routing table"],
  rows: ["the `to` table"],
  target: ["a target"],
  targets: ["a list of targets"],
  rule: ["a rule", 'a rule is an object such as { after: "approve" }'],
  "agent-options": ["toolAgent's options"],
} satisfies Record<string, [string, string?]>;

/** One of those, or the value of a key. */
export type PartKind = keyof typeof PARTS | { key: string };

function nameOf(part: PartKind): string {
  return typeof part === "string" ? PARTS[part][0] : `\`${part.key}\``;
}

const RANGES = {
  timeout: "timeout must be more than 0",
  delay: "delay must be 0 or more",
  attempts: "attempts must be a whole number from 1",
  calls: "calls must be a whole number from 0",
  tokens: "tokens must be a whole number from 0",
  usd: "usd must be 0 or more",
  version: "a version must be a whole number from 0",
  limit: "a limit must be a whole number from 1, or Infinity",
};

export type Setting = keyof typeof RANGES;

const USE_LITERALS = "the compiler never runs a spec: write this with literals, constants, enums or spreads of them";

const notStatic = byKind({
  computed: (d: { part: PartKind }) => ({
    message: `${nameOf(d.part)} cannot be read without running code`,
    help: USE_LITERALS,
  }),
  changed: (d: { part: PartKind }) => ({
    message: `${nameOf(d.part)} is changed after it is made, so it cannot be read without running code`,
    help: USE_LITERALS,
  }),
  prototype: () => ({
    message: "`__proto__:` in an object literal sets its prototype, and makes no key",
    help: 'write ["__proto__"]: instead',
  }),
  limit: () => ({
    message: "a limit must be known at build time",
    help: "write the ceiling as a constant; a caller can lower it with the `limits` option",
  }),
  recursive: () => ({
    message: "this graph contains itself",
    help: "a graph cannot be its own subgraph, since its cost would have no bound; write the repetition as a loop with a limit",
  }),
  "same-shape": () => ({
    message: "this node calls two different graphs of one shape, which the generated module cannot tell apart",
    help: "export each from its module",
  }),
});

const CAUSES = {
  commonjs: 'add "type": "module" to package.json, or name the files .mts',
  widened: "TypeScript widens the literals of a function that stands alone: wrap it in S.node()",
};

const typeError = byKind({
  typescript: (d: { text: string; cause: keyof typeof CAUSES | undefined }) => {
    const [message = "", ...notes] = d.text.split("\n").map((line) => line.trim());
    return { message, notes: notes.slice(-3), help: d.cause && CAUSES[d.cause] };
  },
  "agent-response": (d: { fault: "unsure" | "field" | "type" }) => ({
    message: {
      unsure: "the agent's `response` may be undefined, and its edges hang on whether it has one",
      field:
        "the field `response` is unset until the agent has an answer, so it must be a value() with no initial value",
      type: "what the agent's `response` schema gives does not fit the field `response`",
    }[d.fault],
    help:
      d.fault === "unsure"
        ? "always give a schema, or make two agents"
        : "declare it as value<T>() with the schema's type, or leave it to the agent",
  }),
  "agent-limit": () => ({ message: "toolAgent needs a `limit`: the most calls of the model in one run" }),
  "approve-name": (d: { name: string; tools: string[] }) => ({
    message: `\`approve\` names ${quote(d.name)}, which is none of these tools`,
    help: suggest(d.name, d.tools, "the tools are"),
  }),
  "tool-result": (d: { key: string }) => ({
    message: `a stateTool's result has content, update and goto, and no ${JSON.stringify(d.key)}`,
    help: "to send an object that has `content` itself, return { content: object }",
  }),
  invalid: (d: { part: PartKind }) => ({
    message: `this is not valid as ${nameOf(d.part)}`,
    help: typeof d.part === "string" ? PARTS[d.part].at(1) : undefined,
  }),
  "unknown-key": (d: { name: string; part: PartKind; keys: readonly string[] }) => ({
    message: `${quote(d.name)} is no key of ${nameOf(d.part)}`,
    // By its letters, a plural such as "retries" is too far from its key to be taken for a slip.
    help:
      d.keys.includes("limit") && ["max", "else", "per"].includes(d.name)
        ? "it belongs in the node's limit: { run, limit: { max: 10, else: END } }"
        : suggest(d.name.replace(/ies$/, "y"), d.keys, "its keys are"),
  }),
  "missing-key": (d: { key: string }) => ({ message: `a graph needs \`${d.key}\`` }),
  "node-name": (d: { name: string }) => ({ message: `${JSON.stringify(d.name)} is reserved, and cannot name a node` }),
  "field-name": (d: { name: string }) => ({
    message: `${quote(d.name)} is reserved for the questions of a paused run`,
  }),
  "node-kind": (d: { node: string }) => ({ message: `${quote(d.node)} must have exactly one of run, each and graph` }),
  "keep-writes": () => ({ message: "keepWrites belongs on a node that has both `graph` and `onError`" }),
  "rule-list": (d: { key: string }) => ({ message: `\`${d.key}\` needs at least one node` }),
  "rule-after": (d: { key: string }) => ({
    message: `\`${d.key}\` needs \`after\` in the same rule`,
    help: "name there the node that must have finished",
  }),
  "rule-empty": () => ({ message: "a rule needs one of after, notAfter, when and followedBy" }),
  range: (d: { setting: Setting }) => ({ message: RANGES[d.setting] }),
  "goto-target": () => ({
    message: "a goto is no target",
    help: "return the target itself; only a node returns goto(), and only a node can write",
  }),
  compiled: () => ({
    message: "this is a compiled graph, and not a spec",
    help: "import the spec that it was built from",
  }),
  context: (d: { node: string; needed: string }) => ({
    message: `the subgraph ${quote(d.node)} needs the context ${d.needed}, which this graph's does not fit`,
    help: "a subgraph runs with its parent's context: add what it needs to .context<…>() here",
  }),
  "unlisted-input": (d: { field: string; input: readonly string[] }) => ({
    message: `\`inputSchema\` gives ${quote(d.field)}, and \`input\` lists ${listOf(d.input)}`,
    help: "add it to `input`, or take it out of the schema",
  }),
});

export const SOURCE = {
  "not-static": entry("error", notStatic),
  "type-error": entry("error", typeError),
  "too-large": entry("error", (d: { nodes: number; most: number }) => ({
    message: `this graph has ${plural(d.nodes, "node")}, and graphc checks at most ${d.most.toLocaleString("en-US")}`,
    help: "split it into specs of their own",
  })),
  "no-default-export": entry("warning", (d: { name: string }) => ({
    message: `the graph ${quote(d.name)} is not the default export, and nothing uses it`,
    label: "neither checked nor built",
    help: `add \`export default ${d.name};\``,
  })),
  "bad-ignore": entry("warning", (d: { code: string | undefined }) => ({
    message: `this comment silences nothing: ${d.code === undefined ? "it needs a code and a reason" : `there is no diagnostic named ${JSON.stringify(d.code)}`}`,
    help: "the form is `// graphc-ignore CODE: reason`, on or above the line of a warning",
  })),
  "internal-error": entry("error", (d: { error: string }) => ({
    message: `graphc failed while it checked this file: ${d.error}`,
    help: "this is a bug in graphc, and not in the spec; please report it with this file",
  })),
};
