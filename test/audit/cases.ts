// Each program is audited and then run on LangGraph, so that a finding, or the lack of one, is held to what really happens.
import { expect, test } from "vitest";
import { audited } from "./support.js";

export type Case = [source: string, findings: string[], proof: (graph: any) => Promise<unknown>];

export const graph = (chain: string, state = "S", options = "") =>
  `export const graph = new StateGraph(${state})${chain}.compile(${options});`;
export const thread = { configurable: { thread_id: "t" } };
export const gives =
  (result: object, input = {}) =>
  async (run: any) =>
    expect(await run.invoke(input, thread)).toMatchObject(result);
export const logs = (words: string, input = {}) => gives({ log: words.split(" ") }, input);
export const throws =
  (error: RegExp, input = {}) =>
  (run: any) =>
    expect(run.invoke(input, thread)).rejects.toThrow(error);

/** Makes a test of each case. `modules` are further files, for the programs to import. */
export async function testCases(cases: Record<string, Case>, modules: Record<string, string> = {}) {
  const sources = Object.fromEntries(Object.entries(cases).map(([name, [source]]) => [name, source]));
  const project = await audited({ ...sources, ...modules });
  test.each(Object.entries(cases))("%s", async (name, [, expected, proof]) => {
    expect(project.findings(name).map(({ severity, code }) => `${severity} ${code}`)).toEqual(expected);
    expect(project.graphs(name).map(({ complete }) => complete)).not.toContain(false);
    await proof(await project.load(name));
  });
  test("no fix is in graphc's terms", () => {
    const advice = Object.keys(cases).flatMap((name) =>
      project.findings(name).flatMap(({ help, notes }) => [help, notes]),
    );
    expect(advice.join("\n")).not.toMatch(/limit: |join: true|overwrite\(\)|`to`|`input`|"graphc"|value field/);
  });
  return project;
}
