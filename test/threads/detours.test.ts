// A question that shows the time differs on every resume. Its answer may then hold only if the amount cannot differ too.
import { memoryCheckpointer, resume } from "graphc";
import { expect, test, vi } from "vitest";
import { IMPORTS, saying } from "../langchain/support.js";
import { buildGraphs, importFrom } from "../support/project.js";
import fs from "node:fs";
import path from "node:path";

const HEAD = `import { z } from "zod";
type Context = {
  quote(): Promise<number>; coupon(): Promise<void>; pay(n: number): Promise<string>; describe(n: number): Promise<string>;
  reprice(order: { n?: number }): Promise<void>; plan: { fee: number; title: string };
};
const S = state({ low: value(100), high: value(200), prices: value([100, 200]), plans: value([{ n: 100 }, { n: 200 }]), vip: value(false) })
  .context<Context>();`;
const PAY = "if (ask(n)) await c.pay(n);";
const LOGGER = `import { logger } from "pricing";`;
const spec = (body: string, before = "") => `${HEAD} ${before}
export default S.graph({ start: "a", edges: { a: END }, nodes: { a: async (s, run) => {
  const c = run.context;
  const ask = (shown: unknown) => run.interrupt<boolean>({ shown, at: Math.random() });
  ${body}
} } });`;
const specsOf = (bodies: Record<string, string | [string, string]>) =>
  Object.fromEntries(
    Object.entries(bodies).map(([name, one]) => [name, typeof one === "string" ? spec(one) : spec(...one)]),
  );

