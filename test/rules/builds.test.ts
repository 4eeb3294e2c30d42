// Threads and modules that meet a rule which another build did not have, and what a bundle without rules holds.
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { resume, resumeEach } from "graphc";
import { sqliteCheckpointer } from "graphc/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { Money, SPECS } from "../formats/graphs.js";
import { failure } from "../runtime/support.js";
import { buildGraphs, importFrom, ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { asked, expectRefusal, idOf, payment, PRELUDE, threadOn } from "./support.js";

const CONSTANT = 'approve: (_s, run) => ({ approved: run.interrupt<boolean>("Pay?") })';
const BESIDE = 'start: ["approve", "side"], edges: { approve: "pay", side: END, pay: END }';
const CENTS = "migrate: { state: (old: any) => ({ ...old, amount: old.amount * 100, unit: 'cents' }) }";
const inCents = (spec: string) => spec.replace('note: value("")', 'note: value(""), unit: value("cents")');
const mailing = (
  first: string,
  rules: string,
) => `${PRELUDE} export default S.graph({ start: "${first}", rules: { ${rules} },
  nodes: { read: told, side, mail: told }, edges: { read: ${first === "read" ? '"side"' : "END"}, side: "mail", mail: ${first === "read" ? "END" : '"read"'} } });`;
const { graphs, folder } = await buildGraphs({
  none: payment(CONSTANT, "rules: {}").replace("rules: {}", ""),
  aged: payment(CONSTANT, "rules: {}").replace("rules: {}", ""),
  ruled: payment(CONSTANT),
  cents: inCents(payment(CONSTANT, CENTS)),
  beside: payment("side", BESIDE),
  besideNone: payment("side", `${BESIDE}, rules: {}`),
  renamed: `${PRELUDE} export default S.graph({ start: ["review", "side"], nodes: { review: ask, side, pay: told },
    edges: { review: "pay", side: END, pay: END }, rules: { pay: { ...RULE, after: "review" } }, migrate: { nodes: { approve: "review" } } });`,
  readFirst: mailing("read", ""),
  readLast: mailing("side", 'mail: { notAfter: "read" }'),
  unpaired: `${PRELUDE} export default S.graph({ start: "reserve", nodes: { reserve: told, side }, edges: { reserve: "side", side: END } });`,
  paired: `${PRELUDE} export default S.graph({ start: ["reserve", "side"], nodes: { reserve: told, side, charge: told },
    edges: { reserve: "charge", side: END, charge: END }, rules: { reserve: { followedBy: "charge" } } });`,
  child: SPECS.child,
  wide: SPECS.wide.replace("edges: {", 'rules: { last: { after: "pay", fresh: true } }, edges: {'),
  late: SPECS.wide.replace("edges: {", 'rules: { last: { after: "done", unchanged: ["data"] } }, edges: {'),
});
const UNKNOWN = "saved before its rule";

async function held(graph: any) {
  const thread = threadOn(graph);
  await thread.invoke({ amount: 10 });
  await thread.invoke(resume(true), { pauseBefore: ["pay"] });
  return thread;
}

test("a run from before the rule goes on from its question, but has no approval from its past", async () => {
  const asking = threadOn(graphs.none);
  await asking.invoke({ amount: 10 });
  await asking.under(graphs.ruled).invoke(resume(true));
  const past = await held(graphs.none);
  await expectRefusal(past.under(graphs.ruled).invoke(null), "pay", UNKNOWN);
  expect([asking.paid(), past.paid()]).toEqual([[10], []]);
});

test.each(["none", "ruled"] as const)(
  "a question of %s is asked again if a build without the rule has edited",
  async (name) => {
    const thread = threadOn(graphs[name]);
    const first = await thread.invoke({ amount: 10 });
    await thread.under(graphs.none).edit({ amount: 99 });
    expect(idOf(await thread.under(graphs.ruled).invoke(resume(true)))).not.toBe(idOf(first));
    expect(thread.paid()).toEqual([]);
    await thread.under(graphs.ruled).invoke(resume(true));
    expect(thread.paid()).toEqual([99]);
  },
);

test("what a build without the rule has done gives no approval when the rule comes back", async () => {
  const edited = await held(graphs.ruled);
  await edited.under(graphs.none).edit({ amount: 99 });
  await expectRefusal(edited.invoke(null), "pay", "has changed since");

  const paid = await held(graphs.ruled);
  const { checkpoint } = await paid.state();
  await paid.under(graphs.none).invoke(null);
  await expectRefusal(paid.invoke(null, { checkpoint }), "pay", "another branch");

  const stepped = threadOn(graphs.ruled);
  await stepped.invoke({ amount: 10 });
  await stepped.under(graphs.none).invoke(resume(true), { pauseBefore: ["pay"] });
  await expectRefusal(stepped.invoke(null), "pay", UNKNOWN);
});

test("no row from before the rule has an answer for a branch to pay with again", async () => {
  const old = await held(graphs.none);
  await old.invoke(null);
  for (let row = Number((await old.state()).checkpoint); row > 0; row--)
    await old
      .under(graphs.ruled)
      .invoke(null, { checkpoint: String(row) })
      .catch((error) => expect(error.code).toBe("rule"));
  expect(old.paid()).toEqual([10]);
});

test("visits from before the rule bar a node, and leave a debt", async () => {
  const read = threadOn(graphs.readFirst);
  await read.invoke({});
  await expectRefusal(read.under(graphs.readLast).invoke(resume(1)), "mail", '"read" has started');
  const reserved = threadOn(graphs.unpaired);
  await reserved.invoke({});
  await expectRefusal(reserved.under(graphs.paired).invoke(resume(1)), "reserve", "must be followed");
});

test("a migration of the amount asks again, or spoils an approval that was given", async () => {
  const asking = threadOn(graphs.ruled);
  await asking.invoke({ amount: 10 });
  expect(asked(await asking.under(graphs.cents).invoke(resume(true)))).toEqual(["Pay?"]);
  await asking.under(graphs.cents).invoke(resume(true));
  const given = await held(graphs.ruled);
  await expectRefusal(given.under(graphs.cents).invoke(null), "pay", "has changed since");
  expect([asking.paid(), given.paid()]).toEqual([[1000], []]);
});

test.each([false, true])("a renamed node keeps its approval, unless that was edited: %s", async (isEdited) => {
  const thread = threadOn(graphs.beside);
  await thread.invoke(resumeEach({ [idOf(await thread.invoke({ amount: 10 }), "Pay 10?")]: true }));
  if (isEdited) await thread.edit({ amount: 10 });
  const renamed = thread.under(graphs.renamed);
  const { checkpoint } = await thread.state();
  if (!isEdited) await renamed.invoke(resume(1));
  await expectRefusal(renamed.invoke(resume(1), { checkpoint }), "pay", isEdited ? "updateState" : "another branch");
  expect(thread.paid()).toEqual(isEdited ? [] : [10]);
});

test("an approval that was done beside a pause before the rule may have been edited", async () => {
  const thread = threadOn(graphs.besideNone);
  await thread.invoke(resumeEach({ [idOf(await thread.invoke({ amount: 10 }), "Pay 10?")]: true }));
  await expectRefusal(thread.under(graphs.beside).invoke(resume(1)), "pay", UNKNOWN);
});

test.each(["wide", "late"] as const)("a paused thread of format 1 meets the rule of %s", async (name) => {
  const file = path.join(temporaryFolder(), "copy.db");
  fs.copyFileSync(path.join(ROOT, "test/formats/format-1.db"), file);
  const checkpointer = await sqliteCheckpointer(file, { classes: [Money] });
  onTestFinished(() => checkpointer.close());
  const graph = graphs[name].with({ thread: "paused", checkpointer, context: { work: String } });
  const { interrupts } = await graph.getState();
  const going = graph.invoke(resumeEach(Object.fromEntries(interrupts.map(({ id }: any) => [id, "yes"]))));
  if (name === "late") await expectRefusal(going, "last", UNKNOWN);
  else expect((await going).n).toBe(103);
});

test("a module that was built before its spec had a rule refuses to run", async () => {
  (await importFrom(folder, "specs/aged.js")).default.rules = { pay: { after: "approve" } };
  const error = await failure(graphs.aged.invoke({}));
  expect(error).toMatchObject({ code: "stale", message: expect.stringContaining("at rules") });
});

test("only the bundle of a graph with rules holds their code, though it has a checkpointer", () => {
  const ruleFilesIn = (name: string) => {
    const main = `import graph from "./generated/${name}.js"; import { memoryCheckpointer } from "graphc";
      export default graph.with({ checkpointer: memoryCheckpointer() });`;
    writeFiles(folder, { "main.js": main });
    const options = { bundle: true, write: false, metafile: true, format: "esm", platform: "neutral" } as const;
    const { metafile, outputFiles } = buildSync({ entryPoints: [path.join(folder, "main.js")], ...options });
    const inputs = Object.entries(Object.values(metafile.outputs)[0]!.inputs);
    const files = inputs.filter(([file, { bytesInOutput }]) => file.includes("runtime/rules/") && bytesInOutput > 0);
    // The core is joined into one file, so a bundle is also searched for a name from each part.
    const parts = ["withRules", "checkStep", "sideBySide", "recordsOf", "watchesOf", "fingerprint", "askingAgain"];
    return [...files, ...parts.filter((part) => outputFiles[0]!.text.includes(part))];
  };
  expect(ruleFilesIn("none")).toEqual([]);
  expect(ruleFilesIn("ruled").length).toBeGreaterThanOrEqual(7);
});
