export const COMMIT_ID = /^[0-9a-f]{40}$/;

export function isCommitId(text: string): boolean {
  return COMMIT_ID.test(text);
}