/** In each, what is shown follows the quote, the coupon or the plan. */
const DETOURS = specsOf({
  logged: `const n = await c.quote(); if (ask(n)) console.log(await c.pay(n));`,
  emitted: `const n = await c.quote(); if (ask(n)) run.emit({ receipt: await c.pay(n) });`,
  chosenInLog: `const n = await c.quote(); if (ask(n)) console.log(n > 100 ? await c.pay(200) : await c.pay(100));`,
  askedAbout: `const n = await c.quote(); if (ask(n)) run.interrupt(await c.pay(n));`,
  onBus: [
    `const n = await c.quote(); if (ask(n)) bus.emit("pay", c, n);`,
    `import { EventEmitter } from "node:events"; const bus = new EventEmitter().on("pay", (c: Context, n: number) => c.pay(n));`,
  ],
  byDefault: `const n = await c.quote(); await c.pay(run.interrupt({ shown: n }, z.boolean().transform(() => n)));`,
  byOwnSchema: `const n = await c.quote();
    await c.pay(run.interrupt({ shown: n }, { "~standard": { validate: () => ({ value: n }) } }) as number);`,
  handled: `const n = await c.coupon().then(() => 100, () => 200); ${PAY}`,
  handledLater: `const tried = c.coupon().then(() => 100); const n = await tried.catch(() => 200); ${PAY}`,
  awaitedLater: `const check = async () => { await c.coupon(); return 1; }; const tried = check(); let n = 100; try { await tried; } catch { n = 200; } ${PAY}`,
  firstOf: `const n = await Promise.any([c.coupon().then(() => 100), c.quote().then(() => 200)]); ${PAY}`,
  caughtInHelper: [
    `const n = await price(c); ${PAY}`,
    `async function price(c: Context) { try { await c.coupon(); return 100; } catch { return 200; } }`,
  ],
  thrownInHelper: `const q = await c.quote(); const check = () => { if (q > 100) throw new Error(); }; let n = 100; try { check(); } catch { n = 200; } ${PAY}`,
  twoQuestions: `try { await c.coupon(); } catch { if (ask(200)) await c.pay(200); return; } if (ask(100)) await c.pay(100);`,
  skipped: `for (const n of s.prices) { try { if (n === 100) await c.coupon(); } catch { continue; } ${PAY} break; }`,
  brokenOff: `const q = await c.quote(); let n = 0; for (const tier of [100, 200]) { n = tier; if (tier >= q) break; } ${PAY}`,
  returnedEarly: `const q = await c.quote(); let n = 100; const raise = () => { if (q <= 100) return; n = 200; }; raise(); ${PAY}`,
  assignedByHelper: `let n = 100; const raise = () => { n = 200; }; if ((await c.quote()) > 100) raise(); ${PAY}`,
  pushedByHelper: `const all = [100]; const raise = () => all.unshift(200); if ((await c.quote()) > 100) raise(); const n = all[0]!; ${PAY}`,
  fromTheState: `let n = s.low; if ((await c.quote()) > 100) n = s.high; ${PAY}`,
  intoAnObject: `const o = { n: s.low }; if ((await c.quote()) > 100) o.n = s.high; const { n } = o; ${PAY}`,
  assignedAgain: `let n = (await c.quote()) > 100 ? 200 : 100; if (s.vip) n = s.low > 0 ? 100 : 200; ${PAY}`,
  byCase: `const q = await c.quote(); let n = 100; switch (true) { case q > 100: n = 200; } ${PAY}`,
  byKey: `const o: Record<string, number> = { [String(await c.quote())]: 200 }; const n = o["200"] ?? 100; ${PAY}`,
  bySpread: `const { n } = { n: 100, ...((await c.quote()) > 100 && { n: 200 }) }; ${PAY}`,
  byOption: `const o = (await c.quote()) > 100 ? { n: 200 } : undefined; const n = o?.n ?? 100; ${PAY}`,
  byIndex: `const { n } = s.plans[(await c.quote()) / 100 - 1]!; ${PAY}`,
  filtered: `const q = await c.quote(); const [first] = s.plans.filter((one) => one.n >= q); const { n } = first!; ${PAY}`,
  sliced: `const [n = 0] = [100, 200].slice((await c.quote()) / 100 - 1); ${PAY}`,
  sized: `const n = Array((await c.quote()) > 100 ? 2 : 1).fill(100).reduce((a, b) => a + b, 0) as number; ${PAY}`,
  yielded: `const q = await c.quote(); function* all() { if (q <= 100) yield 100; yield 200; } const [n = 0] = all(); ${PAY}`,
  inAForm: `const form = new URLSearchParams(); form.set("n", String(await c.quote())); const n = Number(form.get("n")); ${PAY}`,
  inADate: `const day = new Date(0); day.setTime(await c.quote()); const n = day.getTime(); ${PAY}`,
  inABuffer: `const bytes = Buffer.alloc(1); bytes.writeUInt8(await c.quote()); const n = bytes[0]!; ${PAY}`,
  inAnAddress: `const url = new URL("a:"); url.search = String(await c.quote()); const n = Number(url.search.slice(1)); ${PAY}`,
  inItsPart: `const url = new URL("a:"); url.searchParams.append("n", String(await c.quote())); const n = Number(url.search.slice(3)); ${PAY}`,
  byAGetter: `const q = await c.quote(); const { n } = { get n() { if (q > 100) return s.high; return s.low; } }; ${PAY}`,
  repriced: `const order = { n: 100 }; await c.reprice(order); const { n } = order; ${PAY}`,
  filledIn: `const order: { n?: number } = {}; await c.reprice(order); const n = order.n!; ${PAY}`,
  assignedInOnce: `let n = 200; await run.once("quote", async () => { n = await c.quote(); }); ${PAY}`,
  partOfASetting: `run.interrupt({ plan: c.plan, at: Math.random() }); await c.pay(c.plan.fee);`,
  wholeContext: `if (ask(JSON.stringify(c))) await c.pay(c.plan.fee);`,
  settingInOnce: `if (ask(c.plan.fee)) await run.once("pay", () => c.pay(c.plan.fee));`,
  unpackedContext: `const { context: { plan } } = run; const n = plan.fee; ${PAY}`,
  renamedContext: `const { context: given } = run; const n = given.plan.fee; ${PAY}`,
  indexedContext: `const n = run["context"].plan.fee; ${PAY}`,
  keptOrNot: `const n = s.vip ? await run.once("n", () => c.plan.fee) : c.plan.fee; ${PAY}`,
  byAListPattern: `let n = 0, note = ""; [n, note] = await Promise.all([c.quote(), c.describe(0)]); ${PAY}`,
  byAnObjectPattern: `let n = 0; ({ n } = { n: await c.quote() }); ${PAY}`,
  returnedFromALoop: `const pick = (q: number) => { for (const n of s.prices) if (n >= q) return { n }; throw new Error(); };
    const { n } = pick(await c.quote()); ${PAY}`,
  inAnError: `const q = await c.quote(); try { throw new Error(String(q)); } catch (error) { const n = Number((error as Error).message); ${PAY} throw error; }`,
  inARejection: `await c.quote().then((q) => Promise.reject(q)).catch(async (n: number) => { ${PAY} });`,
  beforeAFailure: `let n = 200; try { await c.coupon(); n = 100; throw new Error(); } catch { ${PAY} return; }`,
  inAFinally: `let n = 200; try { try { await c.coupon(); n = 100; } catch (error) { throw error; } } finally { ${PAY} }`,
  cutInTheModule: [
    `tiers.splice(0, (await c.quote()) / 100 - 1); const [n = 0] = tiers; ${PAY}`,
    `const tiers = [100, 200];`,
  ],
  thrownOn: `let n = 100; try { try { await c.coupon(); } catch (error) { throw error; } } catch { n = 200; } ${PAY}`,
  failedOnce: `const n = await run.once("n", async () => { if ((await c.quote()) === 100) throw new Error(); return 200; }).catch(() => 100); ${PAY}`,
  failedOnceInATry: `let n = 100; try { n = await run.once("n", async () => { if ((await c.quote()) === 100) throw new Error(); return 200; }); } catch {} ${PAY}`,
  failedCall: [
    `let n = 100; try { n = (await run.call(priced, {})).n; } catch {} ${PAY}`,
    `const priced = state({ n: value(0) }).context<Context>().graph({ start: "a", edges: { a: END },
      nodes: { a: async (_, run) => { if ((await run.context.quote()) === 100) throw new Error(); return { n: 200 }; } } });`,
  ],
  inACopy: `const plans = structuredClone(s.plans); for (const one of plans) one.n = await c.quote(); if (ask(plans)) await c.pay(plans[0]!.n);`,
  joined: `const digits = ["1"]; if ((await c.quote()) > 100) digits.push("2"); const n = digits.join("").length * 100; ${PAY}`,
  inTheModule: [`if ((await c.quote()) > 100) cart.n = 200; const { n } = cart; ${PAY}`, `const cart = { n: 100 };`],
  fromAFile: [
    `const n = await new Promise<number>((resolve) => stat(".", (_, { size }) => resolve(size))); ${PAY}`,
    `import { stat } from "node:fs";`,
  ],
  renamedDice: [`const n = dice(100, 201); ${PAY}`, `import { randomInt as dice } from "node:crypto";`],
  paidInALogger: [`const n = await c.quote(); if (ask(n)) logger.info(await c.pay(n));`, LOGGER],
  describedSetting: `if (ask(await c.describe(c.plan.fee))) await c.pay(c.plan.fee);`,
});

