import type { Ignore } from "../../graph/graph.js";
import { spanIn, ts } from "../../typescript/index.js";

export function readIgnores(file: ts.SourceFile): Ignore[] {
  if (!file.text.includes("graphc-ignore")) return [];
  const ignores = new Map<number, Ignore>();
  const lineOf = (position: number): number => file.getLineAndCharacterOfPosition(position).line + 1;
  const note = ({ pos, end }: ts.CommentRange, lines: [number, number]): void => {
    const match = /^\/[/*]\s*graphc-ignore\b\s*([\w-]+)?\s*(?::\s*(\S.*?))?\s*(?:\*\/)?$/s.exec(
      file.text.slice(pos, end),
    );
    const isMeant = match !== null || /^\/[/*]\s*graphc-ignore\b/.test(file.text.slice(pos, end));
    if (isMeant && !ignores.has(pos))
      ignores.set(pos, { span: spanIn(file, pos, end), code: match?.[1], reason: match?.[2], lines });
  };
  const visit = (node: ts.Node): void => {
    if (node !== file && node.kind !== ts.SyntaxKind.SyntaxList) {
      for (const comment of ts.getTrailingCommentRanges(file.text, node.end) ?? [])
        note(comment, [lineOf(comment.pos), lineOf(comment.pos)]);
      for (const comment of ts.getLeadingCommentRanges(file.text, node.pos) ?? [])
        note(comment, [lineOf(node.getStart()), lineOf(node.end)]);
    }
    node.getChildren().forEach(visit);
  };
  visit(file);
  return [...ignores.values()];
}
