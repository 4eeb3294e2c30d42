// A made-up model library of plain objects, written against the tool loop's interface alone. Unlike LangChain, it keeps
// its tools in a record, takes the system prompt apart from the messages, and may hold several results in one message.
import type {
  MessageFormat,
  ModelLibrary,
  RawToolCall,
  ToolMarks,
  ToolScope,
} from "../../dist/runtime/agents/library.js";

interface Result {
  to: string;
  text: string;
  name?: string;
  failed?: boolean;
}

export interface Note {
  key?: string;
  type?: "remove";
  from?: "person" | "model" | "tool";
  text?: string;
  calls?: readonly RawToolCall[];
  results?: Result[];
}

export interface Gadget extends ToolMarks {
  use(args: any, scope: ToolScope): unknown;
}

export interface Model {
  reply(request: { system?: string; messages: readonly unknown[]; tools: string[] }): Note;
}

export const format: MessageFormat<Note> = {
  parse: (item) => (typeof item === "string" ? { from: "person", text: item } : (item as Note)),
  idOf: ({ key }) => key,
  withId: (note, key) => ({ ...note, key }),
  removal: (key) => ({ type: "remove", key }),
  roleOf: ({ from }) => (from === "model" ? "assistant" : from === "tool" ? "tool" : "other"),
  callsOf: ({ calls = [] }) => calls,
  withCalls: (note, calls) => (JSON.stringify(calls) === JSON.stringify(note.calls) ? note : { ...note, calls }),
  answeredBy: ({ results }) => results!.map(({ to }) => to),
  readResult({ results }, id) {
    const { text, failed = false } = results!.find(({ to }) => to === id)!;
    return { text, isError: failed };
  },
  editResult(note, id, edit) {
    const changes = "name" in edit ? edit : { text: edit.error, failed: true };
    return { ...note, results: note.results!.map((one) => (one.to === id ? { ...one, ...changes } : one)) };
  },
  failure: ({ id }, text) => ({ key: crypto.randomUUID(), from: "tool", results: [{ to: id, text, failed: true }] }),
};

export const library: ModelLibrary<Note, Gadget, Record<string, Gadget>, Model> = {
  format,
  byName: (tools) => new Map(Object.entries(tools)),
  async runTool(tool, { id, args }, scope) {
    return { from: "tool", results: [{ to: id, text: String(await tool.use(args, scope)) }] };
  },
  ask: async (model, { tools, ...request }) => [model.reply({ ...request, tools: Object.keys(tools) })],
};
