import { parsePath } from '../../base/path.js';
import { hasEntries, Kind } from '../../store/format.js';
import type { NodeReader } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import { editsIn } from '../query/read-notes.js';
import { childrenOf, follow, pathOf, type ValueRef } from '../query/value-ref.js';
import { isObject, type Line, valueText } from './outline.js';

const ARGUMENTS = parsePath('$args.*');
const ANSWERS = parsePath('$inputs.*.*');
const LOGS = parsePath('$logs.*');
const PLOTS = parsePath('$plots.*');
const ERROR = parsePath('$error');
const ACTION_FIELDS = ['held', 'pressed', 'released'];

/** A frame's arguments and answers. Buttons are written as held, pressed and released. */
export function inputLines(view: FrameView, previous: FrameView | undefined): Line[] {
  const { reader } = view;
  const inputsOf = (each: FrameView): Map<string, ValueRef> =>
    new Map([...each.resolve(ARGUMENTS), ...each.resolve(ANSWERS)].map((ref) => [pathOf(each.reader, ref), ref]));
  const earlier = previous && inputsOf(previous);
  return [...inputsOf(view)].map(([path, ref]): Line => {
    // An ActionState knows its own edges, and sees taps that are shorter than a tick.
    const actions = ACTION_FIELDS.map((name) => buttonsDown(reader, field(reader, ref, name)));
    if (!actions.includes(undefined) && childrenOf(reader, ref).length === actions.length)
      return [path, buttonText(actions)];
    const held = buttonsDown(reader, ref);
    if (!held) return [path, valueText(reader, ref)];
    const before = previous ? (buttonsDown(previous.reader, earlier!.get(path)) ?? []) : held;
    return [path, buttonText([held, without(held, before), without(before, held)])];
  });
}

/** A frame's edits, its logs and what its update threw. */
export function eventLines(view: FrameView): Line[] {
  const { reader } = view;
  const text = (ref: ValueRef, name: string): string => {
    const found = field(reader, ref, name);
    if (typeof found?.value === 'string' && name !== 'data') return found.value;
    return found?.value === undefined ? '' : valueText(reader, found);
  };
  const errors = view.resolve(ERROR).filter(({ value }) => value !== undefined);
  return [
    ...(editsIn(view) ?? []).map((edit): Line => ['edit', edit]),
    ...view.resolve(LOGS).map((log): Line => ['log', `${text(log, 'message')} ${text(log, 'data')}`.trimEnd()]),
    ...errors.map((error): Line => ['threw', `${text(error, 'name')}: ${text(error, 'message')}`]),
  ];
}

export function plotLines(view: FrameView): Line[] {
  return view.resolve(PLOTS).map((plot): Line => [pathOf(view.reader, plot), valueText(view.reader, plot)]);
}

function field(reader: NodeReader, ref: ValueRef, name: string): ValueRef | undefined {
  return follow(reader, ref, { type: 'name', name })[0];
}

/** The true fields of an object of booleans, or the members of a Set of strings. Undefined for anything else. */
function buttonsDown(reader: NodeReader, ref: ValueRef | undefined): string[] | undefined {
  if (!ref || !isObject(reader, ref.value) || !hasEntries(reader.kind(ref.value))) return undefined;
  const kind = reader.kind(ref.value);
  const children = childrenOf(reader, ref);
  if (kind === Kind.Set)
    return children.every(({ value }) => typeof value === 'string')
      ? children.map(({ value }) => String(value))
      : undefined;
  const areFlags = children.every(({ entry, value }) => typeof value === 'boolean' && typeof entry!.key === 'string');
  return areFlags && kind !== Kind.Array
    ? children.filter(({ value }) => value).map(({ entry }) => String(entry!.key))
    : undefined;
}

function without(all: readonly string[], some: readonly string[]): string[] {
  const left = new Set(some);
  return all.filter((name) => !left.has(name));
}

function buttonText(lists: readonly (string[] | undefined)[]): string {
  const parts = lists.flatMap((names, index) =>
    names!.length > 0 ? `${ACTION_FIELDS[index]} ${names!.join(', ')}` : [],
  );
  return parts.join('; ') || 'nothing held';
}
