import type { Builder } from './builder.js';
import { describeType } from './coerce.js';
import { parseFormula, type Scope } from './formula.js';
import { Data, isData, isJsonObject, type Json, toJson } from './json.js';
import type { LiveReader, LiveRef } from './live-reader.js';
import type { Edit, EditPlanner } from './planner.js';

/** The part of LiveState that an insert needs. */
interface Editor extends Scope {
  readonly reader: LiveReader;
  readonly planner: EditPlanner;
  readonly builder: Builder;
  refFor(value: unknown): LiveRef;
}

/** A new member is modelled on `model`, or else on the last one, so `text` may give only some of its fields, or be empty. */
export function planInsert(state: Editor, ref: LiveRef, text: string, key?: string | number, model?: LiveRef): Edit {
  const { reader, planner } = state;
  const like = model ?? lastOf(reader, ref);
  const given = text ? parseFormula(text, state)(like?.value)[0] : undefined;
  const member =
    given instanceof Data || !text ? newMember(state, ref, like, (given as Data | undefined)?.json) : given;
  if (ref.kind !== 'map' && ref.kind !== 'object')
    return planner.append(ref, [member], key === undefined ? undefined : Number(key));
  if (key === undefined) planner.refuse(ref, 'keeps its members by key. Give the new one a key.');
  const stored = typeof like?.key === 'number' && /^-?\d+$/.test(String(key)) ? Number(key) : key;
  if (reader.follow(ref, { type: 'key', key: stored }).length > 0)
    planner.refuse(ref, `already has the key ${JSON.stringify(stored)}. Choose another.`);
  return planner.put(ref, stored, member);
}

function lastOf(reader: LiveReader, ref: LiveRef): LiveRef | undefined {
  const [last] = ref.kind === 'array' ? reader.follow(ref, { type: 'key', key: -1 }) : [];
  return last?.slot === 'index' ? last : (ref.kind === 'object' ? reader.fields(ref) : reader.members(ref)).at(-1);
}

function newMember(state: Editor, owner: LiveRef, like: LiveRef | undefined, json: Json | undefined): unknown {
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
    planner.replace(reader.follow(state.refFor(member), reader.segmentTo(field))[0], field.value).run(member);
  return member;
}

/** Undefined for what JSON cannot copy, such as a link back to the world. The new member shares that with the old. */
function copyOf({ reader }: Editor, ref: LiveRef): Json | undefined {
  try {
    return toJson(reader, ref);
  } catch {
    return undefined;
  }
}
