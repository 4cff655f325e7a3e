// Which members of a collection a condition is about.
import { match } from '../../base/evaluate.js';
import { type Expression, labelsIn, pathsIn } from '../../base/expression.js';
import { formatPath, hasWildcard, type Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import type { Reading } from '../../base/walker.js';
import { normalizeCondition } from '../../console/condition.js';
import type { FrameView } from '../../recording/frame-view.js';
import type { Condition } from '../../recording/query/condition.js';
import { childrenOf, pathOf, read, readUnder, type ValueRef } from '../../recording/query/value-ref.js';
import { walk } from '../../recording/query/walk.js';
import type { Found } from '../types.js';
import { segmentOf } from './anchors.js';

const wildcardIn = (path: Path): number => path.findIndex(({ type }) => type === 'all');

/**
 * What to show for a condition that holds: its first value, or the member that matched if it reads several of that
 * member's fields.
 */
export function subjectOf(view: FrameView, condition: Condition, text: string): Omit<Found, 'frame'> {
  const wild = condition.paths.find(hasWildcard);
  const first = condition.paths.at(0);
  const matched = wild ? (condition.matches?.(view) ?? []) : first ? view.resolve(first) : [];
  const start = wild?.slice(0, wildcardIn(wild));
  const collection = start?.length ? view.resolve(start)[0]?.value : undefined;
  const memberOf = (ref: ValueRef): unknown =>
    lineOf(ref).find(({ parent }) => parent?.value === collection)?.entry!.key;
  const ofMembers = collection === undefined ? [] : matched.filter((ref) => ref.parent && memberOf(ref) !== undefined);
  const own = ofMembers.filter((ref) => memberOf(ref) === memberOf(ofMembers[0]));
  const ref = own.length > 0 ? holderOf(own) : matched.at(0);
  const isPlain = condition.paths.every((path) => !labelsIn(path).some(Boolean));
  return {
    path: ref && pathOf(view.reader, ref),
    ...(Number.isNaN(ref?.value) && { isNaN: true }),
    ...(isPlain && own.length < ofMembers.length && { ofOneMember: labelled(text, start!) }),
  };
}

/** The same condition, with one label for each `*` over this collection. */
function labelled(text: string, collection: Path): string {
  const label = (path: Path): Path =>
    isOver(path, collection)
      ? [...collection, { type: 'all', label: 'm' }, ...path.slice(collection.length + 1)]
      : path;
  return normalizeCondition({ normalize: label }, text);
}

function isOver(path: Path, collection: Path): boolean {
  return (
    wildcardIn(path) === collection.length && formatPath(path.slice(0, collection.length)) === formatPath(collection)
  );
}

/**
 * Everything in a frame for which a condition holds. With a `*`, it tries each member of the first collection. With
 * none, it tries each object, and a path that does not start at a root starts there.
 */
export function* matchesOf(view: FrameView, expression: Expression, limit: number): Task<string[]> {
  const paths = new Set<string>();
  for (const reading of readingsFor(view, expression)) {
    const own: ValueRef[] = [];
    const matched = match(expression, (path) => reading(path, own));
    const ofMember = matched?.filter((ref) => own.some((start) => lineOf(ref).includes(start)));
    if (matched?.length) paths.add(pathOf(view.reader, ofMember!.length > 0 ? holderOf(ofMember!) : matched[0]));
    if (paths.size === limit) break;
    yield;
  }
  return [...paths];
}

/** Reads a path for one candidate, and adds the candidate to `own` if the path starts there. */
type CandidateReader = (path: Path, own: ValueRef[]) => Reading<ValueRef>;

function* readingsFor(view: FrameView, expression: Expression): Generator<CandidateReader> {
  const { reader } = view;
  const paths = pathsIn(expression);
  const wild = paths.find(hasWildcard);
  const fields = new Set(wild ? [] : paths.filter((path) => view.resolve(path.slice(0, 1)).length === 0));
  const labels = new Set(paths.flatMap(labelsIn).filter(Boolean));
  const under = (start: ValueRef, rest: Path, own: ValueRef[]): Reading<ValueRef> => {
    own.push(start);
    return readUnder(reader, start, rest);
  };
  // Two labels may be two members of one collection, which only the whole condition can keep apart.
  if (wild ? labels.size > 1 || wildcardIn(wild) === 0 : fields.size === 0) return yield (path) => read(reader, path);
  if (!wild) {
    for (const object of walk(reader))
      if (object.parent) yield (path, own) => (fields.has(path) ? under(object, path, own) : read(reader, path));
    return;
  }
  const collection = wild.slice(0, wildcardIn(wild));
  const [label] = labelsIn(wild);
  for (const member of view.resolve(collection).flatMap((ref) => childrenOf(reader, ref))) {
    const fill = (each: Path[number]): Path[number] =>
      label && each.type === 'all' && each.label === label ? segmentOf(reader, member) : each;
    yield (path, own) =>
      isOver(path, collection) ? under(member, path.slice(collection.length + 1), own) : read(reader, path.map(fill));
  }
}

/** A ref and those above it, outermost first. */
function lineOf(ref: ValueRef): ValueRef[] {
  const line: ValueRef[] = [];
  for (let at: ValueRef | undefined = ref; at; at = at.parent) line.unshift(at);
  return line;
}

/** The innermost value that all of these are at or under. */
function holderOf(refs: readonly ValueRef[]): ValueRef {
  const [line, ...others] = refs.map(lineOf);
  const parts = line.findIndex((ref, at) => others.some((other) => other[at]?.entry?.key !== ref.entry?.key));
  return line[(parts < 0 ? line.length : Math.max(1, parts)) - 1];
}
