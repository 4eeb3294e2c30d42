// The context that runs every example offline. It has no model: the answers follow a script.
import { fileURLToPath } from "node:url";
import type { BaseMessage } from "@langchain/core/messages";
import { contextWith, type ExampleContext } from "./context.js";
import { readProblems } from "./problems.js";
import { DESK_PARTS } from "./scripted-desk.js";
import { byPrompt, ScriptedModel, type Line, type Script } from "./scripted-model.js";
import { teamScript } from "./scripted-team.js";

const all = (messages: BaseMessage[]): string => messages.map(({ text }) => text).join("\n");
const ownTurns = (messages: BaseMessage[]): number => messages.filter(({ type }) => type === "ai").length;
const cities = (text: string): Line =>
  (text.match(/(?<=\b(in|and) )\p{Lu}\p{L}+/gu) ?? ["Seoul"]).map((city) => ["weather", { city }]);

/** Calls tools for what the user has said, and then repeats their results. */
function withTools(calls: (said: string, messages: BaseMessage[]) => Line): Script {
  return (messages) => {
    const results = messages.slice(messages.findLastIndex(({ type }) => type !== "tool") + 1);
    const isAnswered = results.some(({ name }) => !name?.startsWith("ask_"));
    return isAnswered ? all(results) : calls(messages.findLast(({ type }) => type === "human")?.text ?? "", messages);
  };
}

function assistant(said: string, [system]: BaseMessage[]): Line {
  const [date] = /\d{4}-\d\d-\d\d/.exec(said) ?? [];
  const [, topic, fact] = /my (.+?) is ([^.]+)/i.exec(said) ?? [];
  if (date) return [["weekday", { date }]];
  return fact
    ? [["remember", { topic, fact }]]
    : system!.text.split("\n").slice(1).join("\n") || "I know nothing of you yet.";
}

function supervisor(messages: BaseMessage[]): Line {
  const next = ["ask_forecaster", "ask_converter"].find((tool) => !messages.some(({ name }) => name === tool));
  return next ? [[next, {}]] : messages.findLast(({ type }) => type === "ai")!.text;
}

/** By words of the system message. */
const PARTS: [string, Script][] = [
  ["about the weather", withTools(cities)],
  ["the forecaster", withTools(cities)],
  [
    "the converter",
    withTools((_, messages) => [["fahrenheit", { celsius: Number(/(\d+) °C/.exec(all(messages))?.[1] ?? 0) }]]),
  ],
  ["the supervisor", supervisor],
  ["POSIX shell", withTools(() => [["shell", { command: "ls" }]])],
  ["personal assistant", withTools(assistant)],
  ["a coder", (messages) => (ownTurns(messages) === 0 ? "items.sort()" : "items.toSorted((a, b) => a - b)")],
  [
    "a reviewer",
    (messages) => (all(messages).includes("toSorted") ? "PASS" : "This sorts numbers as text, and in place."),
  ],
  [
    "a seller",
    (messages) =>
      ["Good day! May I show you this?", "You can try it free for a week.", "Then I will leave my card. FINISH"][
        ownTurns(messages)
      ]!,
  ],
  ["a householder", (messages) => ["What is the catch?", "I never decide at the door."][ownTurns(messages)]!],
];

export default async function scriptedContext(): Promise<ExampleContext> {
  const problems = await readProblems(fileURLToPath(new URL("../inputs/problems.jsonl", import.meta.url)));
  const parts = [...DESK_PARTS, ...PARTS, ["Python team", teamScript(problems)] as const];
  return contextWith(new ScriptedModel(byPrompt(parts)));
}
