import stringWidth from "string-width";

/** The first column is set to the left, and the others, which hold figures, to the right. */
export function table(rows: readonly string[][]): string[] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => stringWidth(row[column]!))));
  const pad = (cell: string, column: number): string => " ".repeat(widths[column]! - stringWidth(cell));
  return rows.map((row) =>
    row.map((cell, column) => (column === 0 ? cell + pad(cell, 0) : pad(cell, column) + cell)).join("   "),
  );
}
