import path from "node:path";
import { memoryCheckpointer, resume } from "graphc";
import { describe, expect, test } from "vitest";
import { heldTypesOf } from "../../dist/compiler/compile.js";
import { Workspace } from "../../dist/compiler/project/workspace.js";
import * as accepts from "../../dist/runtime/accepts/index.js";
import { savedQuestionsOf } from "../../dist/runtime/threads/summary.js";
import { buildGraphs } from "../support/project.js";
import { SPECS } from "./typed-specs.js";

const { answerForm, checkHeld, checkInputSchema, isPrivateNode, readAnswer, readInput, readUpdate } = accepts;
const { graphs, folder } = await buildGraphs(SPECS);
const machineOf = (name: keyof typeof SPECS) => graphs[name]["~parts"][0]();
const kinds = machineOf("kinds");

function refusalOf(work: () => unknown): any {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("It was not refused");
}

const ISO = "2030-01-31T09:00:00.000Z";
const DAY = new Date(ISO);

describe("input", () => {
  test.each<[string, unknown]>([
    ["text", ""],
    ["count", -1.5],
    ["flag", false],
    ["maybe", null],
    ["tone", 3],
    ["size", "l"],
    ["level", 1],
    ["id", "u1"],
    ["width", "1.5px"],
    ["uuid", "a-b-c-d-e-f!"],
    ["pair", ["a"]],
    ["row", ["a", 1, 2]],
    ["scores", { a: 1, constructor: 2 }],
    ["byTone", { warm: 1, cold: 2 }],
    ["order", { items: [{ sku: "a", price: 1 }] }],
    ["both", { a: "", b: 0 }],
    ["odd", { toString: "" }],
    ["tree", { name: "a", children: [{ name: "b", children: [] }] }],
    ["json", { a: [1, null, { b: "c" }] }],
    ["shape", { kind: "box", width: 1, height: 2 }],
    ["grow", { held: "a", more: { held: ["a"], more: { held: [["a"]] } } }],
    ["whenOrText", ISO],
    ["anything", { a: [1] }],
    ["someObject", { a: 1 }],
    ["code", "c599"],
    ["total", 2],
    ["settings", { length: 2 }],
    ["longest", "a write, and not what it holds"],
  ])("%s takes %j as it is", (field, value) => {
    expect(readInput(kinds, { [field]: value })[field]).toBe(value);
  });

  test.each<[string, unknown, unknown]>([
    ["when", "2030-01-31T10:00+01:00", DAY],
    ["when", "2030-01-31", new Date("2030-01-31T00:00:00Z")],
    ["big", "-12345678901234567890", -12345678901234567890n],
    ["big", 0, 0n],
    ["tags", ["a", "a"], new Set(["a"])],
    ["stock", [[1, ISO]], new Map([[1, DAY]])],
    ["stock", { 1: ISO }, new Map([[1, DAY]])],
    ["bytes", [0, 255], Uint8Array.of(0, 255)],
    ["floats", [0.1], Float32Array.of(0.1)],
    ["buffer", [1], Buffer.of(1)],
    ["log", [{ at: ISO }], [{ at: DAY }]],
    ["chain", { c: ISO, next: { a: 1, next: null } }, { c: DAY, next: { a: 1, next: null } }],
  ])("%s reads %j into the real value, which a thread saves", async (field, json, real) => {
    const sent = structuredClone(json);
    const input = readInput(kinds, { [field]: sent });
    expect(input[field]).toStrictEqual(real);
    expect(sent).toEqual(json);
    const options = { thread: "t", checkpointer: memoryCheckpointer() };
    expect((await graphs.kinds.invoke(input, options))[field]).toStrictEqual(real);
  });

  const item = { sku: "a", price: 1 };
  test.each<[object, string, string]>([
    [{ text: 1 }, "text", "must be a string, and is a number"],
    [{ text: null }, "text", "must be a string, and is null"],
    [{ count: "1" }, "count", "must be a number, and is a string"],
    [{ count: JSON.parse("1e999") }, "count", "must be a number, and is a number out of range"],
    [{ flag: "no" }, "flag", "must be true or false, and is a string"],
    [{ maybe: {} }, "maybe", "must be a string or null, and is an object"],
    [{ tone: "hot" }, "tone", 'must be 3, "cold" or "warm", and is another string'],
    [{ size: "Large" }, "size", '"l" or "s"'],
    [{ level: 2 }, "level", "0 or 1"],
    [{ id: 1 }, "id", "a string"],
    [{ width: "widepx" }, "width", "a string like `${number}px`"],
    [{ pair: [] }, "pair", "must be a list of 1 to 2, and has 0"],
    [{ pair: ["a", 1, 2] }, "pair", "has 3"],
    [{ row: ["a", 1, "b"] }, "row[2]", "a number"],
    [{ scores: { "a b": "1" } }, 'scores["a b"]', "a number"],
    [{ scores: [1] }, "scores", "must be an object, and is a list"],
    [{ byTone: { warm: 1 } }, "byTone.cold", "is missing"],
    [{ order: { items: [item, item, { sku: "a", price: "1" }] } }, "order.items[2].price", "a number"],
    [{ order: { items: [], note: null } }, "order.note", "is null"],
    [{ order: { items: [], notes: "" } }, "order.notes", 'is not known; a key here is "items" or "note"'],
    [JSON.parse('{ "order": { "items": [], "__proto__": {} } }'), "order.__proto__", "is not known"],
    [{ order: { items: [], constructor: 1 } }, "order.constructor", "is not known"],
    [{ both: { a: "" } }, "both.b", "is missing"],
    [{ odd: {} }, "odd.toString", "is missing"],
    [
      { tree: { name: "a", children: [{ name: "b", children: [{}] }] } },
      "tree.children[0].children[0].name",
      "missing",
    ],
    [{ shape: { kind: "box", width: 1 } }, "shape.height", "is missing"],
    [{ shape: { width: 1, kind: "circle" } }, "shape.width", "is not known"],
    [{ shape: { kind: "star", radius: 1 } }, "shape.kind", '"box" or "circle"'],
    [{ chain: { b: 1, next: { c: 1, next: null } } }, "chain.next.c", "a date"],
    [{ grow: { held: "a", more: { held: "a" } } }, "grow.more.held", "a list"],
    [{ when: "yesterday" }, "when", "a date such as"],
    [{ when: "2030-02-30" }, "when", "a date such as"],
    [{ when: "2030-01-31T09:00" }, "when", "a date such as"],
    [{ when: { $: "Date", v: 0 } }, "when", "is an object"],
    [{ big: "1.5" }, "big", "a whole number"],
    [{ big: 2 ** 53 }, "big", "a whole number"],
    [{ tags: ["a", 1] }, "tags[1]", "a string"],
    [{ stock: { one: ISO } }, "stock.one", "has a key that must be a number"],
    [{ stock: [[1]] }, "stock[0]", "a list of 2"],
    [{ bytes: [256] }, "bytes", "fit a Uint8Array"],
    [{ money: { cents: 1 } }, "money", "an instance of Money (which JSON cannot give)"],
    [{ money: { $: "class", n: "Money", v: { cents: 1 } } }, "money", "JSON cannot give"],
    [{ someObject: "a" }, "someObject", "an object or a list"],
    [{ code: 1 }, "code", "a string"],
    [{ total: "1" }, "total", "a number"],
    [{ log: { at: ISO } }, "log", "a list"],
    [{ settings: { length: "2" } }, "settings.length", "a number"],
    [{ longest: 3 }, "longest", "a string"],
    [{ nothing: 1 }, "nothing", "is no input field"],
    [JSON.parse('{ "__proto__": {} }'), "__proto__", "is no input field"],
  ])("%j is refused at %s", (json, field, words) => {
    for (const read of [readInput, readUpdate]) {
      const error = refusalOf(() => read(kinds, json));
      expect(error).toMatchObject({ name: "GraphError", code: "invalid-input", field });
      expect(error.message).toContain(`\`${field}\` `);
      expect(error.message).toContain(words);
    }
  });

  test("only the input fields are taken, and an update needs none", () => {
    const machine = machineOf("listed");
    expect(refusalOf(() => readInput(machine, { age: 1 })).field).toBe("name");
    expect(readUpdate(machine, { age: 1 })).toEqual({ age: 1 });
    expect(refusalOf(() => readUpdate(machine, { secret: "" })).field).toBe("secret");
    for (const json of [null, [], "a"]) expect(refusalOf(() => readInput(machine, json)).message).toMatch(/an object/);
  });

  test("messages pass untouched", () => {
    const messages = [{ odd: 1 }];
    expect(readInput(machineOf("agent"), { messages }).messages).toBe(messages);
  });

  test("what looks like a saved value, or a prototype, stays data", async () => {
    const tagged = { $: "class", n: "Money", v: {} };
    const input = readInput(kinds, { anything: tagged, days: JSON.parse(`{ "__proto__": "${ISO}" }`) });
    const options = { thread: "t", checkpointer: memoryCheckpointer() };
    await graphs.kinds.invoke(input, options);
    const { anything, days } = await graphs.kinds.invoke({}, options);
    expect(anything).toStrictEqual(tagged);
    expect(Object.entries(days)).toEqual([["__proto__", DAY]]);
    expect(Object.getPrototypeOf(days)).toBe(Object.prototype);
  });

  test("a refusal repeats no long value or key", () => {
    const long = "x".repeat(100_000);
    for (const json of [{ tone: long }, { [long]: 1 }, { shape: { kind: "box", [long]: 1 } }])
      expect(
        refusalOf(() => readUpdate(machineOf(long in json ? "listed" : "kinds"), json)).message.length,
      ).toBeLessThan(200);
  });

  test("a union of recursive objects looks at each part a few times, whether it fits or not", () => {
    const looksAt = (depth: number, last: unknown) => {
      let looks = 0;
      let chain = last;
      const counting = { ownKeys: (target: object) => (looks++, Reflect.ownKeys(target)) };
      for (let at = 0; at < depth; at++) chain = new Proxy({ next: chain, c: ISO }, counting);
      if (last === null) readInput(kinds, { chain });
      else expect(refusalOf(() => readInput(kinds, { chain })).field).toBe(`chain${".next".repeat(depth)}`);
      return looks;
    };
    for (const last of [null, 1]) expect(looksAt(400, last)).toBe(40 * looksAt(10, last));
  });

  test("a template with many holes does not search a long string over and over", () => {
    expect(refusalOf(() => readInput(kinds, { uuid: "-".repeat(1_000_000) })).field).toBe("uuid");
  });

  test("a value that is nested too deep is refused, and the stack holds", () => {
    const json = JSON.parse("[".repeat(3000) + "]".repeat(3000));
    expect(refusalOf(() => readInput(kinds, { json })).message).toMatch(/nested more than 500 deep/);
  });
});

