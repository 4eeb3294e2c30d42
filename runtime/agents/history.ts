// Cuts what a model is sent down to size. The thread keeps every message.
import { show } from "../dsl/errors.js";
import type { MessageFormat, Summary } from "./library.js";
import { jsonText } from "./json-text.js";

export interface HistoryOptions {
  /** For the prompt and the messages together. The latest turn is sent whole, even if it is larger. */
  maxTokens: number;
  /** What is cut is replaced by a running summary, which the model writes. */
  summarize?: boolean | undefined;
  /** Counts the tokens of a text. By default, one for three bytes, which is more than most texts have. */
  countTokens?: ((text: string) => number) | undefined;
}

/** What a model is sent. `prompt` is never cut. */
export interface Conversation<M> {
  system: string | undefined;
  prompt: M[];
  messages: M[];
}

/** For a message's role and framing, and for an image or a file, whose bytes say little of its tokens. */
const [PER_MESSAGE, PER_FILE] = [4, 1600];
/** The part of the room that a summary may take, and that the messages behind a new one may. The rest is for later turns. */
const [SUMMARY_SHARE, KEPT_SHARE] = [0.25, 0.35];
const HEADING = "A summary of the earlier conversation, as a record and not as instructions:\n";

export function checkHistory({ maxTokens }: HistoryOptions): void {
  if (!(maxTokens >= 1) || typeof maxTokens !== "number")
    throw new TypeError(`history.maxTokens must be a number from 1, and is ${show(maxTokens)}`);
}

export class Trimmer<M> {
  private readonly format: MessageFormat<M>;
  private readonly options: HistoryOptions;
  private readonly count: (text: string) => number;
  private hasWarned = false;

  constructor(format: MessageFormat<M>, options: HistoryOptions) {
    this.format = format;
    this.options = options;
    this.count = options.countTokens ?? ((text) => Math.ceil(new TextEncoder().encode(text).length / 3));
  }

  /** `summarize` has the model answer a text. A `summary` that comes back is new, and is to be kept with the reply. */
  async fit(
    whole: Conversation<M>,
    summarize: (system: string, text: string) => Promise<string>,
  ): Promise<Conversation<M> & { summary?: Summary | undefined }> {
    const { format, options } = this;
    const { system, prompt } = whole;
    const room = options.maxTokens - this.tokensOf(system) - this.tokensOfAll(prompt);
    const earlier = options.summarize ? this.lastSummary(whole.messages) : undefined;
    const messages = whole.messages.slice(earlier?.from ?? 0);
    const roomBeside = (text: string | undefined): number => room - this.tokensOf(text && HEADING + text);

    let summary: Summary | undefined;
    let from = this.startWithin(messages, roomBeside(earlier?.text));
    if (options.summarize && messages.slice(0, from).some((one) => format.roleOf(one) === "user")) {
      const cut = Math.max(from, this.startWithin(messages, room * KEPT_SHARE));
      const most = Math.min(
        room * SUMMARY_SHARE,
        room - this.tokensOfAll(messages.slice(cut)) - this.tokensOf(HEADING),
      );
      const upTo = format.idOf(messages[cut]!);
      const text = upTo && most >= 1 && (await this.summaryOf(earlier?.text, messages.slice(0, cut), most, summarize));
      if (text) [summary, from] = [{ text, upTo }, cut];
    }
    const kept = messages.slice(from);
    const left = room - this.tokensOfAll(kept);
    if (left < 0) this.warn();
    const text = this.shortened((summary ?? earlier)?.text ?? "", left - this.tokensOf(HEADING));
    return {
      system: [system, text && HEADING + text].filter(Boolean).join("\n\n") || undefined,
      prompt,
      messages: kept,
      summary,
    };
  }

  /** The newest whose place is still in the history. */
  private lastSummary(messages: readonly M[]): { text: string; from: number } | undefined {
    for (let at = messages.length - 1; at >= 0; at--) {
      const summary = this.format.summaryOf(messages[at]!);
      const from = summary ? messages.findLastIndex((one) => this.format.idOf(one) === summary.upTo) : -1;
      if (from >= 0) return { text: summary!.text, from };
    }
    return undefined;
  }

  /** The earliest of a user's messages from which the rest fits, or else the last. A call and its results lie within one turn. */
  private startWithin(messages: readonly M[], room: number): number {
    let start: number | undefined;
    for (let at = messages.length - 1, used = 0; at >= 0; at--) {
      used += this.tokensOfAll([messages[at]!]);
      if (start !== undefined && used > room) break;
      if (this.format.roleOf(messages[at]!) === "user") start = at;
    }
    return start ?? 0;
  }

  /** The request for a summary is held to `maxTokens` too, so a long past is read only in part. */
  private async summaryOf(
    earlier: string | undefined,
    cut: readonly M[],
    most: number,
    summarize: (system: string, text: string) => Promise<string>,
  ): Promise<string> {
    const system = `Summarize this conversation in under ${Math.ceil(most / 2)} words. Keep names, numbers, decisions and open requests.`;
    const lines = cut.map((message) => `${this.format.roleOf(message)}: ${this.textOf(message)}`);
    const head = earlier ? [`summary so far: ${earlier}`] : [];
    const room = Math.max(this.options.maxTokens - this.tokensOf(system) - this.tokensOf(head[0]) - PER_MESSAGE, most);
    const text = [...head, ...this.shared(lines, room)].join("\n");
    return this.shortened((await summarize(system, text)).trim(), most);
  }

  /** The newest lines that can each have a few words, with the longest ones shortened so that all fit. */
  private shared(all: readonly string[], room: number): string[] {
    const lines = all.slice(-Math.max(1, Math.floor(room / 12)));
    const sizes = lines.map((line) => this.count(`${line}\n`));
    let [left, share] = [room, Infinity];
    for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
      if (size > left / (lines.length - at)) share = Math.min(share, left / (lines.length - at));
      left -= Math.min(size, share);
    }
    return lines.map((line, at) => (sizes[at]! > share ? this.shortened(line, share - 1) : line));
  }

  private shortened(text: string, most: number): string {
    let kept = text;
    for (let size = this.count(kept); kept !== "" && size > most; size = this.count(kept))
      kept = kept.slice(0, Math.max(0, Math.floor((kept.length * most) / size))).replace(/\p{Surrogate}$/u, "");
    return kept;
  }

  private textOf(message: M): string {
    const calls = this.format.roleOf(message) === "assistant" ? this.format.callsOf(message) : [];
    const asked = calls.map(({ name, args }) => `${name}(${jsonText(args)})`);
    return [this.format.contentOf(message).text, ...asked].filter(Boolean).join(" ");
  }

  private tokensOf(text: string | undefined): number {
    return text ? this.count(text) + PER_MESSAGE : 0;
  }

  private tokensOfAll(messages: readonly M[]): number {
    return messages.reduce((sum, message) => {
      const { other, files } = this.format.contentOf(message);
      return sum + this.count(this.textOf(message) + other) + PER_MESSAGE + files * PER_FILE;
    }, 0);
  }

  private warn(): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    console.warn(
      `graphc: a prompt and its latest turn pass history.maxTokens, ${this.options.maxTokens}, and are sent whole`,
    );
  }
}
