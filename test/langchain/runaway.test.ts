// A tool loop that never ends, in processes that are killed, with OpenAI's real client against a local server.
import { expect, test, vi } from "vitest";
import { DATABASES, script } from "../durability/support.js";
import { onBackends } from "../support/backends.js";
import { buildGraphs } from "../support/project.js";
import { AGAIN, METERED } from "./metered.js";
import { providerServer } from "../support/provider-server.js";

const { folder } = await buildGraphs({ runaway: METERED.runaway });
const start = script(
  folder,
  "main",
  `import { ChatOpenAI } from "@langchain/openai";
  import bare from "./generated/runaway.js";
  const model = new ChatOpenAI({ model: "mock", apiKey: "none", maxRetries: 0, configuration: { baseURL: given.url + "/v1" } });
  const checkpointer = createCheckpointer(await connect(), { leaseMs: 2000 });
  const graph = bare.with({ checkpointer, thread: "t", context: { model } });
  const error = await whenFree(() => graph.invoke(given.input)).catch((error) => error);
  say(JSON.stringify({ code: error.code, usage: (await graph.getState()).usage.run }));
  process.exit();`,
);

onBackends((create, backend) => {
  test("a request that a SIGKILL has cut off counts, and the next process stops at the budget", async () => {
    const { url, requests } = await providerServer(AGAIN, AGAIN, { trouble: "hang" }, ...Array(9).fill(AGAIN));
    const place = { backend, address: (await create()).address, url };
    const first = start({ ...place, input: { messages: "go" } });
    await vi.waitUntil(() => requests.length === 3, { timeout: 60_000 });
    first.child.kill("SIGKILL");
    await first.ended;
    const usage = { calls: 5, unfinished: 1, inputTokens: 12, outputTokens: 16, usd: null };
    expect(await start({ ...place, input: null }).result()).toEqual({ code: "budget", usage });
    expect(requests).toHaveLength(5);
  });
}, DATABASES);
