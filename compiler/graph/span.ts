/** A stretch of a file. Lines and columns count from 1, and the end is one past the last character. */
export interface Span {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** Puts `text` in the place of its span. */
export interface Edit extends Span {
  text: string;
}
