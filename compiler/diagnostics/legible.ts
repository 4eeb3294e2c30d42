const SHORT: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Controls, lone surrogates, non-characters, line separators and the marks that reorder text. */
const UNSEEN = /[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\ufeff]/gu;

/** Text on one line, with an escape for what cannot be seen or put in XML. */
export function escapeUnseen(text: string): string {
  return text.replace(UNSEEN, (char) => SHORT[char] ?? `\\u{${char.codePointAt(0)!.toString(16)}}`);
}

/** The same for a user's text that stands alone. It is quoted if it would be misread. */
export function legible(text: string): string {
  const shown = escapeUnseen(text);
  return shown === "" || shown !== text.trim() ? `"${shown}"` : shown;
}
