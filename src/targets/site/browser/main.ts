import { PAYLOAD_ID, type Payload, unpack } from "../payload.ts";
import { readAddress } from "./address.ts";
import { changesView } from "./changes/view.ts";
import { type Child, html, redraw } from "./dom.ts";
import { explorerView } from "./explorer/view.ts";
import { commitLink } from "./widgets.ts";

function start(): void {
  const payload = unpack(JSON.parse(document.getElementById(PAYLOAD_ID)?.textContent ?? "")) as Payload;
  const root = html("div");
  let explorerAddress = "#";

  function draw(): void {
    const { catalog, review } = payload;
    const showsChanges = review !== undefined && (!catalog || readAddress().view === "changes");
    const navigation = html(
      "nav",
      { "aria-label": "Views" },
      viewLink("Explorer", showsChanges ? explorerAddress : "#", !showsChanges),
      viewLink("Changes", "#view=changes", showsChanges),
    );
    const view = showsChanges ? changesView(review, catalog) : catalog && explorerView(catalog);
    redraw(root, masthead(payload, catalog && review && navigation), html("main", {}, view));
  }

  addEventListener("hashchange", ({ oldURL }) => {
    const { hash } = new URL(oldURL);
    if (!hash.includes("view=changes")) explorerAddress = hash || "#";
    draw();
    scrollTo(0, 0);
  });
  document.body.append(root);
  draw();
}

function viewLink(label: string, href: string, current: boolean): HTMLElement {
  // The current view's link has no address, but stays focusable so that the focus is not lost.
  const state = current ? { "aria-current": "page", tabindex: -1 } : { href };
  return html("a", { id: `view-${label}`, ...state }, label);
}

function masthead({ repoUrl, pin, example }: Payload, navigation: Child): HTMLElement {
  return html(
    "header",
    { class: "masthead" },
    html("span", { class: "brand" }, document.title),
    navigation,
    html(
      "span",
      { class: "pin" },
      example && html("span", { class: "badge warn" }, "Example: invented data"),
      html("span", {}, "InferenceX at ", commitLink(repoUrl, pin)),
    ),
  );
}

start();
