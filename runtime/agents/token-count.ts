// How much of a prompt a message or a text takes. It is an estimate unless the user counts.
import { show } from "../dsl/errors.js";
import { jsonText } from "./json-text.js";
import type { MessageFormat } from "./library.js";

/** For a message's role and framing. */
export const PER_MESSAGE = 4;
/** For an image or a file, whose bytes say little of its tokens. */
const PER_FILE = 1600;

function estimate(text: string): number {
  return Math.ceil(new TextEncoder().encode(text).length / 3);
}

export class TokenCount<M> {
  readonly format: MessageFormat<M>;
  private readonly count: (text: string) => number;

  constructor(format: MessageFormat<M>, count: (text: string) => number = estimate) {
    this.format = format;
    this.count = count;
  }

  ofText(text: string): number {
    const tokens = this.count(text);
    if (typeof tokens === "number" && tokens >= 0 && tokens < Infinity) return tokens;
    throw new TypeError(`history.countTokens must give a number from 0, and gave ${show(tokens)}`);
  }

  ofMessages(messages: readonly M[]): number {
    return messages.reduce((sum, message) => {
      const { other, files } = this.format.contentOf(message);
      return sum + this.ofText(this.textOf(message) + other) + PER_MESSAGE + files * PER_FILE;
    }, 0);
  }

  /** What a message says, and the calls that it makes. */
  textOf(message: M): string {
    const { format } = this;
    const calls = format.roleOf(message) === "assistant" ? format.callsOf(message) : [];
    const asked = calls.map(({ name, args }) => `${name}(${jsonText(args)})`);
    return [format.contentOf(message).text, ...asked].filter(Boolean).join(" ");
  }

  /** As much of the start of a text as `most` tokens hold. */
  shortened(text: string, most: number): string {
    let kept = most > 0 ? text : "";
    for (let size = this.ofText(kept); kept !== "" && size > most; size = this.ofText(kept))
      kept = kept.slice(0, Math.floor((kept.length * most) / size)).replace(/\p{Surrogate}$/u, "");
    return kept;
  }
}
