// The console's rule for a typed path, in a recorded frame: the root may be left out, and letter case is corrected.
import { TickbackError } from '../../base/errors.js';
import { formatPath, parsePath, type Path, type Segment } from '../../base/path.js';
import { normalizeCondition } from '../../console/condition.js';
import { matching, nearest, ownersOf } from '../../console/nearest.js';
import { nameIn } from '../../console/paths.js';
import type { FrameView } from '../../recording/frame-view.js';
import { childrenOf, follow, topOf, type ValueRef } from '../../recording/query/value-ref.js';
import { holdsValues, isObjectKind, Kind } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';

/** How many members of a long list are searched for a name. */
const MAX_SAMPLED = 500;

export function spellPath(view: FrameView, typed: Path): Path {
  const { reader } = view;
  const path = [...rooted(view, typed)];
  let owners = view.resolve(path.slice(0, 1));
  for (let at = 1; at < path.length && owners.length > 0; at++) {
    const reached = (): ValueRef[] => owners.flatMap((owner) => follow(reader, owner, path[at])).slice(0, MAX_SAMPLED);
    const name = reached().length === 0 ? nameIn(path[at]) : undefined;
    const meant = name === undefined ? undefined : matching(name, namesIn(reader, owners));
    if (meant !== undefined) path[at] = path[at].type === 'key' ? { type: 'key', key: meant } : named(meant);
    owners = reached();
  }
  return path;
}

export function spellText(view: FrameView, typed: string): string {
  return formatPath(spellPath(view, parsePath(typed)));
}

export function spellCondition(view: FrameView, typed: string): string {
  return normalizeCondition({ normalize: (path) => spellPath(view, path) }, typed);
}

/** Refuses a path that the frame lacks, if it is close to one that the frame has. */
export function refuseMisspelt(view: FrameView, path: Path): void {
  const { reader } = view;
  let reached = path.length;
  while (reached > 0 && view.resolve(path.slice(0, reached)).length === 0) reached--;
  const name = nameIn(path.at(reached));
  if (name === undefined || /^-?\d+$/.test(name)) return;
  // A key of a Map or a table may well be one that has yet to come.
  const hasFields = ({ value }: ValueRef): boolean => value instanceof Node && reader.kind(value) === Kind.Object;
  const owners =
    reached > 0
      ? view.resolve(path.slice(0, reached)).slice(0, MAX_SAMPLED).filter(hasFields)
      : [topOf(reader), ...openRoots(reader)];
  const meant = nearest(name, namesIn(reader, owners));
  if (meant === undefined) return;
  const mended = spellPath(view, [...path.slice(0, reached), named(meant), ...path.slice(reached + 1)]);
  const message = `There is no ${formatPath(path.slice(0, reached + 1))}. Did you mean ${formatPath(mended)}?`;
  throw new TickbackError('PATH_NOT_FOUND', message, { path: formatPath(path), frame: view.frame });
}

function rooted(view: FrameView, typed: Path): Path {
  const { reader } = view;
  const name = nameIn(typed[0]);
  if (name === undefined || view.resolve(typed.slice(0, 1)).length > 0) return typed;
  const root = matching(name, namesIn(reader, [topOf(reader)]));
  if (root !== undefined) return [named(root), ...typed.slice(1)];
  const owners = ownersOf(name, openRoots(reader), (each) => namesIn(reader, [each]));
  const starts = owners.map(({ entry }) => [named(String(entry!.key)), typed[0]]);
  if (starts.length > 1)
    throw new TickbackError('PATH_NOT_FOUND', `${name} could be ${starts.map(formatPath).join(' or ')}. Say which.`);
  return starts.length === 1 ? [...starts[0], ...typed.slice(1)] : typed;
}

/** The roots that are objects with fields. Those fields may start a path. */
function openRoots(reader: NodeReader): ValueRef[] {
  const isOpen = ({ value }: ValueRef): boolean => value instanceof Node && isObjectKind(reader.kind(value));
  return childrenOf(reader, topOf(reader)).filter(isOpen);
}

function namesIn(reader: NodeReader, owners: readonly ValueRef[]): Set<string> {
  const withKeys = owners.filter(({ value }) => value instanceof Node && holdsValues(reader.kind(value)));
  const keys = withKeys.flatMap((owner) => childrenOf(reader, owner)).map(({ entry }) => entry!.key);
  return new Set(keys.filter((key) => typeof key === 'string'));
}

function named(name: string): Segment {
  return { type: 'name', name };
}
