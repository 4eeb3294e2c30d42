// What the index says of a thread: its open questions and its metadata, each sealed as rows are.
import { GraphError, invalidInput, show } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { Interrupt } from "../engine/frame.js";
import { isUpdate } from "../engine/task.js";
import { utf8 } from "../saving/bytes.js";
import type { Envelope } from "../saving/envelope.js";
import { checkLength, escapeName, unescapeName } from "../saving/names.js";
import type { Document, SavedFrame } from "./document.js";
import type { Log } from "./log.js";
import type { ThreadStorage } from "./storage.js";
import type { IndexRow, Label, Summary, ThreadIndex } from "./thread-index.js";

/** JSON that threads can be found by. */
export type Metadata = Readonly<Record<string, unknown>>;

export const MOST_METADATA_KEYS = 64;
const LONGEST_VALUE = 8192;
const DEEPEST_VALUE = 16;

/** An open question as it is saved. `earlier` counts the answers of its task's visit that no edit has made void. */
export type OpenSavedQuestion = Interrupt<string, Json> & { earlier: number };

export function savedQuestionsOf({ tasks, inline }: SavedFrame, path = "", around?: object): OpenSavedQuestion[] {
  return tasks.flatMap(({ status, node, children = [], question, payload, answers = [] }) => {
    if (status !== "paused") return [];
    const tool = inline ? { toolCallId: payload } : around;
    const inner = children.flatMap((child) => savedQuestionsOf(child, child.inline ? path : `${path}${node}/`, tool));
    if (!question) return inner;
    const earlier = answers.filter(({ edited }) => !edited || question.edited).length;
    return [...inner, { id: question.id, node: path + node, value: question.value, ...tool, earlier }];
  });
}

export async function summaryOf(log: Log, { status, frame }: Document, time: number): Promise<Summary> {
  const open = status === "pending" ? [] : savedQuestionsOf(frame);
  const { graph } = frame.layout;
  return {
    graph: graph === undefined ? undefined : escapeName(graph, "A graph's name"),
    status,
    time,
    questions: open.length > 0 ? await log.envelope.seal(JSON.stringify(open), `questions ${log.name}`) : undefined,
    labels: [],
  };
}

export async function openSummary(
  envelope: Envelope,
  { thread, questions, labels }: IndexRow,
): Promise<{ questions: OpenSavedQuestion[]; metadata: Metadata }> {
  const open = (data: Uint8Array, address: string): Promise<unknown> =>
    envelope.open(data, `${address} ${thread}`, `The index of the thread ${show(unescapeName(thread))}`);
  const metadata: [string, unknown][] = [];
  for (const { name, data } of labels) metadata.push([unescapeName(name), await open(data, `metadata "${name}"`)]);
  return {
    questions: questions ? ((await open(questions, "questions")) as OpenSavedQuestion[]) : [],
    metadata: Object.fromEntries(metadata),
  };
}

export function indexOf({ index }: Pick<ThreadStorage, "index">): ThreadIndex {
  if (index) return index;
  throw new GraphError(
    "storage",
    "This storage has no index of threads, which findThreads and metadata need. It is one of your own, or a database in format 1 that this role may not upgrade",
  );
}

export async function labelsOf({ envelope, name: thread }: Log, metadata: unknown): Promise<Label[]> {
  const labels = entriesOf(metadata).map(async ({ name, text, canonical }) => ({
    name,
    tag: await envelope.tag(canonical),
    data: await envelope.seal(text, `metadata "${name}" ${thread}`),
  }));
  return Promise.all(labels);
}

export async function tagsOf(envelope: Envelope, metadata: unknown): Promise<string[]> {
  const entries = entriesOf(metadata);
  // To leave such a key out would widen the query, perhaps to the threads of every customer.
  const [unset] = Object.entries(metadata ?? {}).find(([, value]) => value === undefined) ?? [];
  if (unset !== undefined)
    throw invalidInput(`metadata[${show(unset)}] is undefined; leave the key out to find threads with any value`);
  return Promise.all(entries.map(({ canonical }) => envelope.tag(canonical)));
}

function entriesOf(metadata: unknown = {}): { name: string; text: string; canonical: string }[] {
  if (!isUpdate(metadata)) throw invalidInput(`metadata must be a plain object, and is ${show(metadata)}`);
  const entries = Object.entries(metadata).filter(([, value]) => value !== undefined);
  if (entries.length > MOST_METADATA_KEYS) throw invalidInput(`metadata has more than ${MOST_METADATA_KEYS} keys`);
  return entries.map(([key, value]) => {
    const name = checkLength(escapeName(key, ""), "A key of metadata");
    const where = `metadata[${show(key)}]`;
    const canonical = JSON.stringify([key, sorted(value, where, 0)]);
    const text = JSON.stringify(value);
    if (utf8(text).length > LONGEST_VALUE) throw invalidInput(`${where} is longer than ${LONGEST_VALUE} bytes`);
    return { name, text, canonical };
  });
}

/** Two objects with their keys in another order are one value. */
function sorted(value: unknown, where: string, depth: number): unknown {
  if (depth > DEEPEST_VALUE) throw invalidInput(`${where} is nested more than ${DEEPEST_VALUE} deep`);
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (Array.isArray(value)) return value.map((item) => sorted(item, where, depth + 1));
  if (!isUpdate(value)) throw invalidInput(`${where} must be JSON, and holds ${show(value)} that is not`);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return Object.fromEntries(keys.sort().map((key) => [key, sorted(value[key], where, depth + 1)]));
}