/** In each, what is shown was worked out from the environment when the module loaded. */
const ENV = "Number(process.env.FEE)";
const SETTINGS = specsOf({
  constant: [PAY, `const n = ${ENV};`],
  chosen: [PAY, `const n = process.env.FEE === "100" ? 100 : 200;`],
  unpacked: [`const n = Number(FEE); ${PAY}`, `const { FEE = "1" } = process.env;`],
  inAnObject: [`const { n } = config; ${PAY}`, `const config = { n: ${ENV} };`],
  shownWhole: [`if (ask(config)) await c.pay(config.n);`, `const config = { n: ${ENV} };`],
  chosenInAnObject: [
    `const { n } = config; ${PAY}`,
    `const config = { n: 100 }; if (process.env.FEE === "200") config.n = 200;`,
  ],
  parsed: [
    `const { FEE } = config; if (ask(config.FEE)) await c.pay(FEE);`,
    `const config = z.object({ FEE: z.coerce.number() }).parse(process.env);`,
  ],
  setLater: [
    `const { n } = config; ${PAY}`,
    `const config = { n: 0 }; export const set = (n: number) => { config.n = n; }; [${ENV}].forEach(set);`,
  ],
  setAndPassed: [
    `const n = (({ n }: { n: number }) => n)(config); ${PAY}`,
    `const config = { n: 0 }; export const set = (n: number) => { config.n = n; }; [${ENV}].forEach(set);`,
  ],
  loaded: [`const n = config.n; ${PAY}`, `function load() { return { n: ${ENV} }; } const config = load();`],
  closedOver: [`const n = fee(); ${PAY}`, `const make = (n: number) => () => n; const fee = make(${ENV});`],
  chosenFunction: [`const n = fee(); ${PAY}`, `const fee = process.env.FEE === "100" ? () => 100 : () => 200;`],
  inAClass: [
    `const n = config.fee(); ${PAY}`,
    `class Config { n = ${ENV}; fee() { return this.n; } } const config = new Config();`,
  ],
  inAMap: [`const n = fees.get("a")!; ${PAY}`, `const fees = new Map([["a", ${ENV}]]);`],
  ofAPackage: [PAY, `import { FEE as n } from "pricing";`],
  askedOfAPackage: [`const n = fee(); ${PAY}`, `import { fee } from "pricing";`],
});

