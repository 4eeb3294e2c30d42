// Loops that end by the length of a list, and fan-outs over one.
import { isShort, numberField, type Guard } from "./guards.js";
import type { Draft, Plan } from "./plan.js";
import { COIN } from "./probe.js";

function literal(length: number) {
  return JSON.stringify(["a", "b", "c", "d"].slice(0, length));
}

/** A list that a loop works through, of a length that is bounded or unknown. */
function workList(plan: Plan) {
  const { dice } = plan;
  const name = plan.field("l", `value<string[]>(${literal(dice.of([0, 0, 3]))})`);
  const isBounded = dice.chance(60);
  const most = dice.int(1, 4);
  const bounded = [
    literal(most),
    `c.list().slice(0, ${most})`,
    `c.list().slice(-${most})`,
    `c.list().slice(0, ${most}).map((item) => item.trim())`,
  ];
  const unknown = ["c.list()", "c.list()", `c.list().slice(${most})`, "c.list().slice(0, -1)", '["z", ...c.list()]'];
  const isGiven = !isBounded && dice.chance(50) && plan.offer(name, [["a", "b", "c", "d", "e"], [], undefined]);
  const changes = [`[...s.${name}, "x"]`, `s.${name}.toReversed()`, `s.${name}.slice(1)`, "[]", literal(2)];
  return {
    name,
    at: `s.${name}`,
    suffix: isBounded ? ", bounded" : ", unknown",
    fill: (node: Draft) => (isGiven ? undefined : plan.write(node, name, dice.of(isBounded ? bounded : unknown), 95)),
    change: (node: Draft) => plan.write(node, name, dice.of(changes), 80),
  };
}

export function growingList(plan: Plan): Guard {
  const { dice } = plan;
  const isAppend = dice.chance(20);
  const name = plan.field("l", isAppend ? "append<string>()" : `value<string[]>(${literal(dice.of([0, 0, 1]))})`);
  const at = `s.${name}`;
  const set = (list: string) => (isAppend ? `overwrite(${list})` : list);
  const advance = (node: Draft) => {
    if (isAppend) return plan.write(node, name, plan.mostly(['["x"]', '["x", "y"]'], ["c.list()"]), 95);
    const copy = plan.name("copy");
    const [text, prelude] = plan.mostly(
      [
        [`[...${at}, "x"]`],
        [`[c.text(), ...${at}]`],
        [`[...${at}, ...c.list(), "x"]`],
        [`${at}.concat("x")`],
        [`${at}.concat(["x", "y"])`],
        [copy, `const ${copy} = [...${at}]; ${copy}.${dice.of(["push", "unshift"])}("x");`],
      ],
      [
        [`[...${at}, ...c.list()]`],
        [`${at}.concat(c.list())`],
        [`[...${at}, "x"].slice(-2)`],
        [`[...new Set([...${at}, "x"])]`],
        [`[...${at}, c.text()].filter(Boolean)`],
        [copy, `const ${copy} = [...${at}]; if (${COIN}) ${copy}.push("x");`],
      ],
    );
    plan.write(node, name, text!, 95, prelude);
  };
  const others = [`${at}.slice(1)`, `${at}.filter((item) => item !== "x")`, `${at}.map((item) => item.trim())`];
  const end = dice.int(1, 4);
  return {
    form: "list grows",
    test: dice.chance(12) ? `${at}.length !== ${end}` : isShort(plan, `${at}.length`, end),
    advance,
    reset: (node) => plan.write(node, name, set("[]"), 90),
    stray: (node) => (dice.chance(30) ? advance(node) : plan.write(node, name, set(dice.of(others)), 80)),
    resetsFirst: 25,
  };
}

