// The thread protocol, without its hook.
import { expect } from "vitest";
import { say } from "../../server/langgraph/graphs.js";
import { collect } from "../../server/langgraph/requests.js";
import { eventually } from "../../server/support.js";
import { texts, type Scenario } from "./shared.js";

export const OF_THREAD_STREAMS: Record<string, Scenario> = {
  async "thread stream"({ client, note }) {
    const open = (assistantId: string) => client.threads.stream({ assistantId });
    const chat = open("chat");
    await chat.run.start({ input: say("add") });
    const [said, calls] = await Promise.all([collect(chat.messages), collect(chat.toolCalls)]);
    note("messages", await Promise.all(said.map((message: any) => message.text)));
    note("tool calls", await Promise.all(calls.map(async (call) => [call.name, call.input, await call.output])));
    note("output", texts(await chat.output));
    note("state", texts((await chat.state.get({})).values));
    await chat.close();

    const nested = open("nested");
    const events: any[] = [];
    nested.onEvent((event: any) => events.push(event));
    await nested.subscribe({ channels: ["lifecycle", "input", "custom", "messages", "updates"] });
    const ofRoot = () =>
      events
        .filter(({ method, params }) => method === "lifecycle" && params.namespace.length === 0)
        .map(({ params }) => params.data);
    const ends = (count: number) => eventually(() => expect(ofRoot()).toHaveLength(2 * count));
    await nested.run.start({ input: say("ask") });
    await ends(1);
    await nested.input.respond({ namespace: [], interrupt_id: nested.interrupts[0].interruptId, response: "yes" });
    await ends(2);
    await nested.run.start({ input: say("emit") });
    await ends(3);
    const on = (name: string, show: (params: any) => unknown) =>
      events
        .filter(({ method }) => method.startsWith(name))
        .map(({ params }) => [params.namespace.map((part: string) => part.split(":")[0]), show(params)]);
    note("lifecycle", ofRoot());
    note(
      "input",
      on("input", ({ data }) => data.payload ?? data.interrupt_ids.length).map(([, data]) => data),
    );
    note("namespace of a question", on("input.requested", () => {})[0]![0]);
    note(
      "custom",
      on("custom", ({ data }) => data),
    );
    const tokens = on("messages", ({ data }) => [data.event, data.delta ?? data.content]);
    note(
      "a reply with no tokens",
      tokens.slice(0, 5).map(([, data]) => data),
    );
    note("tokens", tokens.filter(([namespace]) => namespace.length === 2).slice(-6));
    note(
      "updates",
      on("updates", ({ node }) => node),
    );
    await nested.close();

    const late = client.threads.stream(nested.threadId, { assistantId: "nested" });
    const replay = await late.subscribe({ channels: ["lifecycle"], namespaces: [[]], depth: 0 });
    const { value } = await replay[Symbol.asyncIterator]().next();
    note("replays all runs", value.seq === events[0].seq);
    await late.close();

    const paused = open("chat");
    for (const text of ["ask", "hi"])
      await client.runs.join(paused.threadId, (await paused.run.start({ input: say(text) })).run_id);
    note("input on a paused thread", texts((await client.threads.getState(paused.threadId)).values));
    await paused.close();
  },
};
