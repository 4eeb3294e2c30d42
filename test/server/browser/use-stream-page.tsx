// The support desk on either `useStream`, for its customers and its staff.
import { useStream as useRunStream } from "@langchain/langgraph-sdk/react";
import { useMessages, useStream as useThreadStream } from "@langchain/react";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

const query = new URLSearchParams(location.search);
const settings = {
  apiUrl: query.get("server")!,
  assistantId: "support-desk",
  defaultHeaders: { authorization: `Bearer ${query.get("user")}` },
};

/** The thread's id is in the address, so that a reload finds it. */
function useThread() {
  const [threadId, setThreadId] = useState(query.get("thread"));
  const onThreadId = (id: string) => {
    query.set("thread", id);
    history.replaceState(null, "", `?${query.toString()}`);
    setThreadId(id);
  };
  return { threadId, onThreadId };
}

const human = (content: string) => ({ messages: [{ type: "human" as const, content }] });

function OnRuns() {
  const stream = useRunStream({ ...settings, ...useThread(), reconnectOnMount: true });
  const options = { streamSubgraphs: true };
  return (
    <Desk
      stream={stream}
      say={(text) => stream.submit(human(text), options)}
      approve={() => stream.submit(null, { ...options, command: { resume: { [stream.interrupt!.id!]: true } } })}
    />
  );
}

function OnThreads() {
  const stream = useThreadStream({ ...settings, ...useThread() });
  const agent = [...stream.subgraphs.values()].find(({ status }) => status === "running");
  return (
    <Desk
      stream={stream}
      say={(text) => stream.submit(human(text))}
      approve={() => stream.respond(true, { interruptId: stream.interrupt!.id })}
    >
      {agent && <Subgraph stream={stream} subgraph={agent} />}
    </Desk>
  );
}

/** What the agent has said that is not in the thread yet. */
function Subgraph({ stream, subgraph }: any) {
  const messages = useMessages(stream, subgraph);
  return <Messages messages={messages.filter(({ id }) => !stream.messages.some((one: any) => one.id === id))} />;
}

function Messages({ messages }: { messages: any[] }) {
  return messages.map(({ id, type, content }) => {
    const text = typeof content === "string" ? content : content.map((block: any) => block.text ?? "").join("");
    return type === "tool" ? <code key={id}>{text}</code> : text && <p key={id}>{text}</p>;
  });
}

function Desk({
  stream,
  say,
  approve,
  children,
}: {
  stream: any;
  say: (text: string) => unknown;
  approve: () => Promise<unknown>;
  children?: any;
}) {
  return (
    <main data-status={stream.isLoading || stream.isThreadLoading ? "busy" : "ready"}>
      <Messages messages={stream.messages} />
      {children}
      {stream.interrupt?.value && <button onClick={() => void approve().catch(() => {})}>Approve</button>}
      {stream.error && <em role="alert">{stream.error.message}</em>}
      <form action={(form) => void say(form.get("text") as string)}>
        <input name="text" aria-label="Message" />
      </form>
    </main>
  );
}

createRoot(document.getElementById("root")!).render(
  <StrictMode>{query.get("hook") === "@langchain/react" ? <OnThreads /> : <OnRuns />}</StrictMode>,
);
