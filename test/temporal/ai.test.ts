// The AI SDK's tokens, usage and files travel between workers and a client.
import { expect } from "vitest";
import { eventsOf, mockModel } from "../ai/mock.js";
import { SPECS } from "../ai/specs.js";
import { failure } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { openSite, test } from "./support.js";

const { graphs } = await buildGraphs({ agent: SPECS.agent });

test("an agent streams its tokens from a worker, which has the option ai", async () => {
  const model = mockModel("6", { calls: [["act", {}]] }, { text: "all done" });
  const tools = { act: { inputSchema: undefined, execute: () => "ok" } };
  const site = await openSite();
  await site.startWorker(graphs, { context: () => ({ model, tools }), ai: { headers: { team: "a" } } });
  const { remote } = site.open(graphs.agent);
  const image = new URL("https://example.test/a.png");
  const { tokens, output } = await eventsOf(
    remote.stream({ messages: { role: "user", content: [{ type: "image", image }] } }),
  );
  expect(output.messages[0].content[0].image).toStrictEqual(image);
  expect(tokens.map(({ messageId, text }) => [messageId, text])).toEqual([
    [output.messages[1].id, ""],
    [output.messages[3].id, "all "],
    [output.messages[3].id, "done"],
  ]);
  expect(model.requests.map(({ headers }) => headers.team)).toEqual(["a", "a"]);
  expect((await remote.getState()).usage.run).toMatchObject({ calls: 2, inputTokens: 20 });
  expect((await failure(remote.invoke({}, { ai: {} }))).message).toContain("give it to the worker");
});
