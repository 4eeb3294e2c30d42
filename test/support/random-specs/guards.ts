// What ends a loop by a test of the state: numbers here, and lists in lists.ts.
import type { Draft, Plan } from "./plan.js";
import { COIN } from "./probe.js";

export interface Guard {
  form: string;
  /** Holds while the loop should go on. */
  test: string;
  /** Makes a node move toward the end of the loop. */
  advance: (node: Draft) => void;
  /** Makes a node set the loop up afresh. */
  reset: (node: Draft) => void;
  /** Makes a node write what the test reads, to harm or not. */
  stray: (node: Draft) => void;
  /** How often, in percent, each run begins with a reset. */
  resetsFirst: number;
}

/** A number in a field of its own, and the ways to write it. */
export function numberField(plan: Plan, initial: number, direction: number, amounts: readonly string[] = ["1"]) {
  const { dice } = plan;
  const isSum = dice.chance(45);
  const name = plan.field("k", `${isSum ? "sum" : "value<number>"}(${initial})`);
  if (dice.chance(4)) plan.offer(name, [undefined, -5 * direction]);
  const move = (node: Draft, sign: number, amount = dice.of(amounts)) => {
    const operator = sign > 0 ? "+" : "-";
    plan.write(node, name, isSum ? `${sign > 0 ? "" : "-"}${amount}` : `s.${name} ${operator} ${amount}`, 95);
  };
  const reset = (node: Draft) => {
    const to = initial - direction * dice.of([0, 0, 0, 1, 2]);
    plan.write(node, name, isSum ? `overwrite(${to})` : `${to}`, 90);
  };
  return {
    read: `s.${name}`,
    advance: (node: Draft) => move(node, direction),
    reset,
    stray: (node: Draft) => (dice.chance(30) ? reset(node) : move(node, direction * dice.of([1, 1, -1]))),
  };
}

const UNEVEN = ["1", "1", "1", "2", `(${COIN} ? 1 : 2)`];

/** A test that holds while a number is short of `end`. The negated one also holds when either side is NaN. */
export function isShort({ dice }: Plan, read: string, end: string | number, direction = 1) {
  const [short, past] = direction > 0 ? ["<", ">"] : [">", "<"];
  return dice.of([
    `${read} ${short} ${end}`,
    `${read} ${short}= ${end}`,
    `!(${read} ${past}= ${end})`,
    `${end} ${past} ${read} + ${direction}`,
  ]);
}

/** Its test is new each time that it is asked for, so that loops can share it. */
export function counter(plan: Plan): Guard {
  const { dice } = plan;
  const [initial, direction] = [dice.of([0, 0, 1, 3]), dice.of([1, 1, -1])];
  const { read, ...writes } = numberField(plan, initial, direction, UNEVEN);
  return {
    form: "counter",
    get test() {
      return isShort(plan, read, initial + direction * dice.int(1, 4), direction);
    },
    ...writes,
    resetsFirst: 10,
  };
}

/** A later run can start past the one value that ends the loop, and a step of 2 can jump it. */
export function exactCount(plan: Plan): Guard {
  const { dice } = plan;
  const [count, amounts] = [dice.int(1, 4), plan.mostly([["1"]], [["2"], UNEVEN])];
  const resetsFirst = dice.chance(70) ? 100 : 0;
  const suffix = resetsFirst ? ", reset" : ", no reset";
  if (dice.chance(45)) {
    const { read, ...writes } = numberField(plan, count, -1, amounts);
    const test = dice.of([read, read, `!!${read}`, `Boolean(${read})`]);
    return { form: `truthy countdown${suffix}`, test, ...writes, resetsFirst };
  }
  const [initial, direction, end] = dice.chance(65) ? [0, 1, count] : [count, -1, 0];
  const { read, ...writes } = numberField(plan, initial, direction, amounts);
  const test = dice.of([`${read} !== ${end}`, `!(${read} === ${end})`, `${end} !== ${read}`]);
  return { form: `equality${suffix}`, test, ...writes, resetsFirst };
}

