// `graphc serve`, which syncs each run to disk, beside LangGraph's reference server, which keeps its runs in memory.
import { ok } from "node:assert";
import { fork } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
// The helper below adds to this module's types.
import type * as _ from "vitest";
import { startPostgres } from "../test/support/postgres.js";
import { figure, inFolder, inTurns } from "./measure.js";
import { install } from "./peers.js";
import { env, ROOT } from "./processes.js";
import { goal, table } from "./tables.js";

const CLIENTS = 32;
const ROUNDS = 5;
const ROUND_MS = 3000;
const FIRST_TOKENS = 15;
const STREAMS = 1000;

/** The model says these back, a token for each. */
const WORDS = Array.from({ length: 20 }, (_, n) => `word${n}`).join(" ");

interface Served {
  name: string;
  url: string;
  graph: string;
  stop(): Promise<unknown>;
}

const agent = new http.Agent({ keepAlive: true });

/** Streams a run on a new thread. Node's `fetch` would take more of the two cores than a server does. */
function stream(url: string, body: object, onData: (text: string) => void): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", agent, headers: { "content-type": "application/json" } };
    const request = http.request(`${url}/threads/${crypto.randomUUID()}/runs/stream`, options, (response) =>
      response.setEncoding("utf8").on("data", onData).on("end", resolve).on("error", reject),
    );
    request.on("error", reject).end(JSON.stringify({ if_not_exists: "create", ...body }));
  });
}

/** One turn of a chat. Gives the milliseconds to its first token. */
async function turn({ name, url, graph }: Served): Promise<number> {
  const start = performance.now();
  let [text, first] = ["", 0];
  const input = { messages: [{ type: "human", content: WORDS }] };
  await stream(url, { assistant_id: graph, input, stream_mode: ["messages-tuple", "values"] }, (more) => {
    if ((text += more).includes("event: messages")) first ||= performance.now() - start;
  });
  ok(text.includes(`Re: ${WORDS}`) && text.split("event: messages").length > 20, `${name} gave ${text}`);
  return first;
}

async function runsASecond(server: Served): Promise<number> {
  const start = performance.now();
  let runs = 0;
  const client = async (): Promise<void> => {
    for (; performance.now() - start < ROUND_MS; runs++) await turn(server);
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (runs * 1000) / (performance.now() - start);
}

async function graphc(name: string, database: string): Promise<Served & { heap(): Promise<number> }> {
  const modules = ["agent", "ticking"].map((one) => `bench/generated/${one}.ts`);
  const args = ["serve", ...modules, "--port", "0", "--database", database, "--context", "bench/serving-context.mjs"];
  const child = fork("dist/compiler/tools/cli/main.js", args, {
    cwd: ROOT,
    env,
    execArgv: ["--expose-gc"],
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const failure = once(child, "exit").then(() => Promise.reject(new Error(`${name} has exited`)));
  const [line] = (await Promise.race([once(createInterface({ input: child.stdout! }), "line"), failure])) as [string];
  return {
    name,
    url: line.split(" at ")[1]!,
    graph: "agent",
    stop: () => (child.kill("SIGKILL"), once(child, "close")),
    heap: async () => (child.send("heap"), ((await once(child, "message"))[0] as number) / 1e6),
  };
}

async function reference(): Promise<Served> {
  const folder = path.join(ROOT, "test/reference");
  install(folder);
  const { startReference } = (await import(pathToFileURL(path.join(folder, "start.mjs")).href)) as {
    startReference: (graphs: object, options: object) => Promise<Pick<Served, "url" | "stop">>;
  };
  const started = await startReference({ chat: `${path.join(folder, "graphs.mjs")}:chat` }, { workers: CLIENTS });
  return { ...started, name: "LangGraph's reference server", graph: "chat" };
}

async function openStreams(folder: string): Promise<void> {
  const server = await graphc("graphc", path.join(folder, "streams.db"));
  const ticks = Array.from({ length: STREAMS }, () => 0);
  const heapAfter = async (events: number): Promise<number> => {
    while (Math.min(...ticks) < events) await setTimeout(100);
    return server.heap();
  };
  try {
    const idle = await server.heap();
    const body = { assistant_id: "ticking", input: { ticks: 1000 }, stream_mode: "custom" };
    for (const at of ticks.keys())
      stream(server.url, body, (text) => (ticks[at]! += text.split("event: custom").length - 1)).catch(() => {});
    const [early, late] = [await heapAfter(10), await heapAfter(50)];
    await table("streams", [
      ["The server's heap, with", "Heap", "Target"],
      ["no stream", figure(idle, "MB")],
      [
        "1,000 open streams, after 50 events on each",
        figure(late, "MB"),
        goal({ what: "÷ after 10", value: late / early, atMost: 1.1 }),
      ],
    ]);
  } finally {
    await server.stop();
  }
}

async function chats(folder: string): Promise<void> {
  const postgres = await startPostgres();
  if (!postgres) console.warn("Skipping PostgreSQL: its programs initdb and pg_ctl were not found.");
  const servers: Served[] = [];
  try {
    servers.push(await reference());
    servers.push(await graphc("graphc on SQLite", path.join(folder, "chats.db")));
    if (postgres) servers.push(await graphc("graphc on PostgreSQL", `${postgres.url}/postgres`));
    const rates = await inTurns(servers, ROUNDS, runsASecond);
    const waits = await inTurns(servers, FIRST_TOKENS, turn);
    await table("serving", [
      ["Server", `Turns a second, with ${CLIENTS} clients`, "First token, with one", "Target"],
      ...servers.map(({ name }, at) => [
        name,
        figure(rates[at]!),
        figure(waits[at]!, "ms"),
        at === 0 ? "" : goal({ what: "turns ÷ the reference's", value: rates[at]! / rates[0]!, atLeast: 5 }),
      ]),
    ]);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    postgres?.stop();
  }
}

export function serving(): Promise<void> {
  return inFolder(async (folder) => (await chats(folder), openStreams(folder))).finally(() => agent.destroy());
}
