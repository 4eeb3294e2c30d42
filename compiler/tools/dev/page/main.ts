import type { Listing } from "./protocol.js";
import { ask } from "./api.js";
import { badge, fill, fillPicks, h, problem } from "./dom.js";
import { Session } from "./session.js";

const part = (id: string): HTMLElement => document.getElementById(id)!;
const sessions = new Map<string, Session>();
const opened = new URLSearchParams(location.search);
let chosen = opened.get("spec");
let shown: Session | undefined;

/** The address names the spec and the thread, so that a reload finds them again. */
function remember(): void {
  if (!shown) return;
  const { file: spec, thread } = shown;
  history.replaceState(null, "", `?${new URLSearchParams({ spec, ...(thread !== undefined && { thread }) })}`);
}

// A button gives way to another once it is pressed, so the second click of a double click would press that.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest(":is(.thread, dialog) button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

function show(listing: Listing): void {
  const { specs } = listing;
  const file = (specs.find((spec) => spec.file === chosen) ?? specs[0])?.file;
  fillPicks(
    part("specs"),
    specs.map(({ file: name, errors, warnings }) => {
      const severity = errors > 0 ? "error" : warnings > 0 && "warning";
      return {
        isCurrent: name === file,
        content: [h("span", { title: name }, name.replace(/^specs\/|\.[^.]+$/g, "")), severity && badge(severity)],
        choose() {
          chosen = name;
          show(listing);
        },
      };
    }),
  );
  if (file === undefined) return showProblem(listing.problem);
  chosen ??= file;
  const thread = (file === opened.get("spec") && opened.get("thread")) || undefined;
  const session = sessions.get(file) ?? new Session(file, thread, remember);
  sessions.set(file, session);
  if (session !== shown) {
    shown = session;
    remember();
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
  if (news.type === "ran") return void sessions.get(news.file)?.listThreads();
  fill(part("news"), news.type === "checking" ? "Checking…" : "Up to date. Reloads on save.");
  if (news.type === "checked") show(news);
}).catch((error: Error) => {
  fill(part("news"), shown ? error.message : "Not connected.").className = "lost";
  if (!shown) showProblem(error);
});
