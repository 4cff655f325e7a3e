import { describeType } from './live-coerce.js';
import type { Edit } from './live-edits.js';
import { Data, isData, isJsonObject, type Json, toJson } from './live-json.js';
import type { LivePlace, LiveReader } from './live-places.js';
import type { LiveState } from './live-state.js';
import { parseFormula } from './live-text.js';

/** A new member takes after the last one, so `text` may give only some of its fields, or be empty. */
export function planInsert(state: LiveState, place: LivePlace, text: string, key?: string | number): Edit {
  const { reader, planner } = state;
  const like = lastOf(reader, place);
  const given = text ? parseFormula(text, state)(like?.value)[0] : undefined;
  const member =
    given instanceof Data || !text ? newMember(state, place, like, (given as Data | undefined)?.json) : given;
  if (place.kind !== 'map' && place.kind !== 'object')
    return planner.append(place, [member], key === undefined ? undefined : Number(key));
  if (key === undefined) planner.refuse(place, 'keeps its members by key. Give the new one a key.');
  const stored = typeof like?.key === 'number' && /^-?\d+$/.test(String(key)) ? Number(key) : key;
  if (reader.follow(place, { type: 'key', key: stored }).length > 0)
    planner.refuse(place, `already has the key ${JSON.stringify(stored)}. Choose another.`);
  return planner.put(place, stored, member);
}

function lastOf(reader: LiveReader, place: LivePlace): LivePlace | undefined {
  const [last] = place.kind === 'array' ? reader.follow(place, { type: 'key', key: -1 }) : [];
  return last?.slot === 'index'
    ? last
    : (place.kind === 'object' ? reader.fields(place) : reader.members(place)).at(-1);
}

function newMember(state: LiveState, owner: LivePlace, like: LivePlace | undefined, json: Json | undefined): unknown {
  const { reader, planner, builder } = state;
  const path = `${reader.pathOf(owner)}.new`;
  if (json === undefined && !like)
    planner.refuse(owner, `is ${describeType(owner.value)} with no member to copy. Give the new one as JSON.`);
  if (like?.kind !== 'object' || !(json === undefined || isJsonObject(json)))
    return builder.build(json ?? toJson(reader, like!), like, path);
  const fields = reader.fields(like).filter(isData);
  const copies = fields.map((field) => copyOf(state, field));
  const copied = Object.fromEntries(fields.map(({ key }, index) => [key, copies[index] ?? null])) as object;
  const member = builder.build({ ...copied, ...json }, like, path) as object;
  const shared = fields.filter(
    ({ key }, index) => copies[index] === undefined && !Object.hasOwn(json ?? {}, key as string),
  );
  for (const field of shared)
    planner.replace(reader.follow(state.placeFor(member), reader.stepTo(field))[0], field.value).run(member);
  return member;
}

/** Undefined for a link back to the world, say, which the new member shares with the old. */
function copyOf({ reader }: LiveState, place: LivePlace): Json | undefined {
  try {
    return toJson(reader, place);
  } catch {
    return undefined;
  }
}
