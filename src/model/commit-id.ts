export const COMMIT_ID = /^[0-9a-f]{40}$/;

export function isCommitId(text: string): boolean {
  return COMMIT_ID.test(text);
}

/** A whole id, or one that is abbreviated to at least seven digits. */
export function isCommitPrefix(text: string): boolean {
  return /^[0-9a-f]{7,40}$/.test(text);
}
