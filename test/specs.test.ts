// The example specs that use no model, through their committed modules.
import { memoryCheckpointer, resume } from "graphc";
import { expect, test } from "vitest";
import mapReduce from "../generated/map-reduce.js";
import piggyBank from "../generated/piggy-bank.js";
import retrieval, { bounds as retrievalBounds, cost as retrievalCost } from "../generated/retrieval.js";
import tour from "../generated/state-tour.js";
import library from "../specs/support/local-library.js";

test("the piggy bank asks for deposits until its goal is reached", async () => {
  const bank = piggyBank.with({ thread: "mine", checkpointer: memoryCheckpointer() });
  expect((await bank.invoke({ goal: 1000 })).__interrupt__).toHaveLength(1);
  await bank.invoke(resume(300));
  await expect(bank.invoke(resume(-5))).rejects.toMatchObject({ code: "invalid-resume" });
  expect((await bank.invoke(resume(400))).__interrupt__![0]!.value).toContain("700 of 1000");
  expect(await bank.invoke(resume(500))).toEqual({
    goal: 1000,
    total: 1200,
    count: 3,
    lastDeposit: 500,
    announcement: "Saved 1200 in 3 deposits. The goal of 1000 is reached.",
  });
});

test("the state tour keeps what an update leaves out", async () => {
  expect(await tour.invoke({})).toEqual({
    foo: 20,
    bar: ["hello", "world"],
    writes: 2,
    settings: { tone: "warm", length: 100 },
    highest: 7,
    scratch: [],
  });
});

test("map-reduce adds up the words of every document", async () => {
  const documents = ["b a b", "c b", "a"].map((text) => ({ title: text, text }));
  expect((await mapReduce.invoke({ documents })).commonest).toEqual([
    { word: "b", count: 3 },
    { word: "a", count: 2 },
    { word: "c", count: 1 },
  ]);
  expect(await mapReduce.invoke({ documents: [] })).toEqual({ commonest: [] });
});

test.each([
  ["What does a join wait for?", 0, "Joins"],
  ["What does a joim wait for, every brnch?", 1, "Joins"],
  ["Which planet is largest?", 2, "nothing on this"],
])("retrieval answers %j after %i rewrites", async (question, rewrites, source) => {
  const graph = retrieval.with({ context: library, thread: "t", checkpointer: memoryCheckpointer() });
  const first = await graph.invoke({ question });
  expect(first.__interrupt__?.length).toBe(rewrites < 2 ? 1 : undefined);
  const result = first.__interrupt__ ? await graph.invoke(resume(true)) : first;
  expect(result).toMatchObject({ rewrites, answer: expect.stringContaining(source) });
  expect(retrievalBounds.visits.retrieve).toBe(3);
});

test("retrieval counts the model calls that its context may make", () => {
  expect(retrievalCost).toMatchObject({ calls: 6, byNode: { retrieve: 0, grade: 3, rewrite: 2, generate: 1 } });
});

test("retrieval withholds an answer that is not approved", async () => {
  const graph = retrieval.with({ context: library, thread: "t", checkpointer: memoryCheckpointer() });
  await graph.invoke({ question: "What does a join wait for?" });
  expect((await graph.invoke(resume(false))).answer).toBe("The answer was withheld.");
});
