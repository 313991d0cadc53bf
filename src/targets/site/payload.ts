import type { Output } from "../../model/page.ts";
import type { Report } from "../../model/report.ts";
import type { Decision } from "../../report/decisions.ts";

/** The id of the element that carries the packed payload. */
export const PAYLOAD_ID = "payload";

export interface Catalog extends Output {
  engines: { id: string; label: string }[];
}

/** A report with its list of decisions, which only Node can work out. */
export interface Review extends Report {
  decisions: Decision[];
}

/** What a page shows: the explorer, the diff view, or both. */
export interface Payload {
  repoUrl: string;
  pin: string;
  catalog?: Catalog;
  review?: Review;
  /** The data is the packaged example's, and so invented. */
  example?: boolean;
}