/** In each, the amount comes from the state, whatever else varies. */
const LOW = "if (ask([s.low, note])) await c.pay(s.low);";
const DIRECT = "if (run.interrupt<boolean>([s.low, note, Math.random()])) await c.pay(s.low);";
const HARMLESS = specsOf({
  worded: `const note = await c.describe(s.low); ${LOW}`,
  withAFallback: `let note: string; try { note = await c.describe(s.low); } catch { note = "none"; } ${LOW}`,
  withAHandler: `const note = await c.describe(s.low).catch(() => "none"); ${LOW}`,
  labelled: `const note = (await c.quote()) > 100 ? "dear" : "cheap"; ${LOW}`,
  tidied: `const note = (await c.describe(s.low)).split("\\n").map((line) => line.trim()).join(" "); ${LOW}`,
  flagged: `const note = { flag: "" }; if ((await c.quote()) > 100) note.flag = "dear"; ${LOW}`,
  together: `const note = await Promise.all([c.describe(s.low), c.describe(s.high)]); ${LOW}`,
  loggedLater: `const note = await c.describe(s.low); ${LOW} console.debug(note.trim()); run.emit({ note });`,
  summed: `const note = await c.describe(0); let n = -200; for (const one of s.prices) n += one; if (ask([n, note])) await c.pay(n);`,
  byAPackage: [`const n = least(s.prices); ${PAY}`, `import { least } from "pricing";`],
  byATable: [`const n = FEES[s.vip ? "vip" : "plain"]; ${PAY}`, `const FEES = { vip: 50, plain: 100 } as const;`],
  formatted: [
    `const note = usd.format(s.low); ${LOW} await c.describe(usd.format(s.low).length);`,
    `const usd = new Intl.NumberFormat("en");`,
  ],
  otherSetting: `const note = c.plan.title; ${LOW} await c.describe(c.plan.fee);`,
  otherOfTheModule: [
    `const note = config.TITLE; ${LOW} await c.describe(config.FEE);`,
    `const config = z.object({ TITLE: z.string().default(""), FEE: z.coerce.number() }).parse(process.env);`,
  ],
  kept: `const n = await run.once("n", () => c.quote()); ${PAY}`,
  keptFromAnother: `const note = await c.describe(0); const n = await run.once("n", () => c.describe(note.length).then(Number)); if (ask([n, note])) await c.pay(100);`,
  inATry: `try { const note = await c.describe(0); ${LOW} } catch (error) { await c.describe(String(error).length); throw error; }`,
  assignedInATry: `let n = s.low; try { const note = await c.describe(0); if (ask([n, note])) await c.pay(n); n = 0; } catch {}`,
  pushedInATry: `const done: string[] = []; try { const note = await c.describe(0); if (ask(note)) done.push(await c.pay(s.low)); } catch { return; }`,
  withTheError: `let note: string; try { note = await c.describe(0); } catch (error) { note = String(error); } ${LOW}`,
  retried: [
    `const note = await retry(() => c.describe(0)); if (ask(note)) await retry(() => c.pay(s.low));`,
    `async function retry<T>(work: () => Promise<T>) { for (let i = 0; i < 2; i++) { try { return await work(); } catch {} } return work(); }`,
  ],
  askedIfRisky: `const note = await c.quote(); if (note > 0) { ${LOW} }`,
  inLines: `const lines = ["Refund"]; if ((await c.quote()) > 100) lines.push("dear"); const note = lines.join("\\n"); ${LOW}`,
  withWarnings: `const note: string[] = []; if ((await c.quote()) > 100) note.push("dear"); ${DIRECT}`,
  cached: [
    `let note = cache.get(s.low); if (!note) { note = await c.describe(s.low); cache.set(s.low, note); } ${LOW}`,
    `const cache = new Map<number, string>();`,
  ],
  byAClock: [`if (run.interrupt<boolean>(dayjs().valueOf())) await c.pay(s.low);`, `import { dayjs } from "pricing";`],
  toALogger: [`const note = await c.describe(0); ${LOW} logger.info({ note });`, LOGGER],
  toAChildLogger: [
    `const out = logger.child(), note = await c.describe(0); out.info(note); ${LOW} out.info("paid");`,
    LOGGER,
  ],
  ofAModel: [
    `const note = await write({ model: MODEL }); ${LOW} await write({ model: MODEL });`,
    `import { write } from "pricing"; const MODEL = process.env.MODEL ?? "small";`,
  ],
  ofAHost: [
    `const note = await write(\`\${HOST}/note\`); ${LOW} await write(HOST + "/paid");`,
    `import { write } from "pricing"; const HOST = process.env.HOST ?? "a";`,
  ],
  ofAPrompt: [
    `const note = await write(PROMPT); ${LOW} await write(PROMPT);`,
    `import { write } from "pricing"; const PROMPT = " Be brief. ".trim().concat("Be kind.");`,
  ],
  keptSetting: `const n = await run.once("n", () => c.plan.fee); ${PAY}`,
  keptPlan: `const plan = await run.once("plan", () => c.plan); const n = plan.fee; ${PAY}`,
  keptOrLeft: `let n = 0; try { n = await run.once("n", () => c.quote()); } catch { return; } ${PAY}`,
  withASchema: `const note = await c.describe(0); if (run.interrupt({ note, at: Math.random() }, z.boolean())) await c.pay(s.low);`,
});

