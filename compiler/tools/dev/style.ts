import { DARK, LIGHT } from "../../draw/palette.js";
import { DARK_RULES } from "../../draw/svg.js";

function variables(colours: Record<string, string>): string {
  return `:root { ${Object.entries(colours)
    .map(([name, colour]) => `--${name}: ${colour};`)
    .join(" ")} }`;
}

// One rule to a line reads better here than Prettier's one declaration to a line.
export const STYLE = `
${variables({ ...LIGHT, accent: "#3558ad", live: "#1a7f37", liveFill: "#d3f8dd" })}
@media (prefers-color-scheme: dark) { ${variables({ ...DARK, accent: "#8badf5", live: "#4ac26b", liveFill: "#12361f" })} }
${DARK_RULES}
:root { color-scheme: light dark; --mono: 12.5px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
* { box-sizing: border-box; margin: 0; min-width: 0; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
body { display: grid; grid-template: 100vh / 230px 1fr; color: var(--ink); background: var(--paper);
  font: 13.5px/1.45 system-ui, -apple-system, "Segoe UI", sans-serif; }
main { display: grid; grid-template: 100% / 1fr clamp(340px, 40%, 560px); }
h1 { font-size: 17px; overflow-wrap: anywhere; }
h2 { font-size: 11px; letter-spacing: 0.06em; text-transform: uppercase; color: var(--faint); }
ul, ol { list-style: none; padding: 0; }
pre, code, textarea, input, select { font: var(--mono); }
pre { white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: plaintext; }
small, .faint { color: var(--faint); }
.empty { padding: 32px 20px; color: var(--faint); text-align: center; }
.row { display: flex; gap: 8px; align-items: center; justify-content: space-between; }
button { font: inherit; color: inherit; flex: none; padding: 4px 12px; cursor: pointer; background: var(--panel);
  border: 1px solid var(--rule); border-radius: 6px; }
button:hover { border-color: var(--line); }
button:disabled { opacity: 0.5; cursor: default; }
button.primary { color: var(--paper); background: var(--accent); border-color: var(--accent); font-weight: 600; }
button.small { padding: 1px 8px; font-size: 12px; }
summary { cursor: pointer; }
.badge { flex: none; padding: 0 8px; font-size: 11.5px; border-radius: 10px; color: var(--faint); border: 1px solid; }
.badge.error, .badge.failed { color: var(--error); }
.badge.warning, .badge.stopped { color: var(--warning); }
.badge.paused { color: var(--pause); }
.badge.running, .badge.done { color: var(--live); }

nav { display: flex; flex-direction: column; gap: 8px; padding: 14px 10px 10px; background: var(--panel);
  border-right: 1px solid var(--rule); }
nav h2, .brand, #news { padding: 0 8px; }
.brand { display: flex; gap: 8px; align-items: center; margin-bottom: 8px; font-weight: 700; font-size: 15px; }
#threads { display: flex; flex: 1 1 0; flex-direction: column; gap: 8px; min-height: 120px; margin-top: 10px; }
#news { font-size: 12px; color: var(--faint); }
#news.lost { color: var(--error); }
.picks { overflow-y: auto; padding: 3px; margin: -3px; }
.picks button { display: flex; gap: 8px; align-items: baseline; width: 100%; padding: 4px 8px; text-align: left;
  border-color: transparent; }
.picks span:not(.badge) { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
#threads button { flex-wrap: wrap; row-gap: 0; }
#threads small { flex: 0 0 100%; font-size: 11.5px; }
#threads .badge { padding: 0; border: 0; }
.picks code { flex: none; color: var(--faint); font-size: 11px; }
.picks [aria-current="true"] { background: var(--nodeFill); border-color: var(--node); }

.graph, .thread { display: flex; flex-direction: column; min-height: 0; }
.graph > header, .thread > header { min-height: 62px; padding: 8px 18px; border-bottom: 1px solid var(--rule); }
.canvas { display: flex; flex: 1; min-height: 160px; padding: 8px; overflow: auto; scroll-padding: 64px; outline-offset: -2px; }
.canvas svg { flex: none; margin: auto; }
.canvas.fit svg { max-width: 100%; max-height: 100%; }
.canvas text { white-space: pre; }
.node.visited > :is(rect, polygon) { stroke-width: 2.2; }
.node.active > :is(rect, polygon) { stroke: var(--live); stroke-width: 2.5; fill: var(--liveFill); }
.node.active:has(.node) > rect { fill: var(--panel); }
.node.waiting > :is(rect, polygon) { stroke: var(--pause); stroke-width: 3; filter: drop-shadow(0 0 5px var(--pause)); }
.node.failed > :is(rect, polygon) { stroke: var(--error); stroke-width: 3; }
@media (prefers-reduced-motion: no-preference) { .node.active > :is(rect, polygon) { animation: pulse 0.8s infinite alternate; } }
@keyframes pulse { to { filter: drop-shadow(0 0 6px var(--live)); } }
.findings { display: grid; grid-auto-rows: max-content; flex: none; gap: 8px; max-height: 42%; padding: 10px 18px; overflow: auto; border-top: 1px solid var(--rule); }
.findings:empty { display: none; }
.findings pre { white-space: pre; overflow-x: auto; line-height: 1.25; }
.findings td { padding: 1px 24px 1px 14px; }
pre.error, pre.warning, pre.info, pre.stopped, pre.past, p.warning { padding: 8px 12px; border-radius: 6px; border: 1px solid var(--rule); }
pre.error { background: var(--errorFill); border-color: var(--error); }
pre.past { color: var(--faint); }
pre.warning, p.warning { background: var(--warningFill); border-color: var(--warning); }

.thread { border-left: 1px solid var(--rule); }
[role="tablist"] { display: flex; gap: 2px; }
[role="tab"] { background: none; border-color: transparent; color: var(--faint); }
[role="tab"][aria-selected="true"] { color: var(--ink); background: var(--nodeFill); border-color: var(--node); }
[role="tabpanel"] { flex: 1; min-height: 80px; overflow-y: auto; outline-offset: -2px; }
.entry { display: grid; gap: 6px; padding: 10px 18px; border-bottom: 1px solid var(--rule); }
.entry .entry { padding: 2px 0 2px 12px; border: 0; border-left: 2px solid var(--rule); }
.entry :is(h3, h4) { font: var(--mono); font-weight: 700; flex: 1; overflow-wrap: anywhere; }
.entry h3 small { margin-right: 8px; font: inherit; font-weight: 400; }
.rest { padding-top: 6px; border-top: 1px dashed var(--rule); }
.change { display: grid; grid-template-columns: minmax(92px, max-content) 1fr; gap: 2px 10px; }
.change:has(.message) { grid-template-columns: 1fr; }
.change > code { max-width: 160px; color: var(--accent); overflow-wrap: anywhere; }
.change pre { max-height: 260px; overflow-y: auto; }
.change del pre { max-height: 57px; text-decoration: line-through var(--line); }
.change > div { display: flex; flex-wrap: wrap; gap: 0 8px; }
.change > div > div { flex: 1; }
.change del { display: flex; gap: 8px; text-decoration: none; color: var(--faint); }
.change del::after { content: "→"; }
.message { margin-bottom: 4px; padding: 5px 10px; background: var(--panel); border-radius: 6px; }
.message pre:not(.call) { font: inherit; }
.message.live { box-shadow: inset 3px 0 var(--live); }
.call { color: var(--pause); }

.usage { flex: none; max-height: 28%; padding: 8px 18px; overflow: auto; outline-offset: -2px; border-top: 1px solid var(--rule); }
.usage table { width: 100%; border-collapse: collapse; }
.usage :is(th, td) { padding: 1px 0 1px 12px; text-align: right; white-space: nowrap; }
.usage :is(th, td):first-child { padding-left: 0; text-align: left; white-space: normal; overflow-wrap: anywhere; }
.usage th { font-size: 11.5px; font-weight: 400; color: var(--faint); }
.usage td { font: var(--mono); }

.controls { outline: none; }
.row.running { user-select: none; }
.dock { flex: none; max-height: 55%; padding: 12px 18px; overflow-y: auto; background: var(--panel); border-top: 1px solid var(--rule); }
.dock, .controls, form { display: grid; grid-auto-rows: max-content; gap: 10px; }
label { display: grid; gap: 3px; }
label small { margin-left: 8px; }
label > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
textarea, input, select { width: 100%; padding: 5px 8px; color: inherit; background: var(--paper);
  border: 1px solid var(--line); border-radius: 6px; }
textarea { field-sizing: content; max-height: 240px; resize: vertical; }
.question { padding: 8px 12px; background: var(--pauseFill); border-radius: 6px; }
dialog { width: min(720px, 94vw); margin: auto; padding: 20px; color: inherit; background: var(--panel);
  border: 1px solid var(--rule); border-radius: 10px; }
dialog > * + * { margin-top: 12px; }
dialog textarea { max-height: 50vh; }
dialog::backdrop { background: #0008; }

@media (max-width: 960px) {
  body, main { display: block; }
  #threads { flex: none; min-height: 0; }
  .picks { max-height: 30vh; }
  .graph { height: 70vh; }
  .thread { height: 90vh; border-top: 1px solid var(--rule); }
}
`;
