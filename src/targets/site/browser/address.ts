/** The page's state lives in the fragment, which works from `file://` and on any static host. */
export function readAddress(): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function addressOf(state: Record<string, string | undefined>): string {
  const fields = Object.entries(state).filter((field): field is [string, string] => Boolean(field[1]));
  return `#${new URLSearchParams(fields)}`;
}

/** Adds no history entry, so that Back leaves the view instead of undoing each click. */
export function writeAddress(state: Record<string, string | undefined>): void {
  history.replaceState(history.state, "", addressOf(state));
}
