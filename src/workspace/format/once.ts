/** Points and variants share most of their parts. Converted once, those stay shared, and compare by identity. */
const converted = new WeakMap<object, unknown>();

export function once<Input extends object, Converted>(source: Input, convert: (source: Input) => Converted): Converted {
  if (!converted.has(source)) converted.set(source, convert(source));
  return converted.get(source) as Converted;
}
