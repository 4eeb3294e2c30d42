// The comments of a generated module: why its loops end, what a node may write, and where it goes on what condition.
// None has a line number, and each begins with words of ours, so that no tool takes a user's text for a directive.
import { escapeUnseen } from "../diagnostics/legible.js";
import { describeRule } from "../diagnostics/rule-words.js";
import { describeTest } from "../diagnostics/test-words.js";
import { quote } from "../diagnostics/words.js";
import { groupBy } from "../graph/collections.js";
import { criterionOf } from "../graph/conditions.js";
import { type Condition, type Graph, type Node, type Route, type Target } from "../graph/graph.js";
import type { Proof } from "../graph/proof.js";
import { nameOf } from "../graph/rules.js";
import { key, literal } from "./text.js";

/** A longer line is broken between its clauses, and a longer condition is left out. */
const WIDTH = 104;
const LONGEST_CYCLE = 8;

/** Text that cannot end its comment, reorder its line, or hold a tag such as `@internal`. */
export function inert(text: string): string {
  return escapeUnseen(text)
    .replaceAll("*/", "*\\/")
    .replace(/[@#](?= ?\w)/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}

function fitted(clauses: readonly string[]): string[] {
  const whole = clauses.join(" ");
  return (whole.length > WIDTH ? clauses : [whole]).map(inert);
}

/** A sentence for each loop. */
export function reasons({ loops }: Proof): string[] {
  const sentences = loops.map(({ cycle, why }) => {
    const names = [...cycle, cycle[0]!].map(quote);
    if (cycle.length > LONGEST_CYCLE) names.splice(4, cycle.length - 5, "…");
    return fitted([names.join(" → "), `${why}.`]).join("\n");
  });
  return [...new Set(sentences)].flatMap((sentence) => sentence.split("\n"));
}

/** What stands beside a node's `case`. `ranks` give the order of the fields. */
export function summary({ outcomes, attempts, guarded }: Node, ranks: ReadonlyMap<string, number>): string {
  const written = new Set(outcomes.flatMap(({ writes }) => writes.map(({ field }) => field)));
  const names = [...written]
    .filter((name) => ranks.has(name))
    .sort((a, b) => ranks.get(a)! - ranks.get(b)!)
    .map((name) => (key(name) === name ? name : literal(name)));
  const guard = attempts === null ? "; may be retried" : attempts > 1 ? `; at most ${attempts} attempts` : "";
  return `// ${inert(`writes ${names.join(", ") || "nothing"}${guarded ? guard : ""}`)}`;
}

/** The rules of a node, and of those in its subgraph. */
export function ruleLines({ name }: Node, { rules = [] }: Graph): string[] {
  return rules
    .filter(({ node }) => node[0] === name)
    .flatMap((rule) => {
      const clauses = describeRule(rule).map((clause, at, { length }) => (at < length - 1 ? `${clause},` : clause));
      const subject = rule.node.length > 1 ? `${quote(nameOf(rule.node))} runs` : "runs";
      return fitted(clauses.with(0, `by rule, ${subject} ${clauses[0]}`)).map((line) => `// ${line}`);
    });
}

/**
 * Reads as `if … else if … else`, with `…` for what the compiler could not follow. A way with no route is the node's
 * edge. There is no line where nothing is known.
 */
export function conditions(ways: readonly { when: Condition; route: Route | undefined }[], graph: Graph): string[] {
  const ordered = ways.toSorted((a, b) => Number(!a.route) - Number(!b.route));
  const groups = [...groupBy(ordered, ({ route }) => (route ? routeWords(route) : "its edge"))];
  const whens = groups.map(([, same]) => same.map(({ when }) => when));
  // From the last way backwards, so that the many ways of a table that share a condition count as one rival.
  const rivals = new Set(whens.at(-1));
  const tests = whens
    .slice(0, -1)
    .reverse()
    .map((own) => {
      const words = testWords(own, [...rivals], graph);
      for (const when of own) rivals.add(when);
      return words;
    })
    .reverse();
  if (tests.every((test) => test === undefined)) return [];
  const clauses = groups.map(
    ([to], at) => `${at > 0 ? "else " : ""}${to}${at < tests.length ? ` if ${tests[at] ?? "…"},` : ""}`,
  );
  return fitted(clauses).map((line) => `// ${line}`);
}

function routeWords({ targets, plural }: Route): string {
  const words = ({ node, send, count }: Target): string =>
    `${count === "one" ? "" : "perhaps "}${send ? (count === "many" ? "sends to " : "a send to ") : ""}${quote(node)}`;
  return plural ? `[${targets.map(words).join(", ")}]` : targets.map(words).join(" or ");
}

function testWords(own: readonly Condition[], rivals: readonly Condition[], graph: Graph): string | undefined {
  const criterion = criterionOf(own, rivals);
  if (!criterion) return undefined;
  const { rows, is } = criterion;
  const texts = rows.map((row) =>
    [...row.map((one) => describeTest(one, graph)), ...(is === "needed" ? ["…"] : [])].join(" && "),
  );
  const text = [...texts, ...(is === "enough" ? ["…"] : [])].join(" || ");
  return text.length > WIDTH ? undefined : text;
}