describe("an inputSchema", () => {
  const machine = machineOf("schema");

  test("decides for its fields, though it takes other types than they do", async () => {
    const input = readInput(machine, { size: "four", day: ISO, limit: "many", tags: [{ name: "ab", more: 1 }] });
    await checkInputSchema(machine, input);
    expect(await graphs.schema.invoke(input)).toEqual({
      size: 4,
      day: DAY,
      limit: 5,
      tags: [{ name: "ab" }],
      note: "",
    });
    await checkInputSchema(machine, readInput(machine, { size: "", day: ISO }));
  });

  test("names the field that it refuses", async () => {
    const check = (json: object) => checkInputSchema(machine, readInput(machine, { size: "", day: ISO, ...json }));
    await expect(check({ size: 4 })).rejects.toMatchObject({ code: "invalid-input", field: "size" });
    await expect(check({ tags: [{ name: "a" }] })).rejects.toMatchObject({ field: "tags[0].name" });
  });

  test("has no say on other fields, nor on the types of the fields themselves", () => {
    expect(refusalOf(() => readInput(machine, { size: "", day: ISO, note: 1 })).field).toBe("note");
    expect(refusalOf(() => readUpdate(machine, { size: "four" })).field).toBe("size");
  });
});

describe("answers", () => {
  const machine = machineOf("questions");
  const SAMPLES = ["no", true, 1];
  const taken = (node: string, value: unknown, earlier: number) =>
    SAMPLES.filter((answer) => {
      try {
        return readAnswer(machine, { id: "q", node, value }, answer, earlier) === answer;
      } catch (error) {
        expect(error).toMatchObject({ code: "invalid-resume", field: "answer", node });
        return false;
      }
    });

  test("each question of a real run takes its own type alone", async () => {
    const options = { thread: "t", checkpointer: memoryCheckpointer() };
    let result = await graphs.questions.invoke({}, options);
    const seen: Record<string, unknown[]> = {};
    for (;;) {
      const [{ node, value }] = result.__interrupt__;
      if (node === "doubt") break;
      const fitting = taken(node, value, (seen[node] ??= []).length);
      expect(fitting).toHaveLength(1);
      seen[node].push(fitting[0]);
      result = await graphs.questions.invoke(resume(fitting[0]), options);
    }
    expect(seen).toEqual({ words: SAMPLES, order: ["no", true], keys: SAMPLES, constant: ["no", true] });
  });

  test("words go before order", () => {
    expect(taken("words", "Name?", 1)).toEqual(["no"]);
    expect(taken("words", "Pay a?", 0)).toEqual([true]);
  });

  test("a question in the words of an earlier build goes by order", () => {
    expect(taken("words", "Shall I pay?", 1)).toEqual([true]);
  });

  test("in doubt an answer must suit each question that has no schema", () => {
    for (const node of ["doubt", "raced"]) expect(taken(node, "a", 0)).toEqual([]);
    const question = { id: "q", node: "doubt", value: "a" };
    expect(refusalOf(() => readAnswer(machine, question, "no", 0)).message).toMatch(/cannot be told which/);
    expect(taken("guarded", "a", 0)).toEqual(["no", true]);
  });

  test("a schema's input type counts, and not what it gives", () => {
    const question = { id: "q", node: "parsed", value: "n?" };
    expect(readAnswer(machine, question, { n: "1" }, 0)).toEqual({ n: "1" });
    expect(refusalOf(() => readAnswer(machine, question, { n: 1 }, 0)).field).toBe("answer.n");
  });

  test("those of subgraphs and called graphs have their types, and one with none takes anything", () => {
    expect(taken("sub/ask", "n?", 0)).toEqual([1]);
    expect(readAnswer(machine, { id: "q", node: "caller/ask", value: "day?" }, ISO, 0)).toEqual(DAY);
    expect(taken("untyped", "what?", 0)).toEqual(SAMPLES);
  });

  test("a generic helper's answer has the type that its caller chose", () => {
    expect(taken("generic", "Name?", 0)).toEqual(["no"]);
    expect(taken("generic", "Sure?", 1)).toEqual([true]);
  });

  test("no object passes for a command that a type allows", () => {
    const question = { id: "q", node: "command", value: "Skip?" };
    expect(readAnswer(machine, question, true, 0)).toBe(true);
    expect(refusalOf(() => readAnswer(machine, question, { value: false }, 0)).field).toBe("answer");
  });

  test("an approval is told from the question of its tool", () => {
    const asked = { id: "q", node: "chat/tools", toolCallId: "c" };
    const approval = { ...asked, value: { tool: "refund", args: { cents: 1 }, toolCallId: "c" } };
    const read = (question: any, json: unknown) => readAnswer(machineOf("agent"), question, json, 0);
    for (const json of [true, false, { reason: "no" }, { args: { cents: 2 } }]) expect(read(approval, json)).toBe(json);
    expect(refusalOf(() => read(approval, "no")).field).toBe("answer");
    expect(refusalOf(() => read(approval, {})).field).toMatch(/^answer\./);
    expect(refusalOf(() => read(approval, { args: { cents: "2" } })).field).toBe("answer.args.cents");
    expect(read({ ...asked, value: "Which account?" }, "mine")).toBe("mine");
    expect(refusalOf(() => read({ ...asked, value: "Which account?" }, true)).field).toBe("answer");
  });

  test("answers that an edit has made void are not counted", () => {
    const earlierOf = (question: object) => {
      const task = { status: "paused", node: "a", question: { id: "q", ...question }, answers: [{ edited: true }, {}] };
      return savedQuestionsOf({ tasks: [task] } as never)[0]!.earlier;
    };
    expect([earlierOf({}), earlierOf({ edited: true })]).toEqual([1, 2]);
  });

  test("each question gets the control of its type", () => {
    const formOf = (node: string, value: unknown, earlier = 0) =>
      answerForm(machine, { id: "q", node, value }, earlier);
    expect(formOf("order", "a").kind).toBe("text");
    expect(formOf("order", "b", 1)).toEqual({ kind: "choice", type: "true or false", choices: [true, false] });
    expect(formOf("sub/ask", "n?").kind).toBe("number");
    expect(formOf("parsed", "n?")).toMatchObject({ kind: "json", sample: { n: "" } });
    expect(formOf("doubt", "a").kind).toBe("loose");
  });
});

