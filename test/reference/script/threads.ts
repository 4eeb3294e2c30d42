// Assistants, threads, their history, and the store.
import { say } from "../../server/langgraph/graphs.js";
import { all, brief, newThread, pick, statusOf, texts, type Scenario } from "./shared.js";

export const OF_THREADS: Record<string, Scenario> = {
  async assistants({ client, note }) {
    const found = await client.assistants.search({ graphId: "chat" });
    note(
      "found",
      found.map((one: any) => pick(one, "graph_id", "name", "version", "config", "metadata", "created_at")),
    );
    note("id", found[0].assistant_id === "chat");
    note("by id", (await client.assistants.get(found[0].assistant_id)).graph_id);
    note("count", await client.assistants.count({ graphId: "nested" }));
    note("unknown", await statusOf(client.runs.wait(await newThread(client), "none", { input: say("hi") })));
    note("graph", await statusOf(client.assistants.getGraph("chat")));
  },

  async threads({ client, note }) {
    const [threadId, topic] = [crypto.randomUUID(), crypto.randomUUID()];
    const shown = (thread: any) =>
      pick(thread, "thread_id", "created_at", "updated_at", "metadata", "status", "values");
    note("made", shown(await client.threads.create({ threadId, metadata: { topic, n: 1 } })));
    note("again", await statusOf(client.threads.create({ threadId })));
    note("kept", shown(await client.threads.create({ threadId, ifExists: "do_nothing", metadata: { n: 2 } })));
    note("empty", [
      pick(await client.threads.getState(threadId), "values", "next", "tasks", "checkpoint"),
      await client.threads.getHistory(threadId),
    ]);
    note("patched", shown(await client.threads.update(threadId, { metadata: { n: 3 } })));
    const others: string[] = [];
    for (const text of ["hi", "ask"]) {
      others.push((await client.threads.create({ metadata: { topic, n: text } })).thread_id);
      await client.runs.wait(others.at(-1), "chat", { input: say(text) });
    }
    const search = async (query: any) =>
      (await client.threads.search({ ...query, metadata: { topic, ...query.metadata } })).map((one: any) => [
        one.metadata.n,
        one.status,
        texts(one.values),
      ]);
    for (const query of [
      {},
      { limit: 1, offset: 1 },
      { status: "interrupted" },
      { status: "idle" },
      { metadata: { graph_id: "chat" } },
      { metadata: { graph_id: "nested" } },
      { sortBy: "created_at", sortOrder: "asc" },
    ])
      note(`search ${JSON.stringify(query)}`, await search(query));
    note("by ids", await search({ ids: [others[0], crypto.randomUUID()] }));
    note("selected", await client.threads.search({ metadata: { topic }, select: ["thread_id", "status"] }));
    note("count", await client.threads.count({ metadata: { topic } }));
    await client.runs.wait(threadId, "chat", { input: say("hi") });
    note(
      "order",
      (await search({})).map(([n]: any) => n),
    );
    await client.threads.delete(threadId);
    note("deleted", await statusOf(client.threads.get(threadId)));
    note("a run on none", await statusOf(client.runs.wait(threadId, "chat", { input: say("hi") })));
    note("made by a run", texts(await client.runs.wait(threadId, "chat", { input: say("hi"), ifNotExists: "create" })));
    note("any id", await statusOf(client.threads.create({ threadId: "my thread" })));
  },

  async history({ client, note }) {
    const thread = await newThread(client);
    await client.runs.wait(thread, "chat", { input: say("one") });
    const linked = (states: any[]) => states.map((state) => [brief(state), state.checkpoint, state.parent_checkpoint]);
    const first = await client.threads.getHistory(thread);
    note("first run", linked(first));
    note("limit", linked(await client.threads.getHistory(thread, { limit: 1 })));
    note("at a checkpoint", [
      brief(await client.threads.getState(thread, first[1].checkpoint)),
      brief(await client.threads.getState(thread, first[1].checkpoint.checkpoint_id)),
    ]);
    const again = await all(
      client.runs.stream(thread, "chat", { checkpoint: first[1].checkpoint, streamMode: ["values", "messages-tuple"] }),
    );
    note(
      "again",
      again.map(({ event, data }) => [event, texts(data)]),
    );
    note(
      "edited",
      texts(await client.runs.wait(thread, "chat", { input: say("uno"), checkpoint: first[2].checkpoint })),
    );
    const { checkpoint } = await client.threads.updateState(thread, { values: say("note") });
    const updated = await client.threads.getState(thread);
    note("updated", [texts(updated.values), updated.checkpoint.checkpoint_id === checkpoint.checkpoint_id]);
    await client.runs.wait(thread, "chat", { input: say("two") });
    note(
      "later runs",
      (await client.threads.getHistory(thread, { limit: 3 })).map(({ next }: any) => next),
    );
  },

  async store({ client: { store }, note }) {
    await store.putItem(["a", "b"], "one", { n: 1 });
    await store.putItem(["a", "b"], "two", { n: 2 });
    await store.putItem(["a", "c", "d"], "three", { n: 3 });
    note("item", [await store.getItem(["a", "b"], "one"), await store.getItem(["a", "b"], "none")]);
    for (const options of [{}, { filter: { n: 2 } }, { filter: { n: { $gt: 1 } } }, { limit: 1, offset: 1 }])
      note(`search ${JSON.stringify(options)}`, await store.searchItems(["a"], options));
    for (const options of [
      {},
      { prefix: ["a", "c"] },
      { suffix: ["b"] },
      { prefix: ["*", "c"] },
      { maxDepth: 1 },
      { limit: 1, offset: 1 },
    ])
      note(`namespaces ${JSON.stringify(options)}`, await store.listNamespaces(options));
    await store.deleteItem(["a", "b"], "one");
    note("deleted", await store.getItem(["a", "b"], "one"));
  },
};
