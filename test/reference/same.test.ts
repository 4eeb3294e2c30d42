import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { graphs, model } from "../server/langgraph/graphs.js";
import { serve } from "../server/support.js";
import { DIFFERENCES } from "./differences.js";
import { normalize } from "./normalize.js";
import { play, SCENARIOS } from "./script/index.js";
import { startReference } from "./start.mjs";

const file = fileURLToPath(new URL("./graphs.mjs", import.meta.url));
const reference = await startReference({ chat: `${file}:chat`, nested: `${file}:nested` });
afterAll(() => reference.stop());
const graphc = await serve({ graphs: { chat: graphs.chat, nested: graphs.nested }, context: { model } });

test.for(SCENARIOS)("%s", async ([name, scenario]) => {
  const [ours, theirs] = [await play(scenario, graphc.url), await play(scenario, reference.url)];
  const listed = Object.keys(DIFFERENCES).filter((key) => key.startsWith(`${name}: `));
  expect(Object.keys(ours).map((note) => `${name}: ${note}`)).toEqual(expect.arrayContaining(listed));
  for (const note of Object.keys(theirs)) {
    const seen = [normalize(ours[note]), normalize(theirs[note])];
    const difference = DIFFERENCES[`${name}: ${note}`];
    if (difference) expect.soft(seen, note).toEqual(difference.slice(0, 2));
    else expect.soft(seen[0], note).toEqual(seen[1]);
  }
});

test("the manual lists each difference", () => {
  const manual = fs.readFileSync(new URL("../../docs/reference/langgraph-api.md", import.meta.url), "utf8");
  for (const [name, [, , words]] of Object.entries(DIFFERENCES)) {
    expect(SCENARIOS.map(([scenario]) => scenario)).toContain(name.split(": ")[0]);
    expect(manual.replaceAll(/\s+/g, " ")).toContain(words);
  }
});
