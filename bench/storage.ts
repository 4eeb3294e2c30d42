// A long conversation in SQLite: what it takes on disk with its full history, and what a step costs at its end.
import { deepStrictEqual } from "node:assert";
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import {
  END,
  MessagesDeltaValue,
  MessagesValue,
  START,
  StateGraph,
  StateSchema,
  type BaseCheckpointSaver,
} from "@langchain/langgraph";
import { sqliteCheckpointer } from "graphc/sqlite";
import chat from "./generated/chat.js";
import { inFolder, median, show, type Target } from "./measure.js";

const HISTORY = 1000;
const STEPS = 50;

/** 1,024 characters that no compression would help with. */
function say(turn: number): BaseMessage {
  return new AIMessage(createHash("shake256", { outputLength: 768 }).update(String(turn)).digest("base64"));
}

/** One thread in a file of its own. */
interface Talk {
  /** Adds a message a step until there are `turns`. */
  until(turns: number): Promise<BaseMessage[]>;
  /** The saved messages, now or when there were `turns`. */
  load(turns?: number): Promise<BaseMessage[]>;
  close(): unknown;
}

async function ours(file: string): Promise<Talk> {
  const checkpointer = await sqliteCheckpointer(file);
  const graph = chat.with({ checkpointer, thread: "t", context: { say } });
  return {
    until: async (turns) => (await graph.invoke({ turns })).messages,
    load: async (turns) =>
      (await graph.getState(turns === undefined ? {} : { checkpoint: `${turns + 1}` }))!.values.messages,
    close: () => checkpointer.close(),
  };
}

type Saver = BaseCheckpointSaver & { db: { pragma(text: string): unknown; close(): void } };

/** As durable as graphc: each step is synced to disk before the next starts. */
async function langgraph(file: string, messages: typeof MessagesValue): Promise<Talk> {
  const peers = path.join(import.meta.dirname, "peers");
  if (!fs.existsSync(path.join(peers, "node_modules"))) execSync("npm ci", { cwd: peers, stdio: "inherit" });
  const entry = createRequire(`${peers}/`)
    .resolve("@langchain/langgraph-checkpoint-sqlite")
    .replace(/\.cjs$/, ".js");
  const { SqliteSaver } = (await import(pathToFileURL(entry).href)) as {
    SqliteSaver: { fromConnString(file: string): Saver };
  };
  const checkpointer = SqliteSaver.fromConnString(file);
  checkpointer.db.pragma("journal_mode = WAL");
  checkpointer.db.pragma("synchronous = FULL");
  let goal = 0;
  const graph = new StateGraph(new StateSchema({ messages }))
    .addNode("speak", async (s) => ({ messages: [say(s.messages.length)] }))
    .addEdge(START, "speak")
    .addConditionalEdges("speak", (s) => (s.messages.length >= goal ? END : "speak"))
    .compile({ checkpointer });
  const config = { configurable: { thread_id: "t" }, durability: "sync" as const, recursionLimit: 2 * HISTORY };
  return {
    until: async (turns) => ((goal = turns), await graph.invoke({ messages: [] }, config)).messages,
    load: async () => ((await graph.getState(config)).values as { messages: BaseMessage[] }).messages,
    close: () => checkpointer.db.close(),
  };
}

const CONTENDERS: Record<string, (file: string) => Promise<Talk>> = {
  graphc: ours,
  "LangGraph.js": (file) => langgraph(file, MessagesValue),
  "LangGraph.js, delta channel": (file) => langgraph(file, MessagesDeltaValue as unknown as typeof MessagesValue),
};

function check(name: string, messages: readonly BaseMessage[], turns: number): void {
  const expected = Array.from({ length: turns }, (_, turn) => say(turn).content);
  deepStrictEqual(
    messages.map(({ content }) => content),
    expected,
    `${name} has the wrong messages`,
  );
}

async function megabytes(name: string, file: string, turns: number): Promise<number> {
  const talk = await CONTENDERS[name]!(file);
  await talk.until(turns);
  check(name, await talk.load(), turns);
  // Each checkpoint is read as a whole state, so the history is sampled and not walked.
  if (name === "graphc") for (let turn = 0; turn < turns; turn += turns / 10) check(name, await talk.load(turn), turn);
  await talk.close();
  const sizes = [file, `${file}-wal`].map((part) => fs.statSync(part, { throwIfNoEntry: false })?.size ?? 0);
  return show(`${name}, ${turns.toLocaleString("en-US")} messages`, (sizes[0]! + sizes[1]!) / 1e6, "MB");
}

/** The median milliseconds of a step, in calls of `STEPS` steps. Each call loads the thread once. */
async function stepTimes(files: readonly string[]): Promise<number[]> {
  const names = Object.keys(CONTENDERS);
  const talks = await Promise.all(names.map((name, index) => CONTENDERS[name]!(files[index]!)));
  const samples = names.map((): number[] => []);
  for (let turns = HISTORY + STEPS; turns <= HISTORY + 5 * STEPS; turns += STEPS) {
    for (const [index, talk] of talks.entries()) {
      const start = performance.now();
      const messages = await talk.until(turns);
      samples[index]!.push((performance.now() - start) / STEPS);
      check(names[index]!, messages, turns);
    }
  }
  for (const talk of talks) await talk.close();
  return names.map((name, index) => show(name, median(samples[index]!), "ms a step"));
}

export function storage(): Promise<Target[]> {
  return inFolder(async (folder) => {
    console.log("\nA thread in SQLite whose steps each add a 1 kB message");
    const files = Object.keys(CONTENDERS).map((_, index) => path.join(folder, `${index}.db`));
    const sizes: number[] = [];
    for (const [index, name] of Object.keys(CONTENDERS).entries())
      sizes.push(await megabytes(name, files[index]!, HISTORY));
    const long = await megabytes("graphc", path.join(folder, "long.db"), 10 * HISTORY);
    const [step = 0, ...peers] = await stepTimes(files);
    return [
      { what: "graphc at 1,000 messages, MB", value: sizes[0]!, atMost: 2.5 },
      { what: "size at 10,000 ÷ at 1,000", value: long / sizes[0]!, atMost: 11 },
      { what: "a step, LangGraph.js at its best ÷ graphc", value: Math.min(...peers) / step, atLeast: 10 },
    ];
  });
}
