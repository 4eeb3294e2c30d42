// What the scenarios share. Each notes what it sees, under a name.
import { hold, say } from "../../server/langgraph/graphs.js";
import { textOf } from "../../server/langgraph/hooks.js";

type Note = (name: string, seen: unknown) => void;
export type Scenario = (on: { client: any; apiUrl: string; note: Note }) => Promise<void>;

export const pick = (from: any, ...keys: string[]) => Object.fromEntries(keys.map((key) => [key, from[key]]));
export const texts = (values: any) => values?.messages?.map(textOf);
export const statusOf = (call: Promise<unknown>) =>
  call.then(
    () => "ok",
    (error) => error.status ?? error.message,
  );
export const newThread = async (client: any) => (await client.threads.create()).thread_id;

export async function all(stream: AsyncIterable<any>) {
  const events: any[] = [];
  for await (const { event, data, id } of stream) events.push({ event: event.replaceAll(/:[^|]*/g, ""), data, id });
  return events;
}

/** The events of a run on a new thread, each as `show` gives it. */
export async function streamed(client: any, graph: string, text: string, options: object, show = (data: any) => data) {
  const events = await all(client.runs.stream(await newThread(client), graph, { input: say(text), ...options }));
  return events.map(({ event, data }) => [event, /^(metadata|end|error)$/.test(event) ? data : show(data)]);
}

export const only = (name: string, events: any[][]) => events.filter(([event]) => event.startsWith(name));

export const brief = ({ values, next, tasks }: any) => ({
  texts: texts(values),
  next,
  interrupts: tasks.flatMap((task: any) => task.interrupts),
});

/** A run that has streamed its first words, and waits. */
export async function heldRun(client: any, thread: string, options = {}) {
  const { word, release } = hold();
  const input = { messages: [{ type: "human", content: `one ${word} two`, id: "held" }] };
  const run = await client.runs.create(thread, "chat", { input, streamMode: ["messages-tuple", "values"], ...options });
  for await (const { data } of client.runs.joinStream(thread, run.run_id, { lastEventId: "-1" }))
    if (data[0]?.content === " one") break;
  return { id: run.run_id, release };
}

export const withoutHold = (lines: string[]) => lines.map((line) => line.replace(/ hold:\S+/, ""));
