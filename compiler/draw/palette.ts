import type { Box, Part } from "./picture.js";

export const LIGHT = {
  paper: "#ffffff",
  panel: "#f6f8fa",
  ink: "#1f2328",
  faint: "#59636e",
  line: "#6e7781",
  rule: "#d1d9e0",
  node: "#4c6fbf",
  nodeFill: "#eef3ff",
  pause: "#8250df",
  pauseFill: "#f6efff",
  error: "#cf222e",
  errorFill: "#ffebe9",
  warning: "#9a6700",
  warningFill: "#fff8c5",
};

export type Colour = keyof typeof LIGHT;

export const DARK: Record<Colour, string> = {
  paper: "#0d1117",
  panel: "#161b22",
  ink: "#f0f6fc",
  faint: "#a2abb5",
  line: "#8b949e",
  rule: "#3d444d",
  node: "#6e96ec",
  nodeFill: "#16233f",
  pause: "#b78cf7",
  pauseFill: "#271c40",
  error: "#ff7b72",
  errorFill: "#3c1618",
  warning: "#e3b341",
  warningFill: "#34290c",
};

export function coloursOf({ fault, kind, pauses, inner }: Box): { stroke: Colour; fill: Colour } {
  if (kind === "start" || kind === "end") return { stroke: fault ?? "line", fill: "panel" };
  const stroke = fault ?? (pauses ? "pause" : "node");
  return { stroke, fill: inner.length > 0 ? "panel" : `${stroke}Fill` };
}

export function lineColourOf({ fault }: Part): Colour {
  return fault ?? "line";
}
