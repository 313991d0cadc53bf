import type { Output } from "../../model/page.ts";
import type { Report } from "../../model/report.ts";

/** The id of the element that carries the packed payload. */
export const PAYLOAD_ID = "payload";

export interface Catalog extends Output {
  engines: { id: string; label: string }[];
}

/** What a page shows: the explorer, the diff view, or both. */
export interface Payload {
  repoUrl: string;
  pin: string;
  catalog?: Catalog;
  report?: Report;
  /** The data is the packaged example's, and so invented. */
  example?: boolean;
}
