/** Control characters in a user's text must not reach the terminal. */
export function printable(text: string): string {
  const escaped = (char: string): string =>
    char < " " ? JSON.stringify(char).slice(1, -1) : `\\u00${char.charCodeAt(0).toString(16)}`;
  return text.replaceAll("\t", "  ").replace(/\p{Cc}/gu, escaped);
}
