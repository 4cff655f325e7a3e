// Reads a history's inputs in the form in which they can be given to the game again.
import { formatPath, parsePath } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { type FrameView, MovingView, type Source } from '../../recording/frame-view.js';
import { diffRefs } from '../../recording/query/diff.js';
import { topOf } from '../../recording/query/value-ref.js';
import { detach } from '../../store/detach.js';
import { External, Handle, hasShape, Kind, Op } from '../../store/format.js';
import { Node, type Value } from '../../store/node-reader.js';
import { type Input, keepByReference } from './input.js';

/** A game that has more is drawing or loading between its updates, and not taking keys. */
const MAX_WRITTEN_PATHS = 64;
const NOTHING = Object.freeze({});

/** By frame. A frame that ran no update, or that a damaged file has lost, has none. */
export type RecordedInputs = Map<number, Input>;

/** The arguments and answers of each frame. */
export function* readInputs(source: Source): Task<RecordedInputs> {
  const { ring } = source;
  const view = new MovingView(source);
  const inputs: RecordedInputs = new Map();
  for (let frame = ring.first; frame <= ring.last; frame++) {
    if (!ring.chunkAt(frame)) continue;
    const args = revive(view.at(frame), view.note('args'));
    if (!Array.isArray(args)) continue;
    const answers = revive(view, view.note('inputs'));
    inputs.set(frame, {
      args,
      answers: answers instanceof Map ? (Object.fromEntries(answers) as Input['answers']) : NOTHING,
      writes: NOTHING,
      elapsed: Math.max(0, Number(view.note('frameTime')) || 0),
    });
    yield;
  }
  return inputs;
}

/** For a game whose handlers write to its state: adds what they had left there at the start of each update. */
export function* addWrites(source: Source, inputs: RecordedInputs): Task<void> {
  const written = new Set<string>();
  const before = new MovingView(source);
  yield* beforeEachUpdate(source, (view, wasWritten) => {
    if (!wasWritten || written.size > MAX_WRITTEN_PATHS) return;
    before.at(view.frame - 1);
    for (const { path } of diffRefs(before, view, [[topOf(before.reader), topOf(view.reader)]]))
      written.add(wholeCollection(view, path));
  });
  if (written.size === 0 || written.size > MAX_WRITTEN_PATHS) return;
  const paths = [...written].map((text) => [text, parsePath(text)] as const);
  yield* beforeEachUpdate(source, (view) => {
    const writes = Object.fromEntries(paths.map(([text, path]) => [text, view.copy(view.resolve(path)[0]?.value)]));
    inputs.set(view.frame, { ...inputs.get(view.frame)!, writes });
  });
  let last: Input['writes'] = NOTHING;
  for (const [frame, input] of inputs) {
    if (input.writes === NOTHING) inputs.set(frame, { ...input, writes: last });
    else last = input.writes;
  }
}

/** The last frame before whose update something wrote to the state, such as the console or a server's handler. */
export function* lastOutsideWrite(source: Source): Task<number | undefined> {
  let last: number | undefined;
  yield* beforeEachUpdate(source, ({ frame }, wasWritten) => {
    if (wasWritten) last = frame;
  });
  return last;
}

/** The first frame in which an `afterUpdate` hook wrote to the state. */
export function* firstHookWrite(source: Source): Task<number | undefined> {
  let first: number | undefined;
  yield* beforeEachUpdate(source, undefined, (frame) => (first ??= frame));
  return first;
}

/** Shows each frame as it was between its outside writes and its update. */
function* beforeEachUpdate(
  source: Source,
  visit: ((view: FrameView, wasWritten: boolean) => void) | undefined,
  onHookWrite?: (frame: number) => void,
): Task<void> {
  const { ring } = source;
  const view = new MovingView(source);
  let wasWritten: boolean;
  const listener = { willChange: (handle: number): boolean => (wasWritten ||= isOfGame(view, handle)) };
  for (let frame = ring.first + 1; frame <= ring.last; frame++) {
    // Outside writes are known only where the frame before has its state.
    if (!ring.storesState(frame - 1) || !ring.chunkAt(frame)) continue;
    const { cursor } = view.at(frame - 1, ring);
    wasWritten = false;
    let op = cursor.advance(listener);
    view.frame = frame;
    if (op === Op.UpdateStart) visit?.(view, wasWritten);
    wasWritten = false;
    while (op !== Op.End) op = cursor.advance(op === Op.UpdateEnd ? listener : undefined);
    if (wasWritten) onHookWrite?.(frame);
    yield;
  }
}

/** False for a plot, a log or another note, and for a node that is yet to be made. */
function isOfGame({ reader }: FrameView, handle: number): boolean {
  if (handle === Handle.Notes || handle >= reader.dictionary.rowCount) return false;
  return hasShape(reader.dictionary.kind(handle)) && reader.shape(reader.value(handle) as Node).mode !== 'copy';
}

/** A Set of keys or a queue of commands is one input, wherever in it the change was. */
function wholeCollection(view: FrameView, text: string): string {
  const owner = parsePath(text).slice(0, -1);
  const node = owner.length > 0 ? view.resolve(owner)[0]?.value : undefined;
  const kind = node instanceof Node ? view.reader.kind(node) : undefined;
  return kind === Kind.Set || kind === Kind.Array ? formatPath(owner) : text;
}

/** A copy that has its classes, and refers to the game's own objects where the original did. */
function revive({ reader, source, frame }: FrameView, value: Value): unknown {
  const live = (node: Node): unknown => {
    const isExternal = reader.kind(node) === Kind.External;
    if (!isExternal && reader.shape(node).mode === 'copy') return undefined;
    const found = source.liveValue?.(reader.dictionary, node.handle, frame);
    if (isExternal && reader.external(node).type >= External.BuiltIn) return (found as { prototype: object }).prototype;
    keepByReference(found);
    return found;
  };
  return detach(reader, value, { live, withClasses: true });
}
