// Runs the route of docs/guides/own-route.md behind a real HTTP server.
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { memoryCheckpointer } from "graphc";
import { afterAll, expect, test, vi } from "vitest";
import shell from "../../generated/shell.js";
import { ScriptedModel } from "../../specs/support/scripted-model.js";
import { importFrom, makeProject, ROOT, stripTypes } from "../support/project.js";

const page = fs.readFileSync(path.join(ROOT, "docs/guides/own-route.md"), "utf8");
const folder = makeProject({ "route.ts": /^```ts\n(.*?)^```/ms.exec(page)![1]! });
for (const name of ["specs", "generated"])
  fs.cpSync(path.join(ROOT, name), path.join(folder, name), { recursive: true });
stripTypes(folder);
const { chat } = await importFrom(folder, "route.js");

const checkpointer = memoryCheckpointer();
const model = new ScriptedModel((messages) => {
  const last = messages.at(-1)!;
  if (last.type === "tool") return `It said\n\n${last.text.split("\n")[0]}`;
  return [["shell", { command: last.text }]];
});
const server = http.createServer(async (incoming, outgoing) => {
  const request = new Request("http://localhost/", { method: "POST", body: await buffer(incoming) });
  const response = await chat(request, { model, cwd: folder }, checkpointer);
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
  await pipeline(Readable.fromWeb(response.body), outgoing).catch(() => {});
});
await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
afterAll(() => server.close().closeAllConnections());

const post = (body: unknown) =>
  fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, { method: "POST", body: JSON.stringify(body) });
const framesOf = async (response: Response) =>
  [...(await response.text()).matchAll(/^event: (.*)\ndata: (.*)\n\n/gm)].map(([, event, data]) => ({
    event,
    ...JSON.parse(data!),
  }));

test("the route asks, takes the answer once, and streams the reply", async () => {
  const [question] = await framesOf(await post({ thread: "a", message: "echo hello" }));
  expect(question).toMatchObject({ event: "question", command: "echo hello" });
  expect((await post({ thread: "a", message: "again" })).status).toBe(409);
  const answer = { thread: "a", id: question.id, answer: true };
  const response = await post(answer);
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  expect(await framesOf(response)).toMatchObject([{ text: "It " }, { text: "said\n\nhello" }, { event: "done" }]);
  const repeated = await post(answer);
  expect([repeated.status, await repeated.json()]).toEqual([409, { code: "invalid-resume" }]);
  expect((await post({ thread: 1 })).status).toBe(400);
});

test("a client that leaves stops the run", async () => {
  const slow = new ScriptedModel((messages) => (messages.length > 2 ? new Promise(() => {}) : [["unknown", {}]]));
  const request = new Request("http://localhost/", { method: "POST", body: '{"thread":"b","message":"hi"}' });
  const response = await chat(request, { model: slow }, checkpointer);
  const state = () => shell.getState({ checkpointer, thread: "b" });
  const reader = response.body.getReader();
  void reader.read();
  await vi.waitFor(async () => expect((await state())!.values.messages).toHaveLength(3), 10_000);
  await reader.cancel();
  await vi.waitFor(async () => expect((await state())!.status).toBe("failed"), 10_000);
});
