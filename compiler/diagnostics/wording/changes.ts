// Diagnostics about what a change does to saved threads.
import { START, type Field, type Node } from "../../graph/graph.js";
import { byKind, entry, type Wording } from "../table.js";
import { listOf, quote } from "../words.js";

/** Two types, and the first part of the old one that the new one does not allow. */
export interface Misfit {
  old: string;
  now: string;
  path: string;
  found: string;
  expected: string;
}

/** What the words for one break need of the `migrate` around it. */
export interface Surroundings {
  ref: string;
  /** The one to declare. */
  version: number;
  isRaised: boolean;
}

type Words = (setting: Surroundings) => Wording;

const DRAIN = "deploy it when `graphc threads list` shows no unfinished thread";
const KINDS = { run: "a function", each: "an `each` node", graph: "a subgraph" };

function key(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
}

function saved(field: string): string {
  return key(field) === field ? `old.${field}` : `old[${key(field)}]`;
}

function giving(entries: string, version: number): string {
  return `migrate: { version: ${version}, state: (old) => ({${entries && ` ${entries} `}}) }`;
}

function ofTypes(what: string, { old, now, path, found, expected }: Misfit): Pick<Wording, "label" | "notes"> {
  const where = path === "" ? what : `\`${path.replace(/^\./, "")}\` in ${what}`;
  const part = found === "undefined" && path !== "" ? "can be missing" : `can be ${found}`;
  return {
    label: old === now ? `${now} has changed` : `was ${old}, and is ${now}`,
    notes: [`${where} ${part}, and must now be ${expected}`],
  };
}

