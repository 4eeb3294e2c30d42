// The preview's page. It has no script, and the picture is an image, which can neither run nor fetch anything.
import { createHash } from "node:crypto";

// The picture has dark colours of its own, and takes them from the `color-scheme` of its element.
const STYLE = `
body { padding: 12px; color-scheme: light }
body.vscode-dark, body.vscode-high-contrast:not(.vscode-high-contrast-light) { color-scheme: dark }
img { display: block; margin: auto; max-width: none; max-height: none }
p { position: sticky; top: 0; z-index: 1; margin: 0; padding: 8px 0; background: var(--vscode-editor-background) }
p + img { opacity: 0.5 }
`;

const POLICY = `default-src 'none'; img-src data:; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** With a note, the picture is out of date and is shown faint. */
export function page(name: string, svg: string | undefined, note: string | undefined): string {
  const source = svg && `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<style>${STYLE}</style>
</head>
<body>
${note ? `<p role="status">${escaped(note)}</p>` : ""}
${source ? `<img alt="The graph of ${escaped(name)}" src="${source}">` : ""}
</body>
</html>`;
}
