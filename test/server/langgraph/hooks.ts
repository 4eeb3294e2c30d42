// Mounts either `useStream` in React, with no DOM, since its page draws nothing.
import { useStream as useRunStream } from "@langchain/langgraph-sdk/react";
import { useStream as useThreadStream } from "@langchain/react";
import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";
import { expect, onTestFinished } from "vitest";
import { eventually } from "../support.js";

export const HOOKS = { "langgraph-sdk": useRunStream, "@langchain/react": useThreadStream };
export type Hook = keyof typeof HOOKS;

const session = new Map<string, string>();
const sessionStorage = {
  getItem: (key: string) => session.get(key) ?? null,
  setItem: (key: string, value: string) => session.set(key, value),
  removeItem: (key: string) => session.delete(key),
};
Object.assign(globalThis, { window: { sessionStorage, HTMLIFrameElement: class {} } });

export function textOf({ content }: any): string {
  return typeof content === "string" ? content : content.map((block: any) => block.text ?? "").join("");
}

export async function mount(hook: Hook, options: object) {
  let root: ReturnType<typeof createRoot>;
  const page = {
    stream: undefined as any,
    threadId: (options as any).threadId ?? null,
    texts: (): string[] => page.stream.messages.map(textOf),
    /** Waits until no run is under way and `check` passes. */
    settled: (check = () => {}) =>
      eventually(() => {
        expect([page.stream.isLoading, page.stream.isThreadLoading]).toEqual([false, false]);
        check();
      }),
    shows: (text: string) => eventually(() => expect(page.texts()).toContain(text)),
    endsWith: (text: string) => page.settled(() => expect(page.texts().at(-1)).toBe(text)),
    async answer(answer: unknown) {
      if (hook === "langgraph-sdk") return page.stream.submit(undefined, { command: { resume: answer } });
      // After a reload, this hook finds the question among the events that are replayed.
      await eventually(() => expect(page.stream.getThread().interrupts).not.toEqual([]));
      await page.stream.respond(answer);
    },
    async reload() {
      root?.unmount();
      page.stream = undefined;
      const ownerDocument = { nodeType: 9, addEventListener() {} };
      root = createRoot({ nodeType: 1, tagName: "DIV", ownerDocument, addEventListener() {} } as any);
      root.render(createElement(Page));
      await eventually(() => expect(page.stream?.isThreadLoading).toBe(false));
      // The newer hook shows a thread's messages a moment after it has loaded them.
      if (page.threadId) await eventually(() => expect(page.texts()).not.toEqual([]));
    },
  };
  function Page() {
    const [threadId, setThreadId] = useState(page.threadId);
    const onThreadId = (id: string) => setThreadId((page.threadId = id));
    const older = hook === "langgraph-sdk" && { fetchStateHistory: { limit: 50 }, reconnectOnMount: true };
    page.stream = (HOOKS[hook] as any)({ apiKey: null, ...older, ...options, threadId, onThreadId });
    // The older hook asks only for what its page reads.
    page.texts();
    return null;
  }
  await page.reload();
  onTestFinished(() => root.unmount());
  return page;
}
