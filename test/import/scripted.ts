// A module for the programs: a chat model that follows a script, and says what it was sent.

export const SCRIPTED = `
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";

type Call = [name: string, args: Record<string, unknown>];

export class Scripted extends BaseChatModel {
  turns: Call[][];
  offered: string[] = [];
  failures: number;
  constructor(turns: Call[][] = [], failures = 0) {
    super({ maxRetries: 0 });
    this.turns = turns;
    this.failures = failures;
  }
  _llmType() {
    return "scripted";
  }
  override bindTools(tools: any[]) {
    this.offered = tools.map((tool) => tool.name ?? tool.function.name);
    return this;
  }
  async _generate(messages: BaseMessage[]) {
    if (this.failures-- > 0) throw new Error("busy");
    const since = messages.slice(messages.findLastIndex(({ type }) => type === "human") + 1);
    const turn = since.filter(({ type }) => type === "ai").length;
    const tool_calls = (this.turns[turn] ?? []).map(([name, args], at) => ({ id: \`\${messages.length}.\${at}\`, name, args }));
    const text = \`\${this.offered}|\${messages.map((one) => one.type + ":" + one.text.slice(0, 24))}\`;
    return { generations: [{ text, message: new AIMessage({ content: text, tool_calls }) }] };
  }
}
`;