const BREAKS = {
  version:
    (d: { old: number; now: number }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} has version ${d.old}, and cannot be opened by version ${d.now}`,
      help: `a version only goes up. To undo a change, convert back: migrate: { version: ${d.old + 1}, state: (old) => ({ … }) }`,
    }),
  skipped:
    (_: object): Words =>
    ({ ref, version }) => ({
      message: `\`migrate.state\` has changed, and would not run on a thread of ${ref}`,
      label: "skipped in silence",
      help: `migrate: { version: ${version}, state: … }`,
    }),
  "field-gone":
    (d: { field: string; heir: string | undefined }): Words =>
    ({ ref, version }) => ({
      message: `a thread of ${ref} holds the field ${quote(d.field)}, which is gone`,
      notes: d.heir === undefined ? ["a field that is gone is dropped once there is a `state` that leaves it out"] : [],
      help: giving(d.heir === undefined ? "" : `${key(d.heir)}: ${saved(d.field)}`, version),
    }),
  "field-kind":
    (d: { field: string; old: Field["kind"]; now: Field["kind"] }): Words =>
    ({ ref, version }) => ({
      message: `a thread of ${ref} holds ${quote(d.field)} as ${d.old}(), and it is now ${d.now}()`,
      help: giving(`${key(d.field)}: convert(${saved(d.field)})`, version),
    }),
  "field-type":
    (d: { field: string; source: string; misfit: Misfit }): Words =>
    ({ ref, version }) => ({
      message: `what a thread of ${ref} holds in ${quote(d.source)} does not fit the type of ${d.source === d.field ? "that field now" : quote(d.field)}`,
      ...ofTypes("the saved value", d.misfit),
      help: giving(`${key(d.field)}: convert(${saved(d.source)})`, version),
    }),
  left:
    (d: { field: string }): Words =>
    ({ ref, version }) => ({
      message: `\`migrate.state\` leaves ${quote(d.field)} in a thread of ${ref}, and that is no field`,
      help: `take it out: migrate: { version: ${version}, state: ({ ${key(d.field)}: _, ...rest }) => ({ ...rest, … }) }`,
    }),
  emptied:
    (d: { field: string }): Words =>
    ({ ref, version }) => ({
      message: `\`migrate.state\` gives ${quote(d.field)} no value in a thread of ${ref}`,
      notes: ["it makes the field from one that such a thread does not have"],
      help: `convert only what is older: migrate: { version: ${version}, state: (old, from) => (from < ${Math.max(1, version - 1)} ? { … } : {}) }`,
    }),
  unset:
    (d: { field: string; node: string; isNew: boolean }): Words =>
    ({ ref, version }) => ({
      message: `a thread of ${ref} that stands at ${d.node === START ? "the start" : quote(d.node)} can read ${quote(d.field)} unset`,
      label: d.isNew ? "new, with no initial value" : "such a thread has not written it",
      help: `give it an initial value, or: ${giving(`${key(d.field)}: ${d.isNew ? "" : `${saved(d.field)} ?? `}…`, version)}`,
    }),
  "pending-write":
    (d: { field: string; node: string }): Words =>
    ({ ref, version, isRaised }) => ({
      message: `a thread of ${ref} can hold a write of ${quote(d.node)} to ${quote(d.field)} that \`migrate.state\` cannot convert`,
      notes: ["a finished task's write waits for the rest of its step, and a subgraph's writes wait for its end"],
      help: isRaised
        ? `keep the field as it is beside a new one, or ${DRAIN}`
        : `with a version, writes are converted too: migrate: { version: ${version}, state: … }`,
    }),
  "write-type":
    (d: { field: string; node: string; misfit: Misfit }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can hold a write of ${quote(d.node)} that the reducer of ${quote(d.field)} no longer takes`,
      ...ofTypes("the saved write", d.misfit),
      help: `let the reducer take both types, or ${DRAIN}`,
    }),
  copy:
    (d: { field: string; node: string; version: number }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} that stands inside ${quote(d.node)} has a copy of ${quote(d.field)} that is not converted`,
      help: `give the subgraph its own ${giving(`${key(d.field)}: convert(${saved(d.field)})`, d.version)}`,
    }),
  "node-gone":
    (d: { node: string; heir: string | undefined }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can have work for the node ${quote(d.node)}, which is gone`,
      help: `migrate: { nodes: { ${key(d.node)}: ${d.heir === undefined ? "…" : JSON.stringify(d.heir)} } }`,
    }),
  "node-kind":
    (d: { node: string; old: Node["kind"]; now: Node["kind"] }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can have work for ${quote(d.node)} as ${KINDS[d.old]}, and that is now ${KINDS[d.now]}`,
      help: `give the new node another name, and leave the old work to ${KINDS[d.old]}; or ${DRAIN}`,
    }),
  "on-error":
    (d: { node: string }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can hold a failure of ${quote(d.node)}, which no longer has an \`onError\``,
      help: `keep an \`onError\`, or ${DRAIN}`,
    }),
  edge:
    (d: { node: string }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can be about to follow the edge of ${quote(d.node)}, which is gone`,
      help: `keep the edge, or ${DRAIN}`,
    }),
  goto:
    (d: { node: string; target: string }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can hold a goto from ${quote(d.node)} to ${quote(d.target)}, which the node no longer makes`,
      help: `keep that goto on some path of the node, or ${DRAIN}`,
    }),
  payload:
    (d: { node: string; misfit: Misfit }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can hold a payload that ${quote(d.node)} no longer takes`,
      ...ofTypes("the saved payload", d.misfit),
      help: `\`migrate.state\` does not see payloads: let the node take both types, or ${DRAIN}`,
    }),
  answer:
    (d: { node: string; misfit: Misfit; hasSchema: boolean }): Words =>
    ({ ref }) => ({
      // The schema refuses the answer, and the question stays open.
      severity: d.hasSchema ? "warning" : "error",
      message: `an answer to what ${quote(d.node)} has asked in a thread of ${ref} does not fit the type that it takes now`,
      ...ofTypes("the answer", d.misfit),
      help: `let the node take both types, or ${d.hasSchema ? "expect `invalid-resume` for the old one" : "give the question a schema, which refuses the old one"}`,
    }),
  result:
    (d: { node: string; key: string | undefined; misfit: Misfit }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can hold a result of once(${d.key === undefined ? "…" : quote(d.key)}) that does not fit what ${quote(d.node)} takes now`,
      ...ofTypes("the saved result", d.misfit),
      help: `keep its type, and convert it after the call. A new key would run it again. Or ${DRAIN}`,
    }),
  callee:
    (d: { old: string; now: string }): Words =>
    ({ ref }) => ({
      severity: "warning",
      message: `a call of ${quote(d.old)} that is paused in a thread of ${ref} starts again as ${quote(d.now)}`,
      help: `a saved call is found by the name of its graph: keep the name, or ${DRAIN}`,
    }),
  sequential:
    (d: { nodes: string[] }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can have several tasks at once, of ${listOf(d.nodes)}, and the graph now runs one at a time`,
      help: `no \`migrate\` covers this: ${DRAIN}`,
    }),
  "side-by-side":
    (d: { nodes: string[] }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can have work for ${listOf(d.nodes)} at once, which the graph no longer allows for`,
      notes: ["from there, a run can pass the bounds that are proved now, or write a field twice in one step"],
      help: `no \`migrate\` covers this: ${DRAIN}`,
    }),
  "second-writer":
    (d: { field: string; nodes: readonly [done: string, other: string] }): Words =>
    ({ ref }) => ({
      message: `a thread of ${ref} can hold a write of ${quote(d.nodes[0])} to ${quote(d.field)}, which ${quote(d.nodes[1])} now writes in the same step`,
      help: `write a field of another name, or ${DRAIN}`,
    }),
  rule:
    (d: { node: string; at: string[]; isNew: boolean }): Words =>
    ({ ref }) => ({
      severity: "warning",
      message: `a thread of ${ref} that stands at ${listOf(d.at, "or")} may fail ${d.isNew ? "this new rule" : "the rule"} of ${quote(d.node)}`,
      notes: [
        "what a run has done on the earlier build gets no free pass, so its call would fail with the code `rule`",
      ],
      help: `such a thread needs new input or a branch; to spare them all, ${DRAIN}`,
    }),
  "spec-gone":
    (_: object): Words =>
    ({ ref }) => ({
      severity: "warning",
      message: `this spec of ${ref} is gone, and no other is like it, so nothing may be left to open its threads`,
      help: "`graphc threads list` shows whether it has any",
    }),
  "not-compared":
    (d: { reason: string; isPartly: boolean }): Words =>
    ({ ref }) => ({
      severity: "warning",
      message: `this spec does not compile as it is at ${ref}, so ${d.isPartly ? "the comparison may miss something" : "it is not compared"}`,
      notes: [d.reason],
      help: "compare with a ref that compiles, or try the threads themselves with `graphc threads verify`",
    }),
};

