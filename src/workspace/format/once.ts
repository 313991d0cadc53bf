/** Points and variants share most of their parts. Converted once, those stay shared, and compare by identity. */
const converted = new WeakMap<object, unknown>();

export function once<Source extends object, Result>(source: Source, convert: (source: Source) => Result): Result {
  if (!converted.has(source)) converted.set(source, convert(source));
  return converted.get(source) as Result;
}
