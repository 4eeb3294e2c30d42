// What a run streams, and how it pauses and fails.
import { say } from "../../server/langgraph/graphs.js";
import { textOf } from "../../server/langgraph/hooks.js";
import { all, brief, newThread, only, pick, statusOf, streamed, texts, type Scenario } from "./shared.js";

export const OF_STREAMS: Record<string, Scenario> = {
  async "stream modes"({ client, note }) {
    note("values", await streamed(client, "chat", "add", {}));
    const ofUpdate = (update: any) =>
      Object.entries<any>(update).map(([node, { messages }]) => [
        node,
        messages.map(({ tool_call_chunks: _, ...rest }: any) => rest),
      ]);
    note("updates", await streamed(client, "chat", "add", { streamMode: "updates" }, ofUpdate));
    const ofTuple = ([message, metadata]: any) => [
      message,
      pick(metadata, "langgraph_node", "langgraph_step", "graph_id", "run_id", "thread_id"),
    ];
    note("messages-tuple", await streamed(client, "chat", "add", { streamMode: "messages-tuple" }, ofTuple));
    const ofMessages = (data: any) =>
      Array.isArray(data) ? data.map((one) => [one.type, textOf(one), one.id]) : Object.keys(data);
    note("messages", await streamed(client, "chat", "a b", { streamMode: "messages" }, ofMessages));
    note("custom", await streamed(client, "nested", "emit", { streamMode: "custom" }));
    note(
      "tools",
      await streamed(client, "chat", "add", { streamMode: "tools" }, (data) => ({
        ...data,
        output: data.output?.content,
      })),
    );
    const ofTask = ({ name, input, result, error }: any) => [name, texts(input), texts(result), error];
    note("tasks", await streamed(client, "chat", "add", { streamMode: "tasks" }, ofTask));
    const checkpoints = await streamed(client, "chat", "add", { streamMode: "checkpoints" }, ({ values, next }) => [
      texts(values),
      next,
    ]);
    note(
      "checkpoints",
      checkpoints.filter(([, data]) => data[1]?.[0] !== "__start__"),
    );
    note("debug", await statusOf(streamed(client, "chat", "hi", { streamMode: ["debug", "events"] })));
  },

  async subgraphs({ client, note }) {
    const ofTuple = ([message, metadata]: any) => [textOf(message), metadata.langgraph_node];
    const tuples = (streamSubgraphs: boolean) =>
      streamed(client, "nested", "a b", { streamMode: "messages-tuple", streamSubgraphs }, ofTuple);
    const [whole, tokens] = [await tuples(false), await tuples(true)];
    note(
      "whole",
      whole.filter(([, data]) => data[0] !== "Bye"),
    );
    note(
      "tokens",
      tokens.filter(([, data]) => data[0] !== "Bye"),
    );
    note(
      "plain message",
      whole.some(([, data]) => data[0] === "Bye"),
    );
    const events = await streamed(
      client,
      "nested",
      "add",
      { streamMode: ["values", "updates", "lifecycle"], streamSubgraphs: true },
      (data) => texts(data) ?? data.event ?? Object.keys(data),
    );
    note(
      "values",
      only("values", events).filter(([event, data]) => event === "values" || data.length > 1),
    );
    note("first values", only("values|", events)[0]![1].length);
    note("updates", only("updates", events));
    note("lifecycle", only("lifecycle", events));
  },

  async pauses({ client, note }) {
    for (const graph of ["chat", "nested"]) {
      const thread = await newThread(client);
      const events = await all(
        client.runs.stream(thread, graph, { input: say("ask"), streamMode: ["values", "updates"] }),
      );
      const { status, interrupts } = await client.threads.get(thread);
      note(graph, [
        events.map(({ event, data }) => [event, data]),
        brief(await client.threads.getState(thread)),
        status,
        Object.values(interrupts),
      ]);
      const [{ id }] = events.at(-2).data.__interrupt__;
      const resume = graph === "chat" ? "yes" : { [id]: "yes" };
      note(
        `${graph} resumed`,
        (await all(client.runs.stream(thread, graph, { command: { resume } }))).map(({ event, data }) => [
          event,
          texts(data),
        ]),
      );
      if (graph === "chat")
        note("answered twice", await statusOf(client.runs.wait(thread, graph, { command: { resume } })));
    }
    const thread = await newThread(client);
    const { __interrupt__, ...values } = await client.runs.wait(thread, "chat", { input: say("ask") });
    note("wait", __interrupt__);
    note("values of a wait", texts(values));
    note("new input", texts(await client.runs.wait(thread, "chat", { input: say("hi") })));
    const stopped = await all(client.runs.stream(thread, "chat", { input: say("add"), interruptBefore: ["tools"] }));
    note("breakpoint", [
      stopped.at(-2).data,
      brief(await client.threads.getState(thread)),
      (await client.threads.get(thread)).status,
    ]);
    note("past the breakpoint", texts(await client.runs.wait(thread, "chat", { input: null })));
  },

  async failures({ client, note }) {
    const thread = await newThread(client);
    const events = await all(client.runs.stream(thread, "chat", { input: say("fail") }));
    const state = await client.threads.getState(thread);
    const error = events.find(({ event }) => event === "error").data;
    note("events", [events.map(({ event }) => event), Object.keys(error), events.at(-1).data]);
    note("thread", [
      brief(state),
      typeof state.tasks[0].error,
      (await client.threads.get(thread)).status,
      (await client.runs.list(thread))[0].status,
    ]);
    note("tells the cause", error.message.includes("a secret cause"));
    note("wait", await client.runs.wait(thread, "chat", { input: say("fail") }).catch(() => "throws"));
    note("unknown field", await statusOf(client.runs.wait(thread, "chat", { input: { ...say("hi"), other: 1 } })));
    note(
      "context",
      await statusOf(client.runs.wait(thread, "chat", { input: say("hi"), config: { configurable: { user: "ada" } } })),
    );
  },
};
