// A page on either `useStream`.
import { expect } from "vitest";
import { hold, say } from "../../server/langgraph/graphs.js";
import { mount, textOf, type Hook } from "../../server/langgraph/hooks.js";
import { eventually } from "../../server/support.js";
import { withoutHold, type Scenario } from "./shared.js";

export const ofHook = (hook: Hook): Record<string, Scenario> => ({
  async chat({ apiUrl, note }) {
    const page = await mount(hook, { apiUrl, assistantId: "chat" });
    const shown = () => ({
      messages: page.stream.messages.map((one: any) => [
        one.type,
        withoutHold([textOf(one)])[0],
        (one.tool_calls ?? []).map((call: any) => [call.name, call.args]),
      ]),
      interrupt: page.stream.interrupt?.value,
      hasError: page.stream.error !== undefined,
    });
    void page.stream.submit(say("add"));
    await page.endsWith("Re: sum 2");
    note("tools", [
      shown(),
      page.stream.toolCalls.map((call: any) => [call.state ?? call.status, call.result?.content ?? call.output]),
    ]);

    void page.stream.submit(say("fail"));
    await page.settled(() => expect(page.stream.error).toBeDefined());
    note("failed", shown());

    void page.stream.submit(say("ask"));
    await page.settled(() => expect(page.stream.interrupt).toBeDefined());
    note("paused", shown());
    await page.reload();
    await page.settled(() => expect(page.stream.interrupt).toBeDefined());
    note("paused after a reload", shown());
    void page.answer("yes");
    await page.endsWith("Got yes");
    note("answered", shown());

    const { word, release } = hold();
    void page.stream.submit(say(`one ${word} two`));
    await page.shows("Re: one");
    await page.reload();
    await page.shows("Re: one");
    note("reloaded in mid-answer", shown());
    release();
    await page.endsWith("Re: one two");
    note("finished", shown());
  },

  async stop({ apiUrl, client, note }) {
    const page = await mount(hook, { apiUrl, assistantId: "chat" });
    void page.stream.submit(say(`one ${hold().word}`));
    await page.shows("Re: one");
    await page.stream.stop();
    await eventually(async () => expect((await client.runs.list(page.threadId))[0].status).toBe("interrupted"));
    await page.reload();
    await page.settled();
    void page.stream.submit(say("next"));
    await page.settled(() => expect(page.texts()).toContain("Re: next"));
    await page.reload();
    await page.endsWith("Re: next");
    note("stopped", withoutHold(page.texts()));
  },

  async subgraph({ apiUrl, note }) {
    const page = await mount(hook, { apiUrl, assistantId: "nested" });
    const { word, release } = hold();
    void page.stream.submit(say(`one ${word} two`), { streamSubgraphs: true });
    if (hook === "langgraph-sdk") await page.shows("Re: one");
    else await eventually(() => expect(page.stream.subgraphs.size).toBe(1));
    const subgraphs = () => [...(page.stream.subgraphs?.values() ?? [])].map((one) => [one.nodeName, one.status]);
    note("under way", [withoutHold(page.texts()), subgraphs()]);
    release();
    await page.endsWith("Bye");
    note("done", [withoutHold(page.texts()), subgraphs()]);
  },

  async branches({ apiUrl, client, note }) {
    const page = await mount(hook, { apiUrl, assistantId: "chat" });
    for (const text of ["one", "two"]) {
      void page.stream.submit(say(text));
      await page.endsWith(`Re: ${text}`);
    }
    if (hook === "@langchain/react") {
      const history = await client.threads.getHistory(page.threadId);
      const { checkpoint } = history.findLast(({ values }: any) => values.messages.length === 2);
      void page.stream.submit(say("dos"), { forkFrom: checkpoint.checkpoint_id });
      await page.settled(() => expect(page.texts()).toContain("Re: dos"));
      note("before a reload", page.texts());
      await page.reload();
      return note("forked", page.texts());
    }
    const metadata = (at: number) => page.stream.getMessagesMetadata(page.stream.messages.at(at));
    const shown = () => page.texts().map((text, at) => [text, metadata(at).branchOptions?.length ?? 0]);
    const branch = async (at: number, input?: object) => {
      const { id } = page.stream.messages.at(-1);
      await page.stream.submit(input, { checkpoint: metadata(at).firstSeenState.parent_checkpoint });
      await page.settled(() => expect(page.stream.history.at(-1).values.messages.at(-1).id).not.toBe(id));
    };
    await branch(-1);
    note("regenerated", shown());
    await branch(2, say("dos"));
    note("edited", shown());
    await branch(0, say("uno"));
    note("first edited", shown());
    page.stream.setBranch(metadata(0).branchOptions[0]);
    await page.endsWith("Re: dos");
    void page.stream.submit(say("tres"), { checkpoint: page.stream.history.at(-1).checkpoint });
    await page.endsWith("Re: tres");
    note("on the old branch", shown());
  },
});
