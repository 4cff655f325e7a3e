/**
 * The usual ways in which code recognizes `Date` and the built-in functions beside it. It names nothing outside itself,
 * so a page can run its source. `earlier` holds what the program made before.
 */
export function dateChecks(earlier: { Date: DateConstructor; date: Date; Subclass: new () => Date }): object {
  class Deadline extends Date {}
  const source = (value: object): string => Function.prototype.toString.call(value);
  return {
    constructors: [new Date(), new Date(5), earlier.date, new earlier.Date(), Date.prototype].map(
      (date) => date.constructor === Date,
    ),
    instances: [new Date(), earlier.date, new Deadline(), new earlier.Subclass()].map((date) => [
      date instanceof Date,
      date instanceof earlier.Date,
      date instanceof Deadline,
      Object.prototype.toString.call(date),
    ]),
    subclass: [new Deadline().constructor === Deadline, Object.getPrototypeOf(Deadline) === Date, String(Deadline)],
    copies: [
      +Reflect.construct(earlier.date.constructor, [7]),
      +new Date(earlier.date),
      String(new Date(NaN)),
      typeof Date(),
    ],
    keys: [Object.keys(Date), Object.keys(Date.prototype), Object.getOwnPropertyNames(Date)],
    functions: [Date, Date.now, Math.random, performance.now, Function.prototype.toString].map((each) => [
      each.name,
      each.length,
      String(each),
      source(each),
    ]),
  };
}
