import { page } from '../page.js';
import { markRecorded, previous } from './patch.js';

export function hookTime(): void {
  Math.random = markRecorded(() => page.attachment?.turns.random() ?? previous.random());
  Performance.prototype.now = markRecorded(() => page.attachment?.turns.now() ?? previous.now());
  Date.now = markRecorded(() => page.attachment?.turns.dateNow() ?? previous.dateNow());

  // A proxy, so that its dates are real ones and `instanceof` holds both ways.
  const RealDate = Date;
  globalThis.Date = new Proxy(RealDate, {
    apply: (): string => new RealDate(RealDate.now()).toString(),
    construct: (_, args, target): object =>
      Reflect.construct(
        RealDate,
        args.length > 0 ? args : [RealDate.now()],
        target === Date ? RealDate : target,
      ) as object,
  });
}
