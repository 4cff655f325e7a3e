import { TickbackError } from '../../base/errors.js';
import { type Expression, parseExpression } from '../../base/expression.js';
import { hasWildcard, parsePath, type Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { normalizeCondition } from '../../console/condition.js';
import { childRef, pathOf, type ValueRef } from '../../recording/query/value-ref.js';
import { walk } from '../../recording/query/walk.js';
import { holdsValues, HOLE } from '../../store/format.js';
import { Node } from '../../store/node-reader.js';
import type { ResultOf } from '../inspector.js';
import { matchesOf } from './members.js';
import { anchorOf } from './anchors.js';
import { textOf } from './describe.js';
import { refAt } from './slots.js';
import { spellPath } from './spelling.js';
import type { FramePair } from './views.js';

const MAX_MATCHES = 300;
const COMPARISON = /[<>=]|\sis\s/i;

export function* search(frames: FramePair, text: string): Task<ResultOf<'search'>> {
  const { reader } = frames.now;
  const condition = conditionIn(frames, text);
  if (condition) {
    const found = yield* matchesOf(frames.now, condition, MAX_MATCHES + 1);
    // Text such as `a > b` may also be part of a string.
    if (found.length > 0) return { paths: found.slice(0, MAX_MATCHES), more: found.length > MAX_MATCHES };
  }
  const wanted = text.trim().toLowerCase();
  const named = refsNamed(frames, text);
  const paths = new Set(named.slice(0, MAX_MATCHES).map((ref) => pathOf(reader, ref)));
  if (named.length > 0 && /[.[#$]/.test(text)) return { paths: [...paths], more: named.length > MAX_MATCHES };
  // A path can match only if its last key contains the last word, which saves printing the path of most keys.
  const lastWord = wanted.slice(wanted.lastIndexOf('.') + 1);

  function matches(ref: ValueRef): boolean {
    if (textOf(reader, ref.value).toLowerCase().includes(wanted)) return true;
    if (!textOf(reader, ref.entry!.key).toLowerCase().includes(lastWord)) return false;
    return lastWord === wanted || pathOf(reader, ref).toLowerCase().includes(wanted);
  }

  for (const owner of walk(reader)) {
    const count = holdsValues(reader.kind(owner.value)) ? reader.entryCount(owner.value) : 0;
    for (let index = 0; index < count; index++) {
      const ref = childRef(reader, owner, reader.entry(owner.value, index));
      if (ref.value !== HOLE && matches(ref)) {
        if (paths.size === MAX_MATCHES) return { paths: [...paths], more: true };
        paths.add(pathOf(reader, ref));
      }
      if (index % 64 === 0) yield;
    }
  }
  return { paths: [...paths], more: false };
}

function refsNamed({ now }: FramePair, text: string): ValueRef[] {
  const typed = attempt(() => parsePath(text));
  // A lone word is looked for everywhere, so it needs no root.
  return (typed && attempt(() => now.resolve(typed.length > 1 ? spellPath(now, typed) : typed))) ?? [];
}

/** Only a path with a `*` gets its root. Any other may be the field of a member: `hp < 3`. */
function conditionIn({ now }: FramePair, text: string): Expression | undefined {
  if (!COMPARISON.test(text)) return undefined;
  const normalize = (path: Path): Path => (hasWildcard(path) ? spellPath(now, path) : path);
  return attempt(() => parseExpression(normalizeCondition({ normalize }, text)));
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    // Text that is neither a path nor a condition can still be searched for.
    if (error instanceof TickbackError) return undefined;
    throw error;
  }
}

export function* locate(frames: FramePair, text: string): Task<ResultOf<'locate'>> {
  const { reader } = frames.now;
  let ref = refAt(frames, text);
  if (!ref) return null;
  const below: ValueRef[] = [];
  let start = ref;
  for (; start.parent; start = start.parent) below.unshift(start);
  if (parsePath(text)[0].type === 'node' && start.value instanceof Node) {
    for (const reached of walk(reader)) {
      if (reached.value === start.value) {
        ref = below.reduce((parent, { entry }) => childRef(reader, parent, entry!), reached as ValueRef);
        break;
      }
      yield;
    }
  }
  const ancestors: string[] = [];
  for (let above = ref.parent; above?.parent; above = above.parent) ancestors.unshift(pathOf(reader, above));
  const path = pathOf(reader, ref);
  return { path, anchor: anchorOf(frames, ref, path), ancestors };
}
