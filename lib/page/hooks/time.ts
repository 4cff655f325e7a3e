import { dateStandIn, disguise } from '../../base/stand-ins.js';
import { page } from '../page.js';
import { previous } from './patch.js';

/** Tells a replay that this source of time or chance is recorded, and so is not the cause of a divergence. */
const RECORDED = Symbol.for('tickback.recorded');

export function hookTime(): void {
  const dateNow = (): number => page.attachment?.turns.dateNow() ?? previous.dateNow();
  replace(Math, 'random', () => page.attachment?.turns.random() ?? previous.random());
  replace(Performance.prototype, 'now', () => page.attachment?.turns.now() ?? previous.now());
  replace(Date, 'now', dateNow);
  globalThis.Date = Date.prototype.constructor = dateStandIn(Date, dateNow);
}

function replace<Key extends string>(owner: Record<Key, () => number>, key: Key, source: () => number): void {
  owner[key] = Object.defineProperty(disguise(source, owner[key]), RECORDED, { value: true });
}
