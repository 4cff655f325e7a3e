import type { PhaserNamespace } from './types.js';

/** Makes the `harmless` option: what Phaser's own code keeps in variables is scratch space, pools and lazy imports. */
export function harmlessIn(
  Phaser: PhaserNamespace,
  functions: ReadonlyMap<object, string>,
): (holder: object) => boolean {
  // A DataManager makes a getter for each value, which reads the manager's recorded list.
  const { values } = new Phaser.Data.DataManager(new Phaser.Events.EventEmitter()).set('sample', 0);
  const dataGetter = String(Object.getOwnPropertyDescriptor(values, 'sample')!.get);
  // A class whose prototype has no constructor is known by that prototype.
  const prototypes = new Set([...functions.keys()].map((code) => Reflect.get(code, 'prototype') as unknown));
  return (holder): boolean =>
    functions.has(holder) ||
    prototypes.has(holder) ||
    (typeof holder === 'function' && Function.prototype.toString.call(holder) === dataGetter);
}