export function nestedCounter(plan: Plan): Guard {
  const { dice } = plan;
  const name = plan.name("o");
  const at = `s.${name}`;
  const whole = "{ n: number; tag: string }";
  const optional = `(${at}?.n ?? 0)`;
  const inner = `(${at}.retry?.n ?? 0)`;
  const none = dice.of(["undefined", "null"]);
  const { form, field, read, set, others } = dice.of([
    {
      form: "counter in an object",
      field: `value<${whole}>({ n: 0, tag: "" })`,
      read: `${at}.n`,
      set: (n: string) =>
        plan.mostly([`{ ...${at}, n: ${n} }`, `{ n: ${n}, tag: c.text() }`], [`{ ...{ n: ${n} }, ...${at} }`]),
      others: [`{ ...${at}, tag: "x" }`, at, '{ n: 0, tag: "x" }'],
    },
    {
      form: "counter in a merge",
      field: `merge<${whole}>({ n: 0, tag: "" })`,
      read: `${at}.n`,
      set: (n: string) => dice.of([`{ n: ${n} }`, `{ n: ${n}, tag: "x" }`, `{ ...${at}, n: ${n} }`]),
      others: ['{ tag: "x" }', `{ ...${at}, tag: "x" }`, 'overwrite({ n: 0, tag: "x" })'],
    },
    {
      form: "counter in a merge",
      field: `merge<${whole}>()`,
      read: `(${at}.n ?? 0)`,
      set: (n: string) => `{ n: ${n} }`,
      others: ['{ tag: "x" }', "{ n: undefined }", 'overwrite({ tag: "x" })'],
    },
    {
      form: "counter under an optional",
      field: `value<{ n: number } | ${none}>(${none === "null" ? none : ""})`,
      read: optional,
      set: (n: string) => plan.mostly([`{ n: ${n} }`], [`${at} && { n: ${n} }`]),
      others: [none, at, `${at} ?? { n: 0 }`],
    },
    {
      form: "counter under an optional",
      field: "merge<{ retry?: { n?: number; tag?: string }; tag: string }>()",
      read: inner,
      set: (n: string) => dice.of([`{ retry: { n: ${n} } }`, `{ retry: { ...${at}.retry, n: ${n} } }`]),
      // A merge is one level deep, so the second of these drops the count.
      others: ['{ tag: "x" }', '{ retry: { tag: "x" } }', `{ retry: { ...${at}.retry, tag: "x" } }`],
    },
  ]);
  plan.fields.set(name, field);
  const end = dice.int(1, 4);
  // `undefined >= 3` is false, like `undefined < 3`.
  const bare = read.replace(" ?? 0)", "!)");
  return {
    form,
    test: isShort(plan, dice.chance(15) ? bare : read, end),
    advance: (node) => plan.write(node, name, set(`${read} + ${dice.of(UNEVEN)}`), 95),
    reset: (node) => plan.write(node, name, set("0"), 90),
    stray: (node) => plan.write(node, name, dice.of(others), 80),
    resetsFirst: 20,
  };
}

export function clampedCeiling(plan: Plan): Guard {
  const { dice } = plan;
  const { read, ...writes } = numberField(plan, 0, 1, UNEVEN);
  const most = dice.int(2, 4);
  const clamp = (wish: string) =>
    plan.mostly(
      [`Math.min(${wish}, ${most})`, `Math.min(${most}, ${wish})`, `Math.max(1, Math.min(${wish}, ${most}))`],
      [`Math.max(${wish}, ${most})`, `Math.min(${wish}, ${read} + ${most})`],
    );
  let end = clamp("c.number()");
  if (dice.chance(65)) {
    const wish = plan.field("m", "value<number>(2)");
    const isClampedOnWrite = dice.chance(35);
    const write = (node: Draft) => plan.write(node, wish, isClampedOnWrite ? clamp("c.number()") : "c.number()");
    if (isClampedOnWrite || !plan.offer(wish, [9, Number.NaN, undefined])) write(plan.init);
    plan.strays.push(write);
    end = isClampedOnWrite ? `s.${wish}` : clamp(`s.${wish}`);
  }
  return { form: "clamped ceiling", test: isShort(plan, read, end), ...writes, resetsFirst: 20 };
}

export function ceilingInField(plan: Plan): Guard {
  const { dice } = plan;
  const { read, advance, reset, stray } = numberField(plan, 0, 1, UNEVEN);
  const most = plan.field("m", `value<number>(${dice.int(1, 3)})`);
  const write = (node: Draft) => {
    const constants = [`${dice.int(1, 5)}`, `(${COIN} ? 5 : 2)`];
    plan.write(node, most, plan.mostly(constants, [`s.${most} + 1`, `${read} + 2`, "c.number()"]), 80);
  };
  if (dice.chance(40)) write(dice.of([plan.init, ...plan.spine]));
  if (dice.chance(10)) plan.offer(most, [9, undefined]);
  return {
    form: "ceiling in a field",
    test: isShort(plan, read, `s.${most}`),
    advance,
    reset,
    stray: (node) => dice.of([write, stray])(node),
    resetsFirst: 20,
  };
}

export function runCount(plan: Plan): Guard {
  const { dice } = plan;
  const [read, end] = dice.chance(55) ? ["run.visit", dice.int(2, 4)] : ["run.step", dice.int(2, 9)];
  const test = dice.chance(20) ? `${read} !== ${end}` : isShort(plan, read, end, plan.mostly([1], [1, -1]));
  return { form: read, test, advance() {}, reset() {}, stray() {}, resetsFirst: 0 };
}
