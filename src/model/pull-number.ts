/** Reads `4673`, `#4673` or a pull request's URL. */
export function parsePullNumber(text: string): number | undefined {
  const digits = /^(?:#|https?:\/\/\S+\/pull\/)?([1-9]\d{0,8})(?:[/?#]\S*)?$/.exec(text.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}
