// A list that is written back: where that adds nothing, where a change in place leaves it an echo, and in code that is given up.
import { expect, test } from "vitest";
import { graph, logs, testCases, type Case } from "./cases.js";

const after = (fn: string, more = ""): string =>
  more + graph(`.addNode("a", say("a")).addNode("b", ${fn}).addEdge(START, "a").addEdge("a", "b")`);
const body = (code: string, more = ""): string => after(`async (s: any) => { ${code} }`, more);
const NEW = `return { log: ["b"] };`;
const [NOTE, WARNING, ERROR] = [["info state-echo"], ["warning state-echo"], ["error state-echo"]];

const empty = (code: string): Case => [body(code), NOTE, logs("a b")];
const echo = (code: string, words = "a a"): Case => [body(code), ERROR, logs(words)];

/** More steps than the evaluator spends on one call. */
const HEAVY = `const spin = (n: number) => { let sum = n; ${"sum = sum + 1; ".repeat(100)} return sum; };
const whirl = (n: number) => [${"spin(n), ".repeat(20)}];\n`;
const WORK = `const work = [${"whirl(1), ".repeat(6)}];`;
const heavy = (code: string, call = "helper(s)", more = ""): string =>
  body(
    `const result = await ${call}; return result;`,
    `${HEAVY}${more}\nasync function helper(state: any, keeps?: boolean) { ${WORK} ${code} }\n`,
  );

const given: Record<string, Case> = {
  "opaque-list": [heavy(`return { log: [...state.log, "b"] };`), WARNING, logs("a a b")],
  "opaque-state": [heavy(`return state;`), WARNING, logs("a a")],
  "opaque-spread": [heavy(`const next = { ...state, text: "x" }; return next;`), WARNING, logs("a a")],
  "opaque-alias": [heavy(`const { log } = state; return { log: log.concat("b") };`), WARNING, logs("a a b")],
  "opaque-copy": [heavy(`return { log: [...state.log] };`, `helper({ ...s, text: "x" })`), WARNING, logs("a a")],
  "opaque-longer-copy": [heavy(`return state;`, `helper({ ...s, log: [...s.log, "b"] })`), WARNING, logs("a a b")],
  "opaque-deeper": [
    heavy(`return done(state);`, undefined, `const done = (all: any) => ({ log: [...(all.log ?? []), "b"] });`),
    WARNING,
    logs("a a b"),
  ],
  "opaque-new": [heavy(`return { ...state, log: ["b"] };`), [], logs("a b")],
  "opaque-other-list": [heavy(`return state;`, `helper({ ...s, log: ["b"] })`), [], logs("a b")],
  "opaque-replaced": [heavy(`state.log = ["b"]; return state;`), [], logs("a b")],
  "opaque-deleted": [heavy(`const next = { ...state }; delete next.log; return next;`), [], logs("a")],
  "opaque-stripped": [
    heavy(
      `const next = { ...state }; strip(next); return next;`,
      undefined,
      `const strip = (o: any) => { o.log = []; };`,
    ),
    [],
    logs("a"),
  ],
  "opaque-overridden": [heavy(`return { ...state, ...JSON.parse('{"log":["b"]}') };`), [], logs("a b")],
  "opaque-for-another-caller": [heavy(`if (keeps) return state; ${NEW}`, "helper(s, false)"), [], logs("a b")],
  "opaque-where-empty": [heavy(`if (!state.log.at(-1)) return state; ${NEW}`), NOTE, logs("a b")],
};

const project = await testCases({
  "no-last-item": empty(
    `const all = s.log || []; const last = all[all.length - 1]; if (!last) return { log: all }; ${NEW}`,
  ),
  "no-first-item": empty(`if (s.log[0] === undefined) return { log: s.log }; ${NEW}`),
  "no-item-at": empty(`const { log: all } = s; return all.at(-1) ? { log: ["b"] } : { log: [...all, "c"] };`),
  "no-head": empty(`const [head] = s.log; if (head) { ${NEW} } else { return { log: s.log }; }`),
  "after-a-return": empty(`if (s.log.slice(-1)[0]) { ${NEW} } return { log: s.log };`),
  "missing-or-empty": empty(`if (!s.log || !s.log[0]) { if (!s.text) return { log: s.log }; } ${NEW}`),
  "item-assigned-later": empty(`let last = s.log[0]; if (!last) return { log: s.log }; last = "b"; ${NEW}`),
  "item-assigned-in-a-loop": echo(`let last = s.log[0]; for (;;) { if (!last) return { log: s.log }; last = s.text; }`),
  "no-second-item": echo(`if (!s.log[1]) return { log: s.log }; ${NEW}`),
  "item-lacks-a-key": echo(`if (!s.log.at(-1)?.role) return { log: s.log }; ${NEW}`),
  "empty-or-else": echo(`if (!s.log[0] || !s.text) return { log: s.log }; ${NEW}`),
  "item-is-there": echo(`if (s.log[0]) return { log: s.log }; ${NEW}`),
  "item-of-another-list": echo(`const reply = JSON.parse('{"log":[]}'); if (!reply.log[0]) return s; ${NEW}`),
  "item-found-anew": echo(`let last = s.log[0]; last = s.text; if (!last) return { log: s.log }; ${NEW}`),
  "empty-and-then-not": echo(`if (!s.log[0]) return s; return s;`),

  "idle-catch": empty(`try { const at = s.text + Date.now(); ${NEW} } catch { return { log: [...s.log, "c"] }; }`),
  "catch-of-a-call": echo(`try { JSON.parse("{"); ${NEW} } catch { return { log: s.log }; }`),
  "catch-of-a-read": echo(`try { return { log: [s.text.length] }; } catch { return { log: s.log }; }`),

  "item-assigned": echo(`const all = s.log; all[all.length - 1] = "x"; return { log: [...all, "b"] };`, "x x b"),
  "item-pushed": echo(`s.log.push("b"); return { log: s.log };`, "a b a b"),
  "list-grown": echo(`s.log = [...s.log, "b"]; return s;`, "a a b"),
  "list-replaced": [body(`s.log = ["b"]; return s;`), [], logs("a b")],
  "list-replaced-by-key": [body(`s["log"] = ["b"]; return s;`), [], logs("a b")],
  "list-emptied": [body(`s.log.length = 0; return { log: [...s.log, "b"] };`), [], logs("b")],
  ...given,
});

test.each(Object.keys(given))("%s is given up", (name) => {
  expect(project.graphs(name)[0]!.opaque).toEqual(["b"]);
});
