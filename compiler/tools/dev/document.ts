// The page before its script has run. Nothing is ever put into this text.

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="#4c6fbf">
<path d="M8 3 3 13h10z" fill="none" stroke="#4c6fbf"/>
<circle cx="8" cy="3" r="3"/><circle cx="3" cy="13" r="3"/><circle cx="13" cy="13" r="3"/></svg>`;

export const DOCUMENT = /* HTML */ `<!doctype html>
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>graphc dev</title>
      <link rel="icon" href="/icon.svg" />
      <link rel="stylesheet" href="/style.css" />
      <script type="module" src="/main.js"></script>
    </head>
    <body>
      <nav aria-label="Specs and threads">
        <p class="brand"><img src="/icon.svg" alt="" width="18" height="18" /> graphc dev</p>
        <h2>Specs</h2>
        <ul id="specs" class="picks"></ul>
        <div id="threads"></div>
        <p id="news" role="status">Connecting…</p>
      </nav>
      <main id="main"></main>
    </body>
  </html>`;
