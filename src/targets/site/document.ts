import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagedPath } from "../../sources/installation.ts";
import { PAYLOAD_ID, type Payload, pack } from "./payload.ts";

/** Tells a page that this tool wrote from anyone else's. */
export const GENERATOR_TAG = '<meta name="generator" content="agentx-mirror">';

/** One HTML file that holds its own style, script and data. Its policy lets nothing else load or run. */
export function htmlDocument(title: string, payload: Payload): string {
  const style = readFileSync(packagedPath("dist", "site-style.css"), "utf8");
  const script = readFileSync(packagedPath("dist", "site.js"), "utf8");
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${GENERATOR_TAG}
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. report.md and <code>agentx-mirror show</code> give the same as text.</noscript>
<script type="application/json" id="${PAYLOAD_ID}">${inertJson(pack(payload))}</script>
<script>${script}</script>
</body>
</html>
`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** Without a `<`, no text can end the element that holds it. */
function inertJson(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}
