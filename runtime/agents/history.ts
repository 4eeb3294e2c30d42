// Cuts what a model is sent down to size. The thread keeps every message.
import { show } from "../dsl/errors.js";
import { wellFormed } from "./json-text.js";
import type { MessageFormat, Summary } from "./library.js";
import { lastSummary, SUMMARY_HEADING, summaryRequest, type SummaryRequest } from "./summary.js";
import { PER_MESSAGE, TokenCount } from "./token-count.js";

export interface HistoryOptions {
  /** For the prompt and the messages together. The latest turn is sent whole, even if it is larger. */
  maxTokens: number;
  /** What is cut is replaced by a running summary, which the model writes. */
  summarize?: boolean | undefined;
  /** Counts the tokens of a text. By default, one for three bytes, which is more than most texts have. */
  countTokens?: ((text: string) => number) | undefined;
}

/** All that a model would be sent, and the thread's history, from which a `prompt` function may have made that. */
export interface Conversation<M> {
  system: string | undefined;
  messages: readonly M[];
  stored: readonly M[];
  /** These follow the messages, and are never cut. */
  after: readonly M[];
}

/** `summary` is new, and is to be saved with the reply. */
export interface Trimmed<M> {
  messages: M[];
  summary?: Summary | undefined;
}

/** Has the model write the summary of all before the message with the id `upTo`. */
export type Summarize = (request: SummaryRequest, upTo: string) => Promise<string>;

/** The parts of the room for a summary, and for the turns behind a new one. The rest lets many turns pass before the next. */
const [SUMMARY_SHARE, KEPT_SHARE] = [0.25, 0.35];

export class Trimmer<M> {
  private readonly format: MessageFormat<M>;
  private readonly options: HistoryOptions;
  private readonly count: TokenCount<M>;
  private hasWarned = false;

  constructor(format: MessageFormat<M>, options: HistoryOptions) {
    if (typeof options.maxTokens !== "number" || !(options.maxTokens >= 1))
      throw new TypeError(`history.maxTokens must be a number from 1, and is ${show(options.maxTokens)}`);
    this.format = format;
    this.options = options;
    this.count = new TokenCount(format, options.countTokens);
  }

  async trim({ system, messages, stored, after }: Conversation<M>, summarize: Summarize): Promise<Trimmed<M>> {
    const { format, options, count } = this;
    const { prompt, turns } = intoTurns(format, messages, stored);
    const fixed = (system ? count.ofText(system) + PER_MESSAGE : 0) + count.ofMessages([...prompt, ...after]);
    const room = options.maxTokens - fixed;
    const earlier = options.summarize ? lastSummary(format, stored) : undefined;
    const recent = earlier ? turnsFrom(format, turns, stored, earlier.upTo) : turns;

    // What is shown of a summary gives way to the latest turn. What is saved of it does not.
    const framing = options.summarize ? count.ofText(SUMMARY_HEADING) + PER_MESSAGE : 0;
    const spare = room - count.ofMessages(recent.at(-1) ?? []);
    if (spare < 0) this.warn();
    const shown = (of: Summary | undefined): M[] => {
      const text = of && count.shortened(of.text, Math.min(room * SUMMARY_SHARE, spare - framing));
      return text ? [format.parse(SUMMARY_HEADING + text)] : [];
    };
    const beside = (head: M[], all: M[][]): M[][] => this.newestWithin(all, room - count.ofMessages(head));

    const isDue = options.summarize && spare > framing && beside(shown(earlier), recent).length < recent.length;
    const cut = isDue ? recent.length - this.newestWithin(recent, room * KEPT_SHARE).length : 0;
    const upTo = cut > 0 ? format.idOf(recent[cut]![0]!) : undefined;
    let summary: Summary | undefined;
    // A summary is found again by its place in the thread.
    if (upTo && stored.some((message) => format.idOf(message) === upTo)) {
      const sizes = { size: room * SUMMARY_SHARE, maxTokens: options.maxTokens };
      const written = await summarize(summaryRequest(count, earlier?.text, recent.slice(0, cut).flat(), sizes), upTo);
      const text = count.shortened(wellFormed(written.trim()), sizes.size);
      if (text) summary = { text, upTo };
    }
    const head = shown(summary ?? earlier);
    const kept = beside(head, recent.slice(summary ? cut : 0)).flat();
    return { messages: [...prompt, ...head, ...kept, ...after], summary };
  }

  /** The last turn, and as many before it as fit. */
  private newestWithin(turns: readonly M[][], room: number): M[][] {
    let [from, used] = [turns.length, 0];
    while (from > 0) {
      used += this.count.ofMessages(turns[from - 1]!);
      if (used > room && from < turns.length) break;
      from--;
    }
    return turns.slice(from);
  }

  private warn(): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    console.warn(
      `graphc: a prompt and its latest turn pass history.maxTokens, ${this.options.maxTokens}, and are sent whole`,
    );
  }
}

/**
 * A turn starts at a user's message, so a call and its results lie within one. What a `prompt` function has added starts none.
 * Before the turns stands the prompt: system messages, and what that function has put first.
 */
function intoTurns<M>(
  format: MessageFormat<M>,
  messages: readonly M[],
  stored: readonly M[],
): { prompt: M[]; turns: M[][] } {
  const ids = new Set(stored.map((message) => format.idOf(message) ?? message));
  const isStored = (message: M): boolean => ids.has(format.idOf(message) ?? message);
  const spoken = messages.filter((message) => format.roleOf(message) !== "system");
  // A function that has written all the messages anew has left no way to tell its own.
  const own = new Set(spoken.some(isStored) ? spoken.filter(isStored) : spoken);
  const isStart = (message: M): boolean => own.has(message) && format.roleOf(message) === "user";
  const [prompt, opening, turns]: [M[], M[], M[][]] = [[], [], []];
  for (const message of messages) {
    if (isStart(message)) turns.push([]);
    (turns.at(-1) ?? (opening.length > 0 || own.has(message) ? opening : prompt)).push(message);
  }
  return { prompt, turns: turns.length > 0 ? turns : [opening] };
}

/** The turns that a summary up to some message of the thread does not cover. The last is always among them. */
function turnsFrom<M>(format: MessageFormat<M>, turns: M[][], stored: readonly M[], upTo: string): M[][] {
  const ids = stored.map((message) => format.idOf(message));
  const covered = new Set(ids.slice(0, ids.lastIndexOf(upTo)).filter(Boolean));
  return turns.filter(([first], at) => at === turns.length - 1 || !covered.has(format.idOf(first!)));
}