export function shrinkingList(plan: Plan): Guard {
  const { dice } = plan;
  const { name, at, suffix, fill, change } = workList(plan);
  const advance = (node: Draft) => {
    const copy = plan.name("rest");
    const copied = `const ${copy} = ${dice.of([`[...${at}]`, `${at}.slice()`, `Array.from(${at})`])};`;
    const [text, prelude] = plan.mostly(
      [
        [`${at}.slice(${dice.of([1, 1, 2])})`],
        [`${at}.slice(0, -1)`],
        [copy, `const [, ...${copy}] = ${at};`],
        [copy, `const [${copy}Head, ...${copy}] = ${at}; c.log(${copy}Head);`],
        [copy, `${copied} ${copy}.shift();`],
        [copy, `${copied} ${copy}.pop();`],
        [`${at}.filter((_, index) => index > 0)`],
        [`${at}.filter((item) => item !== ${at}[0])`],
        [`${at}.slice(1).filter(Boolean)`],
      ],
      [
        [`${at}.slice(${dice.of(["0", "-1", "0, 1", "c.pick(2)"])})`],
        [`${at}.filter((item) => item !== "a")`],
        [`[...${at}.slice(1), ...c.list()]`],
        [copy, `const [...${copy}] = ${at};`],
        [copy, `${copied} ${copy}.shift(); if (${COIN}) ${copy}.push("x");`],
        [copy, `${copied} if (${COIN}) ${copy}.pop();`],
        [copy, `${copied} [...${copy}].pop();`],
      ],
    );
    plan.write(node, name, text!, 95, prelude);
  };
  const test = plan.mostly(
    [`${at}.length > 0`, `${at}.length`, `${at}.length !== 0`, `!(${at}.length === 0)`, `${at}.length > 1`],
    [`${at}.length >= 0`, `${at}.length !== 1`, `${at}[0] !== undefined`],
  );
  return { form: `list shrinks${suffix}`, test, advance, reset: fill, stray: change, resetsFirst: 85 };
}

export function walkedList(plan: Plan): Guard {
  const { dice } = plan;
  const { at, suffix, fill, change } = workList(plan);
  const { read, advance, reset, stray } = numberField(plan, 0, 1, ["1", "1", "1", "2"]);
  const test = plan.mostly(
    [`${read} < ${at}.length`, isShort(plan, read, `${at}.length`), `${read} < ${at}.length - 1`],
    [`${read} !== ${at}.length`, `${at}[${read}] !== undefined`],
  );
  return {
    form: `index${suffix}`,
    test,
    advance(node) {
      advance(node);
      if (dice.chance(10)) change(node);
    },
    reset(node) {
      fill(node);
      if (dice.chance(85)) reset(node);
    },
    stray: (node) => dice.of([change, fill, stray])(node),
    resetsFirst: 85,
  };
}

/** Puts an `each` node between a node and where it led. */
export function addFanOut(plan: Plan, from: Draft) {
  const { dice } = plan;
  const name = plan.field("q", "value<string[]>([])");
  const most = dice.int(1, 4);
  const slice = (list: string) =>
    plan.mostly(
      [`${list}.slice(0, ${most})`, `${list}.slice(0, ${most}).filter(Boolean)`, `${list}.slice(1, ${most + 1})`],
      [`${list}.slice(${most})`, `${list}.slice(0, -${most})`, `[...${list}.slice(0, ${most}), "x"]`],
    );
  const isInRouter = dice.chance(50);
  plan.forms.add(isInRouter ? "fan-out, sliced by the router" : "fan-out, sliced by the node");
  const writer = dice.chance(75) ? from : plan.init;
  plan.write(writer, name, isInRouter ? "c.list()" : slice("c.list()"), 90);
  if (dice.chance(15)) plan.offer(name, [["a", "b", "c", "d", "e"], undefined]);
  plan.strays.push((node) => plan.write(node, name, dice.of(["c.list()", `[...s.${name}, "x"]`, "[]"]), 80));

  const each = plan.node(plan.name("e"), from.route, "each");
  const list = isInRouter ? slice(`s.${name}`) : `s.${name}`;
  const one = `send("${each.name}", item.length)`;
  from.route = dice.chance(10) ? `${list}.flatMap((item) => [${one}, ${one}])` : `${list}.map((item) => ${one})`;
}
