// The support desk on `useChat`, for its customers and its staff. It is the page of docs/guides/use-chat.md.
import { Chat, useChat } from "@ai-sdk/react";
import { DefaultChatTransport, isToolUIPart, type UIMessage } from "ai";
import { StrictMode, useEffect } from "react";
import { createRoot } from "react-dom/client";

const query = new URLSearchParams(location.search);
const api = `${query.get("server")}/chat/support-desk`;
const headers = { authorization: `Bearer ${query.get("user")}` };

type Question = { value: unknown; isOpen: boolean; canAnswer: boolean };
type Message = UIMessage<unknown, { question: Question }>;

const chat = new Chat<Message>({ id: query.get("chat")!, transport: new DefaultChatTransport({ api, headers }) });

async function refresh() {
  const response = await fetch(`${api}/${chat.id}`, { headers });
  if (!response.ok) return;
  const { messages, resumeFrom } = await response.json();
  if (chat.status === "submitted" || chat.status === "streaming") return;
  chat.messages = messages;
  if (resumeFrom) await chat.resumeStream({ headers: { "graphc-resume-from": resumeFrom } });
}

function Part({ part }: { part: Message["parts"][number] }) {
  if (part.type === "text") return part.providerMetadata?.graphc?.unsaved ? null : <p>{part.text}</p>;
  if (isToolUIPart(part)) return <code>{`${part.type}: ${part.state}`}</code>;
  if (part.type !== "data-question" || !part.data.isOpen) return null;
  if (!part.data.canAnswer) return <em>Waiting for our staff</em>;
  return (
    <button onClick={() => chat.sendMessage(undefined, { body: { answers: { [part.id!]: true } } })}>Approve</button>
  );
}

function Desk() {
  const { messages, status, error } = useChat({ chat });
  const isWaiting = messages.at(-1)?.parts.some((part) => part.type === "data-question" && part.data.isOpen);
  useEffect(() => {
    const timer = isWaiting ? setInterval(refresh, 300) : undefined;
    return () => clearInterval(timer);
  }, [isWaiting]);
  return (
    <main data-status={status}>
      {messages.map(({ id, role, parts }) => (
        <div key={id} className={role}>
          {parts.map((part, at) => (
            <Part key={at} part={part} />
          ))}
        </div>
      ))}
      {error && <p role="alert">{error.message}</p>}
      <form action={(form) => void chat.sendMessage({ text: form.get("text") as string })}>
        <input name="text" aria-label="Message" />
      </form>
    </main>
  );
}

void refresh();
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <Desk />
  </StrictMode>,
);
