// The list of a spec's threads.
import type { Thread } from "./protocol.js";
import { badge, fillPicks, h } from "./dom.js";

function timeOf(time: number): HTMLElement {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const text = date.toLocaleString(undefined, { timeStyle: "short", ...(!isToday && { dateStyle: "medium" }) });
  return h("time", { dateTime: date.toISOString(), title: date.toLocaleString() }, text);
}

export function fillThreads(
  list: HTMLElement,
  threads: readonly Thread[],
  current: string | undefined,
  open: (thread: string | undefined) => void,
): void {
  fillPicks(list, [
    { isCurrent: current === undefined, choose: () => open(undefined), content: [h("span", "", "+ New thread")] },
    ...threads.map(({ id, title, status, time }) => ({
      isCurrent: id === current,
      choose: () => open(id),
      content: [
        h("span", { title }, title || "no input"),
        h("code", "", id),
        h("small", "row", timeOf(time), badge(status)),
      ],
    })),
  ]);
}