const wordsOf = byKind(BREAKS);

export type Breakage = Parameters<typeof wordsOf>[0];

const BY_STATE: readonly Breakage["kind"][] = [
  "version",
  "field-gone",
  "field-kind",
  "field-type",
  "left",
  "emptied",
  "unset",
  "copy",
];

/** The part of a `migrate` that can cover a break. A comment may silence the others. */
export function coverOf({ kind }: Breakage, isRaised: boolean): "state" | "nodes" | undefined {
  if (kind === "node-gone") return "nodes";
  return BY_STATE.includes(kind) || (kind === "pending-write" && !isRaised) ? "state" : undefined;
}

export const CHANGES = {
  "unused-migration": entry("warning", (d: { node: string; successor: string }) => ({
    message: `\`migrate.nodes\` does not move ${quote(d.node)}, which is still a node`,
    notes: [`a saved thread with work for ${quote(d.node)} goes on there, and not at ${quote(d.successor)}`],
    help: `give the present ${quote(d.node)} another name, or remove the entry`,
  })),
  "breaks-threads": entry(
    "error",
    (d: Surroundings & { breakage: Breakage; hadState: boolean; isInDoubt: boolean }) => {
      const words = wordsOf(d.breakage)(d);
      const cover = coverOf(d.breakage, d.isRaised);
      const isSilenceable = !cover && words.severity !== "warning";
      const notes = [
        d.isInDoubt && "`migrate` may cover this, but it cannot be followed without running it",
        cover === "state" &&
          d.hadState &&
          !d.isRaised &&
          "threads of earlier versions run `state` too, so tell them apart by its second argument, `from`",
        isSilenceable && "if no thread is affected, say so with `// graphc-ignore breaks-threads: reason`",
      ];
      return {
        ...words,
        ...(d.isInDoubt && { severity: "warning" as const }),
        notes: [...(words.notes ?? []), ...notes.filter((note) => note !== false)],
      };
    },
  ),
};
