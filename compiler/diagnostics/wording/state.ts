// Diagnostics about fields, and what reads and writes them.
import type { BodyOwner, Field, Scalar } from "../../graph/graph.js";
import { byKind, entry, level } from "../table.js";
import { describeOwner, listOf, quote, suggest } from "../words.js";

const WRITE_HELP = {
  type: "change the write, or the field's type",
  unset: "leave the key out when there is no value, or add `| undefined` to the field's type",
  item: "an append field takes a list: wrap the item in [ ]",
  schema: "change the schema, or the field's type",
};

export type WriteFault = keyof typeof WRITE_HELP;

const updateType = byKind({
  write: (d: { node: string; field: string; found: string; expected: string; fault: WriteFault }) => ({
    message: `${quote(d.node)} writes ${d.found} to ${quote(d.field)}, which takes ${d.expected}`,
    label: `expected ${d.expected}`,
    help: WRITE_HELP[d.fault],
  }),
  result: (d: { node: string; found: { value: Scalar } | { type: string }; isRoute: boolean }) => ({
    message: `${quote(d.node)} returns ${"type" in d.found ? `a ${d.found.type}` : JSON.stringify(d.found.value)}, which is not an update, a goto or nothing`,
    label: "expected an update, a goto or nothing",
    help: d.isRoute ? "to choose what runs next, return goto(target)" : "return { field: value }",
  }),
});

/** How a field differs between a graph and its subgraph. */
const mismatch = byKind({
  missing: (d: { node: string }) => `is required by the subgraph ${quote(d.node)}, and this graph has no such field`,
  combine: (d: { node: string; outer: Field["kind"]; inner: Field["kind"] }) =>
    `is ${d.outer}() here and ${d.inner}() in the subgraph ${quote(d.node)}`,
  input: (d: { node: string; outer: string; inner: string }) =>
    `holds ${d.outer}, which does not fit ${d.inner} in the subgraph ${quote(d.node)}`,
  output: (d: { node: string; outer: string; inner: string }) =>
    `comes out of the subgraph ${quote(d.node)} as ${d.inner}, which does not fit ${d.outer}`,
});

export type Mismatch = Parameters<typeof mismatch>[0];

const reducerType = byKind({
  reducer: (d: { field: string; takes: string; part: "result" | "initial"; found: string }) => ({
    message: `the field ${quote(d.field)} has a reducer that takes ${d.takes}${d.part === "result" ? " and returns" : ", and an initial value that is"} ${d.found}`,
    help: "a reducer is (current: T, write: U) => T, and its initial value is a T",
  }),
  subgraph: (d: { field: string; mismatch: Mismatch }) => ({
    message: `the field ${quote(d.field)} ${mismatch(d.mismatch)}`,
    help: "declare the field once and spread it into both states, or use run.call and map the values yourself",
  }),
});

const namedBy = byKind({
  node: (d: { node: string }) => `${quote(d.node)} writes`,
  input: () => "`input` lists",
  output: () => "`output` lists",
  unchanged: () => "`unchanged` lists",
  schema: () => "`inputSchema` gives",
});

const CONFLICTS = {
  overwrite: (field: string) => `one of them uses overwrite() on ${field}`,
  value: (field: string) => `${field} is a value field, which keeps one write`,
  reducer: (field: string) => `the reducer of ${field} keeps only the last write`,
};

export const STATE = {
  "unknown-field": entry("error", (d: { field: string; fields: string[]; by: Parameters<typeof namedBy>[0] }) => ({
    message: `${namedBy(d.by)} ${quote(d.field)}, which is no field of the state`,
    label: "not a field",
    help: suggest(d.field, d.fields, "the fields are"),
  })),
  "update-type": entry("error", updateType),
  "reducer-type": entry("error", reducerType),
  "write-conflict": entry(
    "error",
    (d: {
      fields: string[];
      nodes: [string, string];
      sure: boolean;
      cause: keyof typeof CONFLICTS;
      path: string[];
    }) => ({
      severity: level(d.sure),
      message:
        d.nodes[0] === d.nodes[1]
          ? `several tasks of ${quote(d.nodes[0])} ${d.sure ? "write" : "can write"} ${listOf(d.fields)} in one step`
          : `${listOf(d.nodes)} ${d.sure ? "write" : "can write"} ${listOf(d.fields)} in the same step`,
      label: "one of the writes would be lost",
      path: d.path,
      notes: [CONFLICTS[d.cause](quote(d.fields[0]!))],
      help: "give each its own field, or use a field that combines writes: append, sum, merge or a reducer",
    }),
  ),
  "read-before-write": entry("error", (d: { field: string; reader: BodyOwner; sure: boolean; path: string[] }) => ({
    severity: level(d.sure),
    message: `${describeOwner(d.reader)} ${d.sure ? "reads" : "can read"} ${quote(d.field)} before anything has written it`,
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
  "state-mutation": entry("error", (d: { owner: BodyOwner; field: string }) => ({
    message: `${describeOwner(d.owner)} changes ${d.field === "" ? "the state" : quote(d.field)} in place`,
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
  "unsaveable-state": entry("warning", (d: { field: string } & NonNullable<Field["unsaveable"]>) => ({
    message: `the field ${quote(d.field)} holds ${d.kind === "instance" ? `an instance of ${d.className}` : `a ${d.kind}`}${d.path && ` at ${d.path}`}, which cannot go into a checkpoint`,
    label: "fails on a thread",
    help: /Message(Chunk)?$/.test(d.className ?? "")
      ? 'LangChain\'s messages can be saved once the spec imports "graphc/langchain", as it does for messages()'
      : d.isClass
        ? "use plain data; or list the class in the checkpointer's `classes`, and silence this with graphc-ignore"
        : "use plain data, and pass functions, clients and the like in the context",
  })),
};
