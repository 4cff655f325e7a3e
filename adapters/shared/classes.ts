/** A class, told by some methods that it defines itself: a minifier keeps their names, and a subclass only inherits them. */
export type ClassMethods = readonly string[];

export function isOneOf(value: object, classes: readonly ClassMethods[]): boolean {
  const prototype = typeof value === 'function' ? (value.prototype as object | undefined) : undefined;
  const defines = (method: string): boolean => Object.hasOwn(prototype!, method) || Object.hasOwn(value, method);
  return prototype !== undefined && classes.some((methods) => methods.every(defines));
}
