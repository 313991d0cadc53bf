/** Round values from 0 to just beyond the largest, in at most about `count` steps. */
export function axisTicks(largest: number, count: number): number[] {
  const rough = (largest * 1.04) / count;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 2.5, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.ceil((largest * 1.04) / step) + 1 }, (_, index) => index * step);
}
