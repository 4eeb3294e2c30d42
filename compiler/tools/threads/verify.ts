import { Console } from "node:console";
import type { Document } from "../../../runtime/threads/document.js";
import { listOf, plural, quote } from "../../diagnostics/words.js";
import { loadBuild } from "./build.js";
import { withDatabase, type DatabaseFlags } from "./database.js";
import { hintsOf, judge, type Judgement } from "./judge.js";
import { jsonLine, print, printNotes, word } from "./output.js";
import { Scan } from "./scan.js";

interface VerifyFlags extends DatabaseFlags {
  classes?: string;
  graph?: string[];
  renamed?: string[];
  skipOthers?: boolean;
  json?: boolean;
}

export function verifyCommand(paths: string[], flags: VerifyFlags): Promise<number> {
  return withDatabase(flags, "read", async (database) => {
    // Whatever the user's code logs must not pass for a finding.
    globalThis.console = new Console(process.stderr);
    const build = await loadBuild(paths, flags.classes);
    const hints = hintsOf(build, flags.graph, flags.renamed);
    const scan = new Scan(database);
    const counts = { opens: 0, fails: 0, undecided: 0 };
    const notes = new Notes();
    for await (const thread of scan.threads()) {
      const { id } = thread.log;
      const document = thread.damage === undefined ? (thread.loaded.document as Document) : undefined;
      const graph = document?.frame.layout.graph ?? null;
      const judgement: Judgement = document
        ? judge(build, hints, document)
        : { verdict: "fails", reason: thread.damage!, classes: [], calls: [] };
      const { verdict, reason } = judgement;
      if (judgement.isOther && flags.skipOthers) {
        notes.add(
          graph === null
            ? "not checked, as no graph is recorded and no module is alike"
            : `not checked, as ${quote(graph)} is not among the modules`,
          id,
        );
        continue;
      }
      counts[verdict]++;
      if (verdict === "opens") {
        for (const note of notesOn(judgement)) notes.add(note, id);
        continue;
      }
      const text = `${word(id)}: ${verdict === "undecided" ? "(undecided) " : ""}${reason}`;
      if (!(await print([flags.json ? jsonLine({ id, graph, verdict, reason }) : text]))) return 1;
    }
    await printNotes(notes.lines());
    // With threads unread, a count would claim too much.
    scan.checkKey();
    const { opens, fails, undecided } = counts;
    const figure = (count: number): string => count.toLocaleString("en-US");
    const summary = [
      `${figure(opens)} can be opened`,
      ...(fails > 0 ? [`${figure(fails)} cannot`] : []),
      ...(undecided > 0 ? [`${figure(undecided)} undecided`] : []),
    ];
    const checked = plural(opens + fails + undecided, "thread");
    await print(
      [`checked ${checked} in ${database.name}: ${summary.join(", ")}`],
      flags.json ? process.stderr : process.stdout,
    );
    return fails + undecided > 0 ? 1 : 0;
  });
}

/** What a thread's passing rests on, and what it leaves out. */
function notesOn({ takenFor, classes, calls }: Judgement): string[] {
  return [
    ...(takenFor ? [`no graph is recorded, so ${listOf(takenFor, "or")} was taken for it`] : []),
    ...classes.map((name) => `the class ${quote(name)} was not checked; pass --classes MODULE`),
    ...calls.map(
      (name) =>
        `a saved run.call of ${quote(name)} was not checked, since no module has that graph and is called there`,
    ),
  ];
}

/** Each note once, with how many threads it is about. */
class Notes {
  private readonly all = new Map<string, { first: string; count: number }>();

  add(note: string, id: string): void {
    const { first = id, count = 0 } = this.all.get(note) ?? {};
    this.all.set(note, { first, count: count + 1 });
  }

  lines(): string[] {
    return [...this.all].map(
      ([note, { first, count }]) =>
        `${word(first)}${count > 1 ? ` and ${plural(count - 1, "other thread")}` : ""}: ${note}`,
    );
  }
}
