/** Whether the whole text matches a pattern in which `*` stands for any text. Never backtracks. */
export function matchesWildcard(pattern: string, text: string): boolean {
  // Most pairs already differ here, and this runs for every setting of every point.
  if (pattern[0] !== "*" && pattern[0] !== text[0]) return false;
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
