import { engineName } from '../base/engine.js';
import { describe } from '../base/errors.js';
import type { FrameView } from '../recording/frame-view.js';
import { engineAt } from '../recording/origin.js';
import { pathOf } from '../recording/query/value-ref.js';
import { walk } from '../recording/query/walk.js';
import { describeExternal } from '../store/detach.js';
import { External, Kind } from '../store/format.js';
import type { InputFeeder } from './input-feeder.js';
import type { Divergence } from './result.js';

const UNTRACKED =
  'The update probably depends on untracked state, such as a closure variable, a #private field or a global: track or bind it, or pass it in as an input. If the code has changed since the recording, replay with compare: false.';

/** The likely causes of a divergence in the frame that has just run, the likeliest first. */
export function hintFor(
  feeder: InputFeeder,
  divergence: Divergence,
  threw: boolean,
  usedGlobals: readonly string[],
  recordsOutsideWrites: boolean,
): string {
  const hints: string[] = [];
  if (threw !== (feeder.view.note('error') !== undefined))
    hints.push(`The update threw only ${threw ? 'in the replay' : 'when it was recorded'}.`);
  if (usedGlobals.length > 0) {
    hints.push(
      `The update uses ${usedGlobals.join(' and ')}, which is not recorded: use rewind.random() and rewind.now(), or set patchGlobals: true.`,
    );
  }
  const uncopied = uncopiedInput(feeder.view);
  if (uncopied) hints.push(`${uncopied} is kept by reference, so changes inside it are not logged: pass plain data.`);
  const written = feeder.writtenInput();
  if (written !== undefined)
    hints.push(
      `The update writes to an answer of the input ${describe(written)}, which a replay has only as a copy: answer with an id or an index.`,
    );
  const stretch = stretchBefore(feeder.view);
  if (stretch) hints.push(stretch);
  else if (!recordsOutsideWrites)
    hints.push('With outsideWrites: false, a write made between two updates is not replayed.');
  const doubts = feeder.doubts();
  if (doubts.length > 0) hints.push(`The load could not check these. ${doubts.join(' ')}`);
  hints.push(UNTRACKED);
  const isRounding = differsInLastBits(divergence);
  const engines = engineHint(feeder.view, isRounding);
  if (engines) hints.splice(isRounding ? 0 : hints.length, 0, engines);
  return hints.join(' ');
}

function stretchBefore({ source: { ring }, frame }: FrameView): string | undefined {
  if (ring.storesState(frame) && ring.storesState(frame - 1)) return undefined;
  const { from } = ring.stretchAt(frame);
  return `The cause may lie in any frame from ${from} on, since those were stored without state. With stateEvery, a write made between two updates is not recorded, and an argument that is an object of the game's should be passed as an id.`;
}

/** The language leaves the last bit of `Math.cos`, `Math.pow` and their like to each engine. */
function engineHint({ source, frame }: FrameView, isRounding: boolean): string | undefined {
  const [recorded, running] = [engineAt(source.origin, frame), engineName()];
  if (recorded === running || (recorded === undefined && !isRounding)) return undefined;
  const engines = recorded
    ? `This frame was recorded by ${recorded}, and is replayed by ${running ?? 'another engine'}.`
    : 'The file does not say which JavaScript engine recorded it.';
  const opening = isRounding ? 'The numbers differ only in their last bits. ' : '';
  return `${opening}${engines} Engines round Math.cos, Math.pow and their like differently: replay in the engine that recorded, or with compare: false.`;
}

/** Allows for a few operations after the one that rounded differently, and for a result that is stored as a float. */
function differsInLastBits({ recorded, actual }: Divergence): boolean {
  if (typeof recorded !== 'number' || typeof actual !== 'number') return false;
  if (Number.isInteger(recorded) && Number.isInteger(actual)) return false;
  const areFloats = Math.fround(recorded) === recorded && Math.fround(actual) === actual;
  return Math.abs(recorded - actual) < Math.max(1, Math.abs(recorded)) * (areFloats ? 2 ** -22 : 2 ** -44);
}

function uncopiedInput(view: FrameView): string | undefined {
  const { reader } = view;
  for (const start of ['$args', '$inputs'].flatMap((name) => view.resolve([{ type: 'name', name }]))) {
    for (const ref of walk(reader, start)) {
      if (ref.depth > 4) break;
      const type = reader.kind(ref.value) === Kind.External ? reader.external(ref.value).type : undefined;
      if (type === undefined || type === External.Symbol || type === External.RegisteredSymbol) continue;
      return `The input ${pathOf(reader, ref)} (${describeExternal(reader, ref.value)})`;
    }
  }
  return undefined;
}
