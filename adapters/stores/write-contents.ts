import { type Container, type Contents, isAccessor } from './containers.js';

const INDEX = /^(?:0|[1-9]\d{0,8})$/;

/** Turns what a container holds now into what is wanted, order included, and writes only what differs. */
export function writeContents(container: Container, target: object, now: Contents, wanted: Contents): void {
  const isList = container.form === 'array' || container.form === 'box';
  if (isList) return writeList(container, target, now, wanted);
  const staying = stayingKeys(container, now, wanted);
  for (const key of now.keys) if (!staying.has(key)) container.remove(target, key);
  wanted.keys.forEach((key, index) => {
    const value = wanted.values[index];
    if (!staying.has(key)) container.add(target, key, value, wanted);
    else if (!Object.is(staying.get(key), value)) container.set(target, key, value);
  });
}

function writeList(container: Container, target: object, now: Contents, wanted: Contents): void {
  if (now.values.length > wanted.values.length) container.remove(target, wanted.values.length);
  wanted.values.forEach((value, index) => {
    if (index >= now.values.length) container.add(target, index, value, wanted);
    else if (!Object.is(now.values[index], value)) container.set(target, index, value);
  });
}

/**
 * The keys that need not move, with their present values. The only way to move a key is to remove it and append it.
 * An object's index keys sort themselves, and its strings and its symbols each keep an order of their own.
 */
function stayingKeys({ form }: Container, now: Contents, wanted: Contents): Map<unknown, unknown> {
  const positions = new Map(now.keys.map((key, index) => [key, index]));
  const staying = new Map<unknown, unknown>();
  const lastPositions = { string: -1, symbol: -1 };
  wanted.keys.forEach((key, index) => {
    const position = positions.get(key) ?? -1;
    const value = now.values[position];
    const hasAccessor = isAccessor(now.descriptors?.get(key)) || isAccessor(wanted.descriptors?.get(key));
    let stays = position >= 0 && (!hasAccessor || value === wanted.values[index]);
    if (!(form === 'object' && typeof key === 'string' && INDEX.test(key))) {
      const order = form === 'object' && typeof key === 'symbol' ? 'symbol' : 'string';
      stays &&= position > lastPositions[order];
      lastPositions[order] = stays ? position : Infinity;
    }
    if (stays) staying.set(key, value);
  });
  return staying;
}
