import { parsePath, type Path } from '../../base/path.js';
import type { LiveState } from '../../edit/live-state.js';
import { getterOf, type Roots } from '../state/quick-paths.js';
import { copierOf, type Input } from './input.js';

/** Returns a function that does the work of a game's key handlers: it puts a value at each of these paths. */
export function writerOf(paths: readonly string[], live: LiveState, roots: Roots): (writes: Input['writes']) => void {
  const writers = paths.map((text) => {
    const path = parsePath(text);
    const [ref] = live.resolve(path, 1);
    const read = ref && getterOf(ref, roots);
    return (writes: Input['writes']): void => {
      if (!read || !Object.is(read(), writes[text])) write(live, path, copierOf(writes[text])());
    };
  });
  return (writes) => {
    for (let index = 0; index < writers.length; index++) writers[index](writes);
  };
}

function write(live: LiveState, path: Path, value: unknown): void {
  const [ref] = live.resolve(path, 1);
  const held = ref && live.valueAt(ref);
  if (held instanceof Set && value instanceof Set) {
    held.clear();
    for (const key of value) held.add(key);
  } else if (Array.isArray(held) && Array.isArray(value)) held.splice(0, held.length, ...value);
  else if (ref) live.apply([live.planner.replace(ref, value)]);
  else if (value !== undefined && path.length > 1) {
    // A handler adds the field of a key when that key is first pressed.
    const [owner] = live.resolve(path.slice(0, -1), 1);
    const last = path[path.length - 1];
    const key = last.type === 'name' ? last.name : last.type === 'key' && last.key;
    if (owner?.kind) live.apply([live.planner.put(owner, key, value)]);
  }
}
