import type { Catalog } from "../../payload.ts";
import { html } from "../dom.ts";
export function explorerView(catalog: Catalog): HTMLElement {
  return html("div", {}, catalog.pin);
}
