// The variables of a spec. Any path into the state can be one, and those that some test asks about are followed.
import type { Field, Test } from "../../graph/graph.js";
import type { Evaluator } from "./evaluator.js";
import type { Guard } from "./guards.js";
import type { Path } from "./values.js";

const MOST_KEYS = 4;

type Question = Test extends infer Each ? (Each extends Test ? Omit<Each, "variable"> : never) : never;

export class VariablePaths {
  /** Those beside the fields themselves, by name. */
  readonly followed = new Map<string, Path>();
  /** Counts the paths that came to be followed after a write to their field was read, which then said nothing of them. */
  late = 0;
  private readonly written = new Set<string>();

  /** Gives the name of a variable, and sees to it that it is followed. */
  follow(path: Path): string {
    const isField = path.name === path.owner;
    if (!isField && !this.followed.has(path.name)) {
      this.followed.set(path.name, path);
      if (path.keys.length > 0 && this.written.has(path.owner)) this.late++;
    }
    return path.name;
  }

  /** The paths that a write to a field must say something of. */
  changedBy(field: string): Path[] {
    this.written.add(field);
    return [...this.followed.values()].filter(({ owner, keys }) => owner === field && keys.length > 0);
  }
}

export function test(ev: Evaluator, path: Path, question: Question): Guard {
  return ev.guards.test({ variable: ev.paths.follow(path), ...question });
}

export function pathOfField({ name, combine }: Field): Path {
  return { name, kind: combine === "concat" ? "length" : "value", owner: name, keys: [] };
}

/** One key further. In LangGraph source the state may be changed in place, so nothing inside a field is a variable. */
export function pathInto(
  ev: Evaluator,
  path: Path | undefined,
  key: string,
  kind: Path["kind"] = "value",
): Path | undefined {
  if (path?.kind === "length" && path.keys.length === 0 && kind === "length") return path;
  if (path?.kind !== "value" || ev.dialect || path.keys.length >= MOST_KEYS) return undefined;
  const step = (text: string): string =>
    /^[A-Za-z_$][\w$]*(\(.*\))?$/.test(text) ? `.${text}` : `[${JSON.stringify(text)}]`;
  const keys = [...path.keys, key];
  return unlessField(ev, {
    name: [path.owner, ...keys].map(step).join("").replace(/^\./, ""),
    kind,
    owner: path.owner,
    keys,
  });
}

export function pathOfCount(ev: Evaluator, node: string, member: "visit" | "step"): Path | undefined {
  return unlessField(ev, { name: `run.${member} of ${node}`, kind: `${member}s`, owner: node, keys: [] });
}

/** Any string can name a field. */
function unlessField(ev: Evaluator, path: Path): Path | undefined {
  return ev.now.fields.has(path.name) ? undefined : path;
}
