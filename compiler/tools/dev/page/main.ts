import type { Listing } from "./protocol.js";
import { ask } from "./api.js";
import { fill, fillPicks, h, problem } from "./dom.js";
import { Session } from "./session.js";

const part = (id: string): HTMLElement => document.getElementById(id)!;
const sessions = new Map<string, Session>();
let chosen = new URLSearchParams(location.search).get("spec");
let shown: Session | undefined;

function show(listing: Listing): void {
  const { specs } = listing;
  const file = (specs.find((spec) => spec.file === chosen) ?? specs[0])?.file;
  fillPicks(
    part("specs"),
    specs.map(({ file: name, errors, warnings }) => {
      const severity = errors > 0 ? "error" : warnings > 0 && "warning";
      return {
        isCurrent: name === file,
        content: [
          h("span", { title: name }, name.replace(/^specs\/|\.[^.]+$/g, "")),
          severity && h("span", `badge ${severity}`, severity),
        ],
        choose() {
          chosen = name;
          history.replaceState(null, "", `?${new URLSearchParams({ spec: name })}`);
          show(listing);
        },
      };
    }),
  );
  if (file === undefined) return showProblem(listing.problem);
  chosen ??= file;
  const session = sessions.get(file) ?? new Session(file);
  sessions.set(file, session);
  if (session !== shown) {
    shown = session;
    document.title = `${file} · graphc dev`;
    fill(part("main"), ...session.main);
    fill(part("threads"), ...session.side);
  }
  void session.load();
}

function showProblem(error: unknown): void {
  shown = undefined;
  fill(part("threads"));
  fill(part("main"), h("div", "empty", problem(error)));
}

await ask("feed", {}, (news) => {
  fill(part("news"), news.type === "checking" ? "Checking…" : "Up to date. Reloads on save.");
  if (news.type === "checked") show(news);
}).catch((error: Error) => {
  fill(part("news"), shown ? error.message : "Not connected.").className = "lost";
  if (!shown) showProblem(error);
});