test("a node is private if nothing that it writes can reach the output", () => {
  const hidden = ["study", "study/think", "aside", "aside/plan", "aside/write", "reply/plan", "__start__"];
  const shown = ["chat", "chat/model", "chat/tools", "reply", "reply/write"];
  expect([...hidden, ...shown].filter((node) => isPrivateNode(machineOf("agent"), node))).toEqual(hidden);
});

test("a module with nothing to check is told from one of an earlier release", () => {
  expect(accepts.isServable({ ...kinds, accepts: {} })).toBe(true);
  expect(accepts.isServable({ ...kinds, accepts: undefined })).toBe(false);
});

test("the names of types and the order of their members leave a module alone", () => {
  expect(JSON.stringify(machineOf("reworded").accepts)).toBe(JSON.stringify(machineOf("plain").accepts));
  expect(machineOf("plain").accepts.shared).toHaveLength(1);
});

test("an edit is held to what its field holds, and nothing is converted", async () => {
  const file = path.join(folder, "specs/kinds.ts");
  const workspace = new Workspace([file], { cwd: folder });
  await workspace.specs();
  const held = JSON.parse(JSON.stringify(heldTypesOf(workspace.compiled(file).analysis!.graph)));
  const fitting = { longest: 3, when: DAY, count: NaN, tags: new Set(["a"]), both: { a: "", b: 0, more: 1 } };
  for (const [field, value] of Object.entries(fitting)) checkHeld(held, field, value);
  for (const [field, value] of Object.entries({ longest: "a", when: ISO, count: "1", tags: ["a"], text: undefined }))
    expect(refusalOf(() => checkHeld(held, field, value)).field).toBe(field);
  expect(refusalOf(() => checkHeld(held, "settings", { length: 2 })).field).toBe("settings.tone");
  expect(accepts.heldForm(held, "size")).toMatchObject({ kind: "choice", choices: ["l", "s"] });
});
