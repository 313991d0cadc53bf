/** Raised only for a change that an older reader would misread. A new optional field is no such change. */
export const DATA_FORMAT = 1;
export const DATA_FOLDER = `v${DATA_FORMAT}`;
export const INDEX_PATH = `${DATA_FOLDER}/index.json`;
export const REPORT_PATH = "report.json";
