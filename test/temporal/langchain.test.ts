// LangChain's models are metered in activities, with OpenAI's real client against a local server.
import { expect } from "vitest";
import { CLIENTS } from "../langchain/clients.js";
import { AGAIN, METERED } from "../langchain/metered.js";
import { providerServer } from "../support/provider-server.js";
import { failure } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { openSite, test } from "./support.js";

const { graphs } = await buildGraphs({ runaway: METERED.runaway, routed: METERED.routed });

test("a runaway tool loop stops at its budget, across two workers", async () => {
  const { url, requests } = await providerServer(...Array(9).fill(AGAIN));
  const site = await openSite();
  const context = () => ({ model: CLIENTS.openai(url) });
  await Promise.all([site.startWorker(graphs, { context }), site.startWorker(graphs, { context })]);
  const { remote } = site.open(graphs.runaway);
  expect(await failure(remote.invoke({ messages: "go" }))).toMatchObject({ code: "budget", node: "model" });
  expect((await remote.getState()).usage.run).toEqual({ calls: 5, inputTokens: 15, outputTokens: 20, usd: null });
  expect(requests).toHaveLength(5);
});

test("a router's model is held to the budget", async () => {
  const { url, requests } = await providerServer(...Array(3).fill({ text: "yes" }));
  const site = await openSite();
  await site.startWorker(graphs);
  const { remote } = site.open(graphs.routed, () => CLIENTS.openai(url).invoke("hi"));
  expect(await failure(remote.invoke({}, { budget: { calls: 2 } }))).toMatchObject({ code: "budget", node: "a" });
  expect(requests).toHaveLength(2);
});
