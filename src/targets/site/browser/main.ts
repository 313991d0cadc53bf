import { PAYLOAD_ID, type Payload, unpack } from "../payload.ts";
import { readAddress } from "./address.ts";
import { changesView, scrollToResult } from "./changes/view.ts";
import { type Child, html, redraw } from "./dom.ts";
import { explorerView } from "./explorer/view.ts";
import { commitLink } from "./widgets.ts";

/** The Changes view as a reader left it. It is kept whole, so that its folds and filters are as they were. */
interface LeftChanges {
  view: HTMLElement;
  address: string;
  scroll: number;
}

const CHANGES = "#view=changes";
// A bare "#" would scroll to the top before the place could be noted.
const EXPLORER = "#view=explorer";

function start(): void {
  const payload = unpack(JSON.parse(document.getElementById(PAYLOAD_ID)?.textContent ?? "")) as Payload;
  const { catalog, review } = payload;
  const root = html("div");
  let explorerAddress: string = history.state?.explorerAddress ?? EXPLORER;
  let changes: HTMLElement | undefined;
  let left: LeftChanges | undefined;

  function draw(): void {
    const showsChanges = review !== undefined && (!catalog || readAddress().view === "changes");
    const resumed = showsChanges && left?.address === location.hash ? left : undefined;
    changes = showsChanges ? (resumed?.view ?? changesView(review, catalog)) : undefined;
    const navigation = html(
      "nav",
      { "aria-label": "Views" },
      viewLink("Explorer", explorerAddress, !showsChanges),
      viewLink("Changes", left?.address ?? CHANGES, showsChanges),
    );
    const view = changes ?? (catalog && explorerView(catalog));
    redraw(root, masthead(payload, catalog && review && navigation), html("main", {}, view));
    scrollTo(0, resumed?.scroll ?? 0);
    if (showsChanges && !resumed) scrollToResult();
  }

  addEventListener("hashchange", ({ oldURL }) => {
    const { hash } = new URL(oldURL);
    if (changes) left = { view: changes, address: hash, scroll: scrollY };
    else explorerAddress = hash || EXPLORER;
    // The history entry keeps it through a reload.
    history.replaceState({ explorerAddress }, "");
    draw();
  });
  // The browser would restore a place before the view that has it is drawn.
  history.scrollRestoration = "manual";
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