/** Each has two questions, of which neither can come in the place of the other. */
const TWICE = specsOf({
  twiceInATry: `try { const note = await c.describe(0); if (!ask(note)) return; ${DIRECT} } catch (error) { throw error; }`,
  twiceCutShort: `const text = await c.describe(0); const note = text.length > 2 ? text.slice(0, 2) : text; if (!ask(note)) return; ${DIRECT}`,
  twiceLogged: `if (process.env.FEE === "1") console.log(); const note = await c.describe(0); if (!ask(note)) return; ${DIRECT}`,
});

const tool = (body: string, at: number) =>
  `stateTool(S, { name: "t${at}", description: "", schema: z.object({ n: z.number() }) }, async (args, _, run) => {
    const c = run.context; ${body} return "done"; })`;
const agent = (...bodies: string[]) => `${IMPORTS}
const S = state({ messages: messages() }).context<{ model: BaseChatModel; quote(): Promise<number>; pay(n: number): Promise<string>; plan: { fee: number } }>();
const ask = (run: { interrupt<T>(question: unknown): T }, shown: unknown) => run.interrupt<boolean>({ shown, at: Math.random() });
export default toolAgent(S, { model: (run) => run.context.model, limit: 3, tools: [${bodies.map(tool).join()}] });`;
const OF_ARGS = "if (ask(run, args)) await c.pay(args.n);";
const HARMLESS_TOOLS = {
  overALimit: agent(`if (args.n * 2 > c.plan.fee - 1) { ${OF_ARGS} }`),
  branchingLater: agent(`if (!ask(run, args)) return "no"; if (await c.pay(args.n)) await c.quote();`),
  besideAnother: agent(OF_ARGS, "const seen: Record<number, true> = {}; seen[await c.quote()] = true;"),
};
const TOOL_DETOURS = {
  changedArguments: agent(`args.n = await c.quote(); ${OF_ARGS}`),
  eitherQuestion: agent(
    `if ((await c.quote()) > 100) { if (ask(run, 200)) await c.pay(200); } else if (ask(run, 100)) await c.pay(100);`,
  ),
};

