class RecordedEffect {}

/**
 * Pixi pools a removed mask's or filter's effect by its `constructor`, and would hand it to another container after a
 * rewind had given it back to the first. Under this class it goes to a pool that nothing draws from.
 */
export function keepOutOfPool(effect: object): void {
  Object.defineProperty(effect, 'constructor', { value: RecordedEffect, configurable: true });
}
