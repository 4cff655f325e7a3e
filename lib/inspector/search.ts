import { TickbackError } from '../base/errors.js';
import { parsePath } from '../base/path.js';
import { HOLE, Kind, Node } from '../recording/nodes.js';
import { childPlace, pathOf, type Place } from '../recording/place.js';
import { walk } from '../recording/walk.js';
import { textOf } from './describe.js';
import type { ResultOf } from './inspector.js';
import type { Job } from './slices.js';
import { anchorOf, placeAt } from './slots.js';
import type { Moment } from './views.js';

const MAX_MATCHES = 300;

export function* search(moment: Moment, text: string): Job<ResultOf<'search'>> {
  const { reader } = moment.now;
  const wanted = text.trim().toLowerCase();
  const named = placesNamed(moment, text);
  const paths = new Set(named.slice(0, MAX_MATCHES).map((place) => pathOf(reader, place)));
  if (named.length > 0 && /[.[#$]/.test(text)) return { paths: [...paths], more: named.length > MAX_MATCHES };
  // Only a key that holds the last word can end a path that holds them all, and most keys need no path printed.
  const lastWord = wanted.slice(wanted.lastIndexOf('.') + 1);

  function matches(place: Place): boolean {
    if (textOf(reader, place.value).toLowerCase().includes(wanted)) return true;
    if (!textOf(reader, place.entry!.key).toLowerCase().includes(lastWord)) return false;
    return lastWord === wanted || pathOf(reader, place).toLowerCase().includes(wanted);
  }

  for (const owner of walk(reader)) {
    const count = reader.kind(owner.value) < Kind.View ? reader.entryCount(owner.value) : 0;
    for (let index = 0; index < count; index++) {
      const place = childPlace(reader, owner, reader.entry(owner.value, index));
      if (place.value !== HOLE && matches(place)) {
        if (paths.size === MAX_MATCHES) return { paths: [...paths], more: true };
        paths.add(pathOf(reader, place));
      }
      if (index % 64 === 0) yield;
    }
  }
  return { paths: [...paths], more: false };
}

function placesNamed({ now }: Moment, text: string): Place[] {
  try {
    return now.resolve(parsePath(text));
  } catch (error) {
    // What is no path is still text to look for.
    if (error instanceof TickbackError) return [];
    throw error;
  }
}

export function* locate(moment: Moment, text: string): Job<ResultOf<'locate'>> {
  const { reader } = moment.now;
  let place = placeAt(moment, text);
  if (!place) return null;
  const below: Place[] = [];
  let start = place;
  for (; start.parent; start = start.parent) below.unshift(start);
  if (parsePath(text)[0].type === 'node' && start.value instanceof Node) {
    for (const reached of walk(reader)) {
      if (reached.value === start.value) {
        place = below.reduce((parent, { entry }) => childPlace(reader, parent, entry!), reached as Place);
        break;
      }
      yield;
    }
  }
  const ancestors: string[] = [];
  for (let above = place.parent; above?.parent; above = above.parent) ancestors.unshift(pathOf(reader, above));
  const path = pathOf(reader, place);
  return { path, anchor: anchorOf(moment, place, path), ancestors };
}
