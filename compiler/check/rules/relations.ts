// What is known of a variable says nothing of how it stands to another. So each test of two variables gets a variable of its
// own, which holds the answer until either is written. Then a router's `s.amount <= s.limit` and a rule's agree.
import { memo } from "../../graph/collections.js";
import { changeOf } from "../../graph/variables.js";
import type {
  Condition,
  Edge,
  Graph,
  Node,
  Outcome,
  Scalar,
  Test,
  Transfer,
  Variable,
  Write,
} from "../../graph/graph.js";
import { answer, known, type Known, type ValueOf } from "../model/abstract.js";
import { MIRRORED } from "../model/cases.js";

export interface Relation {
  variable: Variable;
  operands: Variable[];
  /** What it holds when one operand is a copy of the other. */
  whenEqual: Scalar;
  /** Each value that it can hold, with the test of its operands that is then true. */
  meanings: [Scalar, Test][];
}

/** A test of a relation's variable, and the answer to it that makes the original test true. */
interface Question {
  test: Test;
  wanted: boolean;
}

const ORDERS = {
  "<": ["<", true],
  ">=": ["<", false],
  ">": [">", true],
  "<=": [">", false],
  "==": ["=", true],
} as const;

export class Relations {
  /** By the name of their variables. */
  readonly all = new Map<string, Relation>();
  private readonly variables: ReadonlyMap<string, Variable>;
  private readonly questionFor = memo((test: Test) => this.addRelation(test));
  private readonly originals = new Map<Condition, Condition>();

  /** A condition that also asks the relations, and does not hold where one of them disagrees with its operands. */
  readonly rewritten: (condition: Condition) => Condition = memo((condition: Condition): Condition => {
    if (typeof condition === "boolean") return condition;
    const { test } = condition;
    const [yes, no] = [this.rewritten(condition.yes), this.rewritten(condition.no)];
    const question = this.questionFor(test);
    const sides: Condition[] = [
      { test, yes, no: false },
      { test, yes: false, no },
    ];
    const [first, second] = question?.wanted ? sides : sides.toReversed();
    const result = question ? { test: question.test, yes: first!, no: second! } : { test, yes, no };
    this.originals.set(result, condition);
    return result;
  });

  constructor(variables: ReadonlyMap<string, Variable>) {
    this.variables = variables;
  }

  original(condition: Condition): Condition {
    return this.originals.get(condition) ?? condition;
  }

  /** The answer to a test, from its variables or from their relation. */
  answer(test: Test, valueOf: ValueOf): boolean | undefined {
    const question = this.questionFor(test);
    const related = question && answer(question.test, valueOf);
    return answer(test, valueOf) ?? (related === undefined ? undefined : related === question!.wanted);
  }

  private addRelation(test: Test): Question | undefined {
    if (test.kind !== "compare" || test.against === undefined) return undefined;
    const operands = [test.variable, test.against].flatMap((name) => this.variables.get(name) ?? []);
    if (operands.filter(({ kind }) => kind === "value" || kind === "length").length < 2) return undefined;
    const isPlain = test.scale === 1 && test.offset === 0 && test.value === 0;
    const isMirrored = isPlain && test.variable > test.against;
    const op = isMirrored ? MIRRORED[test.op] : test.op;
    const sides = (isMirrored ? operands.toReversed() : operands).map(({ name }) => name);
    // Where one may be missing, `a < b` and `a >= b` can both be false.
    const isOrdered = operands.every(({ kind, isNumber }) => kind === "length" || isNumber);
    const name = `\0${JSON.stringify([...sides, test.scale, test.offset, test.value, isOrdered || op])}`;
    const literals = isOrdered ? ["<", "=", ">"] : [true, false];
    const asked = { ...test, variable: sides[0]!, against: sides[1]!, op };
    this.all.set(name, {
      meanings: isOrdered
        ? (["<", "==", ">"] as const).map((one) => [ORDERS[one][0], { ...asked, op: one }])
        : [[true, asked]],
      variable: { name, kind: "value", owner: name, initial: undefined, numeric: false, literals },
      operands,
      whenEqual: isPlain ? (isOrdered ? "=" : op === "==" || undefined) : undefined,
    });
    const [value, wanted] = isOrdered ? ORDERS[op] : [true, true];
    return { test: { variable: name, kind: "equals", value }, wanted };
  }

  /** A graph whose conditions ask the relations, and whose writes keep them. `beside` gives the nodes that can share a step. */
  applyTo(graph: Graph, beside: (node: Node) => readonly Node[]): Graph {
    const edge = <E extends Edge | undefined>(one: E): E =>
      one && { ...one, choices: one.choices.map((choice) => ({ ...choice, when: this.rewritten(choice.when) })) };
    const start = edge(graph.start);
    const asking = graph.nodes.map((node) => ({
      ...node,
      edge: edge(node.edge),
      onError: edge(node.onError),
      outcomes: node.outcomes.map((outcome) => ({ ...outcome, when: this.rewritten(outcome.when) })),
    }));
    const relations = [...this.all.values()];
    const nodes = asking.map((node, index) => ({
      ...node,
      outcomes: node.outcomes.map((outcome) => {
        const others = (): Outcome[] => beside(graph.nodes[index]!).flatMap(({ outcomes }) => outcomes);
        return {
          ...outcome,
          writes: [...outcome.writes, ...relations.flatMap((one) => writeTo(one, outcome, others))],
        };
      }),
    }));
    return { ...graph, start, nodes, variables: [...(graph.variables ?? []), ...relations.map((one) => one.variable)] };
  }
}

/** What a relation holds. Its operands may tell, if no test has. */
export function valueOfRelation({ variable, meanings }: Relation, valueOf: ValueOf): Known {
  const [value] = meanings.find(([, test]) => answer(test, valueOf)) ?? [];
  return valueOf(variable.name) ?? (value === undefined ? undefined : known(value));
}

/** What an outcome does to a relation, given the outcomes that can be beside it. */
function writeTo({ variable, operands, whenEqual }: Relation, outcome: Outcome, others: () => Outcome[]): Write[] {
  const isKept = (transfer: Transfer): boolean =>
    transfer.kind === "move" && transfer.scale === 1 && transfer.min === 0 && transfer.max === 0;
  const writesOf = ({ writes }: Outcome): Write[] =>
    writes.filter((write) =>
      operands.some(({ name, owner }) => owner === write.field && !changeOf(write, name).transfers.every(isKept)),
    );
  const [write, second] = writesOf(outcome);
  if (!write) return [];
  const [written, kept] = operands[0]!.owner === write.field ? operands : operands.toReversed();
  const { sure, transfers } = changeOf(write, written!.name);
  const isCopy =
    whenEqual !== undefined &&
    !second &&
    sure &&
    kept!.owner !== write.field &&
    transfers.every(({ from }) => from?.variable === kept!.name && from.min === 0 && from.max === 0) &&
    others().flatMap(writesOf).length === 0;
  const transfer = isCopy ? ({ kind: "set", value: whenEqual } as const) : ({ kind: "unknown" } as const);
  return [{ ...write, field: variable.name, sure: true, transfers: [transfer], parts: undefined }];
}
