// Over half of the objects in a contact are working space for the solver, which sets all of it before reading any. It is
// not recorded, and a contact that ends gives it up, so that the history does not keep it alive.
import type { World } from 'planck';
import type { PlanckModule } from './names.js';

type Fields = Record<string, unknown>;

export function isSolverScratch(key: PropertyKey): boolean {
  return typeof key === 'string' && (key === 'm_impulse' || key.startsWith('v_') || key.startsWith('p_'));
}

export function dropScratch(contact: object): void {
  const fields = contact as Fields;
  for (const key of Object.keys(fields))
    if (isSolverScratch(key) && typeof fields[key] === 'object') fields[key] = null;
}

/** For the contacts that a restore has brought back, or has rebuilt from a file. */
export function renewScratch(world: World, { Contact }: PlanckModule): void {
  for (let contact = world.getContactList(); contact; contact = contact.getNext()) {
    if (Reflect.get(contact, 'm_impulse')) continue;
    Object.assign(contact, Object.fromEntries(Object.entries(new Contact()).filter(([key]) => isSolverScratch(key))));
    (Reflect.get(contact, 'm_impulse') as Fields).contact = contact;
  }
}
