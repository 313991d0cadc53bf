import { html } from "./dom.ts";

const FEEDBACK_MS = 1800;

export function copyButton(label: string, text: () => string): HTMLElement {
  const button = html("button", { type: "button", class: "button", "aria-live": "polite", click }, label);

  async function click(): Promise<void> {
    const copied = await copy(text());
    button.focus({ preventScroll: true });
    button.textContent = copied ? "Copied" : "Could not copy";
    setTimeout(() => {
      button.textContent = label;
    }, FEEDBACK_MS);
  }

  return button;
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers offer the Clipboard API only to secure pages, and plain HTTP is common inside a cluster.
    return copyBySelection(text);
  }
}

function copyBySelection(text: string): boolean {
  const area = html("textarea", { class: "offscreen", readonly: true }, text);
  document.body.append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  return copied;
}
