// Words for the condition of an edge, where it has a short form.
import type { Literal, Rows } from "../graph/conditions.js";
import type { Condition, Field } from "../graph/graph.js";

const MOST_ROWS = 16;
const LONGEST = 64;
const NEGATED = { "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;
const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
const SIGNS = { "<": "<", "<=": "≤", ">": ">", ">=": "≥" } as const;

/** Nothing for a diagram with too many paths to read. */
function rowsOf(conditions: readonly Condition[]): Rows | undefined {
  const rows: Rows = [];
  const walk = (at: Condition, row: Literal[]): void => {
    if (at === true) rows.push(row);
    if (typeof at === "boolean" || rows.length > MOST_ROWS) return;
    // What a method of a text gives is too long for a label.
    if (/\..*\)(\.length)?$/.test(at.test.variable)) return [at.yes, at.no].forEach((side) => walk(side, row));
    // `a or (not a and b)` is `a or b`.
    walk(at.yes, at.no === true ? row : [...row, { test: at.test, holds: true }]);
    walk(at.no, at.yes === true ? row : [...row, { test: at.test, holds: false }]);
  };
  for (const condition of conditions) walk(condition, []);
  return rows.length > MOST_ROWS ? undefined : rows;
}

function contradict(a: Literal, b: Literal): boolean {
  if (JSON.stringify(a.test) === JSON.stringify(b.test)) return a.holds !== b.holds;
  return (
    a.holds && b.holds && a.test.variable === b.test.variable && a.test.kind === "equals" && b.test.kind === "equals"
  );
}

function wordsOf({ test, holds }: Literal, fields: readonly Field[]): string {
  if (test.kind === "truthy") return holds ? test.variable : `not ${test.variable}`;
  if (test.kind === "equals") {
    const value = typeof test.value === "string" ? JSON.stringify(test.value) : String(test.value);
    return `${test.variable} ${holds ? "=" : "≠"} ${value}`;
  }
  const named = (name: string): string =>
    fields.some((field) => field.name === name && !field.numeric) ? `${name}.length` : name;
  // A count of `run` is of the visits or steps that have finished.
  const subject = named(test.variable).replace(/^run\.(visit|step) of .*/s, "$1s done");
  const tested = test.op === "==" ? undefined : holds ? test.op : NEGATED[test.op];
  const sign = tested ? SIGNS[test.scale < 0 ? MIRRORED[tested] : tested] : holds ? "=" : "≠";
  const threshold = Number(((test.value - test.offset) / test.scale).toPrecision(12));
  if (test.against === undefined) return `${subject} ${sign} ${threshold}`;
  const other = test.scale === 1 ? named(test.against) : `${named(test.against)} / ${test.scale}`;
  return `${subject} ${sign} ${other}${threshold === 0 ? "" : threshold > 0 ? ` + ${threshold}` : ` − ${-threshold}`}`;
}

/**
 * The lines of a label for a target that is taken under any of `conditions`. A condition only says when it may be, so
 * the label ends in "and …" unless it rules out all of `rivals`, the choices that lead elsewhere.
 */
export function describeCondition(
  conditions: readonly Condition[],
  rivals: readonly Condition[],
  fields: readonly Field[],
): string[] | undefined {
  const rows = rowsOf(conditions);
  if (!rows?.length || rows.some((row) => row.length === 0)) return undefined;
  const isExact = rowsOf(rivals)?.every((rival) =>
    rows.every((row) => row.some((one) => rival.some((other) => contradict(one, other)))),
  );
  const texts = rows.map((row) => {
    const isFixed = (field: string): boolean =>
      row.some(({ test, holds }) => holds && test.kind === "equals" && test.variable === field);
    const needed = row.filter(({ test, holds }) => holds || !isFixed(test.variable));
    return [...needed.map((literal) => wordsOf(literal, fields)), ...(isExact ? [] : ["…"])].join(" and ");
  });
  const text = [...new Set(texts)].join("\nor ");
  return text.length > LONGEST ? undefined : text.replace(/ and (?!…)/g, "\nand ").split("\n");
}
