// A request that is wrong, or that asks for what the server lacks.
import { describe, expect, test } from "vitest";
import { serve } from "../support.js";
import { graphs, model, say } from "./graphs.js";
import { clientOf, request } from "./requests.js";

const run = (fields: object) =>
  ["POST /threads/t/runs", { assistant_id: "chat", input: say("hi"), ...fields }] as const;
const command = (method: string, params: object) => ["POST /threads/t/commands", { id: 1, method, params }] as const;

const WRONG: [field: string, route: string, body?: unknown][] = [
  ["assistant_id", ...run({ assistant_id: undefined })],
  ["input", ...run({ input: "hi" })],
  ["input", ...run({ command: { resume: true } })],
  ["input.messages[0].type", ...run({ input: { messages: [{ type: "robot", content: "" }] } })],
  ["secret", ...run({ input: { secret: "mine" } })],
  ["count", "POST /runs/wait", { assistant_id: "form", input: { count: "1" } }],
  ["command.resume", ...run({ input: null, command: {} })],
  ["streamMode", ...run({ streamMode: "values" })],
  ["stream_mode[0]", ...run({ stream_mode: [1] })],
  ["stream_subgraphs", ...run({ stream_subgraphs: "yes" })],
  ["multitask_strategy", ...run({ multitask_strategy: "later" })],
  ["on_disconnect", ...run({ on_disconnect: true })],
  ["interrupt_before", ...run({ interrupt_before: ["constructor"] })],
  ["checkpoint_id", ...run({ checkpoint_id: crypto.randomUUID() })],
  ["checkpoint_id", ...run({ checkpoint_id: "1", checkpoint: { checkpoint_id: "2" } })],
  ["checkpoint", ...run({ checkpoint_id: "999" })],
  ["config.configurable.thread_id", ...run({ config: { configurable: { thread_id: "other" } } })],
  ["metadata", ...run({ metadata: { long: "x".repeat(20_000) } })],
  ["interrupt_before", ...run({ interrupt_before: `[${"agent,".repeat(2800)}]` })],
  ["input.messages[0].tool_calls", ...run({ input: { messages: [{ type: "ai", tool_calls: Array(257).fill({}) }] } })],
  ["filter", "POST /store/items/search", { filter: { $or: Array(2100).fill({ a: 1 }) } }],
  ["__proto__", "POST /threads", JSON.parse('{ "__proto__": {} }')],
  ["thread_id", "POST /threads", { thread_id: 1 }],
  ["metadata.graph_id", "PATCH /threads/t", { metadata: { graph_id: "nested" } }],
  ["limit", "POST /threads/search", { limit: 1e6 }],
  ["status", "POST /threads/count", { status: "done" }],
  ["select", "POST /threads/search", { select: ["owner"] }],
  ["offset", "GET /threads/t/runs?offset=-1"],
  ["before", "POST /threads/t/history", { before: "yesterday" }],
  ["values", "POST /threads/t/state", { values: [] }],
  ["namespace", "PUT /store/items", { namespace: ["a.b"], key: "k", value: {} }],
  ["key", "GET /store/items?namespace=a"],
  ["id", "POST /threads/t/commands", { method: "run.start" }],
  ["method", ...command("run.stop", {})],
  ["params.assistant_id", ...command("run.start", {})],
  ["params.responses[0].interrupt_id", ...command("input.respond", { responses: [{ response: 1 }] })],
  ["channels", "POST /threads/t/stream/events", {}],
  ["namespaces[0]", "POST /threads/t/stream/events", { channels: ["values"], namespaces: ["a"] }],
  ["since", "POST /threads/t/stream/events", { channels: ["values"], since: -1 }],
];

const LACKING: [field: string | undefined, route: string, body?: unknown][] = [
  ["webhook", ...run({ webhook: "/hook" })],
  ["after_seconds", ...run({ after_seconds: 5 })],
  ["interrupt_after", ...run({ interrupt_after: "*" })],
  ["context", ...run({ context: { user: "root" } })],
  ["config.configurable.user", ...run({ config: { configurable: { user: "root" } } })],
  ["config.recursion_limit", ...run({ config: { recursion_limit: 5 } })],
  ["command.goto", ...run({ input: {}, command: { goto: "__end__" } })],
  ["command.update", ...run({ input: {}, command: { resume: 1, update: say("hi") } })],
  ["multitask_strategy", ...run({ multitask_strategy: "rollback" })],
  ["stream_mode", ...run({ stream_mode: ["values", "toString"] })],
  ["checkpoint.checkpoint_ns", "POST /threads/t/history", { checkpoint: { checkpoint_ns: "inner:1" } }],
  ["on_completion", "POST /runs", { assistant_id: "chat", input: say("hi") }],
  ["action", "POST /threads/t/runs/r/cancel?action=rollback"],
  ["as_node", "POST /threads/t/state", { values: {}, as_node: "agent" }],
  ["ttl", "POST /threads", { ttl: { ttl: 5 } }],
  ["values", "POST /threads/search", { values: { a: 1 } }],
  ["ttl", "PUT /store/items", { namespace: ["a"], key: "k", value: {}, ttl: 5 }],
  ["method", ...command("state.fork", {})],
  ["params.goto", ...command("input.respond", { interrupt_id: "a", response: 1, goto: "agent" })],
  ["channels", "POST /threads/t/stream/events", { channels: ["debug"] }],
  ...[
    "POST /runs/crons",
    "POST /runs/crons/search",
    "POST /threads/t/runs/crons",
    "POST /runs/batch",
    "POST /threads/t/copy",
    "GET /threads/t/stream/events",
    "POST /assistants",
    "GET /assistants/chat/subgraphs",
  ].map((route): [undefined, string] => [undefined, route]),
];

describe("refusals", async () => {
  const { url } = await serve({ graphs, context: { model }, maxBodyBytes: 30_000 });
  const client = clientOf(url);
  await client.runs.wait("t", "chat", { input: say("hi"), ifNotExists: "create" });
  const refusalOf = async (route: string, body: unknown) => {
    const response = await request(url, route, body);
    const { field } = (await response.json()) as any;
    expect([await client.threads.count(), (await client.runs.list("t")).length]).toEqual([1, 1]);
    return [response.status, field];
  };

  test.for(WRONG)("a wrong %s is a 400 on %s", async ([field, route, body]) => {
    expect(await refusalOf(route, body)).toEqual([400, field]);
  });

  test.for(LACKING)("%s is a 422 on %s", async ([field, route, body]) => {
    expect(await refusalOf(route, body)).toEqual([422, field]);
  });

  test("a body of unknown length is read, up to the limit", async () => {
    const post = (json: object) =>
      fetch(`${url}/threads/count`, {
        method: "POST",
        body: new Blob([JSON.stringify(json)]).stream(),
        duplex: "half",
      });
    expect(await (await post({})).json()).toBe(1);
    expect((await post({ long: "x".repeat(40_000) })).status).toBe(413);
  });
});
