// expect: ok
// bounds: steps=3
// at least: work/inner=3
// The helpers make millions of calls, and the count and the child are still seen.
import { END, state, sum, value } from "graphc";
import type { RunOf } from "graphc";

const S = state({ n: sum(), out: value(0) }).context<{ next: () => number }>();
type Run = RunOf<typeof S>;
function f0(run: Run, n: number): number {
  return f1(run, n) + f1(run, n + 1) + f1(run, n + 2);
}
function f1(run: Run, n: number): number {
  return f2(run, n) + f2(run, n + 1) + f2(run, n + 2);
}
function f2(run: Run, n: number): number {
  return f3(run, n) + f3(run, n + 1) + f3(run, n + 2);
}
function f3(run: Run, n: number): number {
  return f4(run, n) + f4(run, n + 1) + f4(run, n + 2);
}
function f4(run: Run, n: number): number {
  return f5(run, n) + f5(run, n + 1) + f5(run, n + 2);
}
function f5(run: Run, n: number): number {
  return f6(run, n) + f6(run, n + 1) + f6(run, n + 2);
}
function f6(run: Run, n: number): number {
  return f7(run, n) + f7(run, n + 1) + f7(run, n + 2);
}
function f7(run: Run, n: number): number {
  return f8(run, n) + f8(run, n + 1) + f8(run, n + 2);
}
function f8(run: Run, n: number): number {
  return f9(run, n) + f9(run, n + 1) + f9(run, n + 2);
}
function f9(run: Run, n: number): number {
  return f10(run, n) + f10(run, n + 1) + f10(run, n + 2);
}
function f10(run: Run, n: number): number {
  return f11(run, n) + f11(run, n + 1) + f11(run, n + 2);
}
function f11(run: Run, n: number): number {
  return f12(run, n) + f12(run, n + 1) + f12(run, n + 2);
}
function f12(run: Run, n: number): number {
  return f13(run, n) + f13(run, n + 1) + f13(run, n + 2);
}
function f13(run: Run, n: number): number {
  return f14(run, n) + f14(run, n + 1) + f14(run, n + 2);
}
function f14(run: Run, n: number): number {
  return run.context.next() + n;
}
const child = state({}).graph({ start: "inner", nodes: { inner: () => {} }, edges: { inner: END } });
export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      const out = f0(run, 0);
      await run.call(child, {});
      return { n: 1, out };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