vi.stubEnv("FEE", "100");
const { graphs, folder, report } = await buildGraphs(
  { ...DETOURS, ...SETTINGS, ...HARMLESS, ...TWICE, ...HARMLESS_TOOLS, ...TOOL_DETOURS },
  {
    "node_modules/pricing/package.json": '{ "name": "pricing", "type": "module", "main": "index.js" }',
    "node_modules/pricing/index.d.ts": `export const FEE: number; export function fee(): number; export function least(all: readonly number[]): number;
      export function write(request: unknown): Promise<string>; export function dayjs(): { valueOf(): number };
      interface Logger { info(data: unknown): void; child(): Logger } export const logger: Logger;`,
    "node_modules/pricing/index.js": `export const FEE = ${ENV}, fee = () => FEE, least = (all) => Math.min(...all);
      export const write = async () => String(Math.random()), dayjs = () => Math.random(), logger = { info() {}, child: () => logger };`,
  },
);

/** Asks at 100, and answers at 200, some `times` over. */
async function sayYes(before: any, after = before, times = 1) {
  const paid: number[] = [];
  const model = saying([["t0", { n: 100 }]], "paid");
  const contextAt = (n: number) => ({
    model,
    quote: async () => n,
    coupon: async () => (n > 100 ? Promise.reject(new Error("expired")) : undefined),
    pay: async (amount: number) => String(paid.push(amount)),
    describe: async (amount: number) => String(amount),
    reprice: async (order: object) => void Object.assign(order, { n }),
    plan: { fee: n, title: `plan ${n}` },
  });
  const thread = { checkpointer: memoryCheckpointer(), thread: "t" };
  await before.invoke({}, { ...thread, context: contextAt(100) });
  for (let at = 1; at < times; at++) await after.invoke(resume(true), { ...thread, context: contextAt(200) });
  const { __interrupt__: open = [] } = await after.invoke(resume(true), { ...thread, context: contextAt(200) });
  return { paid, open: open.length };
}

const warningsOf = (name: string) =>
  report.diagnostics
    .filter(({ file, code }) => file === `specs/${name}.ts` && code !== "caught-interrupt")
    .map(({ code }) => code);

test.each(Object.keys({ ...DETOURS, ...TOOL_DETOURS }))("a yes to 100 does not pay 200: %s", async (name) => {
  expect(await sayYes(graphs[name])).toEqual({ paid: [], open: 1 });
  expect(warningsOf(name)).toContain("unstable-question");
});

test.each(Object.keys(SETTINGS))("nor after a restart with another setting: %s", async (name) => {
  const restarted = path.join(folder, "restarted");
  if (!fs.existsSync(restarted))
    for (const part of ["specs", "generated", "node_modules/pricing"])
      fs.cpSync(path.join(folder, part), path.join(restarted, part), { recursive: true });
  vi.stubEnv("FEE", "200");
  const { default: after } = await importFrom(restarted, `generated/${name}.js`);
  expect(await sayYes(graphs[name], after)).toEqual({ paid: [], open: 1 });
  expect(warningsOf(name)).toContain("unstable-question");
});

test.each(Object.keys({ ...HARMLESS, ...HARMLESS_TOOLS }))(
  "one yes is enough where the amount cannot differ: %s",
  async (name) => {
    expect([await sayYes(graphs[name]), warningsOf(name)]).toEqual([{ paid: [100], open: 0 }, []]);
  },
);

test.each(Object.keys(TWICE))("and one for each of two questions: %s", async (name) => {
  expect([await sayYes(graphs[name], graphs[name], 2), warningsOf(name)]).toEqual([{ paid: [100], open: 0 }, []]);
});
