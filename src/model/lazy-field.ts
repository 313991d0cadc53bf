/** Gives the object a field that is computed on first use, and otherwise acts like any other. */
export function withLazyField<Base extends object, Name extends string, Value>(
  object: Base,
  name: Name,
  compute: () => Value,
): Base & Record<Name, Value> {
  function set(value: Value): Value {
    Object.defineProperty(object, name, { value, writable: true });
    return value;
  }
  const field = { enumerable: true, configurable: true, get: () => set(compute()), set };
  return Object.defineProperty(object, name, field) as Base & Record<Name, Value>;
}
