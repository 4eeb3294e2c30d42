const SHORT: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Controls, lone surrogates, non-characters, line separators and the marks that reorder text. */
const UNSEEN = /[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\ufeff]/gu;

/** A user's text on one line. What cannot be seen or put in XML is spelt as an escape, and the text is then quoted. */
export function legible(text: string): string {
  const shown = text.replace(UNSEEN, (char) => SHORT[char] ?? `\\u{${char.codePointAt(0)!.toString(16)}}`);
  return shown === "" || shown !== text.trim() ? `"${shown}"` : shown;
}
