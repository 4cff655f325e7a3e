// Keeps a pin on the entities that its path named when it was set, wherever their lists move them.
import { ecsOf, livesByRow } from '../base/ecs.js';
import type { Path, Segment } from '../base/path.js';
import { isImmutable } from '../edit/drafts.js';
import { countOf, type LiveReader, type LiveRef } from '../edit/live-reader.js';
import { refuse } from './line.js';
import type { Paths } from './paths.js';

/** A pin looks once as it is set, and again after the next update. */
const LOOKS_TO_FIRST_UPDATE = 2;

/** Finds one member again in what holds it. Undefined once that member is gone. */
export type Follower = (owner: LiveRef) => LiveRef | undefined;

/** An object in a list or under a numeric id is followed, and so is an ECS entity's row. All else is found by its key. */
export function followerOf(reader: LiveReader, ref: LiveRef): Follower {
  const byKey = keyFollower(reader, ref);
  const isListed = typeof ref.key === 'number' || (typeof ref.key === 'string' && /^\d+$/.test(ref.key));
  if (!ref.parent || !isListed) return byKey;
  const isRow = ref.slot === 'index' && ref.parent.slot !== 'index' && livesOf(reader, ref.parent) !== undefined;
  if (isRow) return rowFollower(reader, ref, byKey);
  // Each edit replaces the objects of an immutable store, and a copy's objects stand for places.
  const hasIdentity = ref.kind !== undefined && !isImmutable(ref) && ref.policy.mode !== 'copy';
  return hasIdentity ? objectFollower(reader, ref, byKey) : byKey;
}

function keyFollower(reader: LiveReader, ref: LiveRef): Follower {
  const segment = reader.segmentTo(ref);
  return (owner) => reader.follow(owner, segment).at(0);
}

function rowFollower(reader: LiveReader, { key, parent }: LiveRef, byKey: Follower): Follower {
  const lifeIn = (column: LiveRef): unknown => livesOf(reader, column)?.(key as number)?.value;
  const life = lifeIn(parent!);
  return (owner) => (!life || lifeIn(owner) === life ? byKey(owner) : undefined);
}

/** Each walk makes its refs anew, so the followers of one list's members share a reading of it, and the next walk takes another. */
function oncePerRef<T>(read: (reader: LiveReader, owner: LiveRef) => T): typeof read {
  const known = new WeakMap<LiveRef, T>();
  return (reader, owner) => known.get(owner) ?? known.set(owner, read(reader, owner)).get(owner)!;
}

/** Undefined for a list that is no column of an ECS. */
const livesOf = oncePerRef((reader, column) => {
  const ecs = ecsOf(reader, column);
  return ecs && livesByRow(reader, ecs);
});

const outlineOf = oncePerRef((reader, owner) => {
  const [first, second] = reader.children(owner);
  return { size: countOf(owner), firstValues: [first?.value, second?.value] };
});

/** By value. One that is listed twice has its first place. */
const partsOf = oncePerRef(
  (reader, owner) => new Map([...reader.children(owner)].reverse().map((part) => [part.value, part])),
);

function objectFollower(reader: LiveReader, { value, parent }: LiveRef, byKey: Follower): Follower {
  const { size, firstValues } = outlineOf(reader, parent!);
  let atLastPlace = byKey;
  let looks = 0;
  let isMadeAnew = false;
  return (owner) => {
    looks++;
    const expected = atLastPlace(owner);
    if (isMadeAnew || expected?.value === value) return expected;
    const parts = partsOf(reader, owner);
    const moved = parts.get(value);
    if (moved) {
      atLastPlace = keyFollower(reader, moved);
      return moved;
    }
    // Some games make all their objects anew in each update. There the index is all that there is to go by.
    const isAllNew = outlineOf(reader, owner).size === size && !firstValues.some((each) => parts.has(each));
    isMadeAnew = isAllNew && looks <= LOOKS_TO_FIRST_UPDATE;
    return isMadeAnew ? expected : undefined;
  };
}

/** `scores.-1` means whichever is last. */
function isFromTheEnd(segment: Segment): boolean {
  return (segment.type === 'name' ? Number(segment.name) : segment.type === 'key' ? Number(segment.key) : 0) < 0;
}

/** Gives a function for the path that leads to the same entities now. It throws if another has taken the place of one. */
export function followPath({ state }: Paths, path: Path): () => Path {
  const { reader } = state;
  const open = path.findIndex((segment) => segment.type === 'all' || isFromTheEnd(segment));
  const steps: { follow: Follower; name: string; key?: unknown }[] = [];
  let ref = open === 0 ? undefined : state.resolve(path.slice(0, 1)).at(0);
  for (const segment of path.slice(1, open < 0 ? undefined : open)) {
    ref &&= reader.follow(ref, segment).at(0);
    if (ref) steps.push({ follow: followerOf(reader, ref), name: reader.pathOf(ref) });
  }
  let current = path;
  return () => {
    let owner = state.resolve(path.slice(0, 1), 1).at(0);
    for (const [index, step] of steps.entries()) {
      const found: LiveRef | undefined = owner?.kind && step.follow(owner);
      if (!found) {
        if (owner && reader.follow(owner, current[index + 1]).length > 0)
          refuse(`What was at ${step.name} is gone, and another has its place.`);
        break;
      }
      if (found.key !== step.key)
        current = current.map((each, at) => (at === index + 1 ? reader.segmentTo(found) : each));
      [owner, step.key] = [found, found.key];
    }
    return current;
  };
}
