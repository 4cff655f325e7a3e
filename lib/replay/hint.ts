import { describe } from '../base/errors.js';
import type { FrameView } from '../recording/frame-view.js';
import { pathOf } from '../recording/query/value-ref.js';
import { walk } from '../recording/query/walk.js';
import { describeExternal } from '../store/detach.js';
import { External, Kind } from '../store/format.js';
import type { InputFeeder } from './input-feeder.js';

const UNTRACKED =
  'The update probably depends on untracked state, such as a closure variable, a #private field or a global: track or bind it, or pass it in as an input. If the code has changed since the recording, replay with compare: false.';

/** The likely causes of a divergence in the frame that has just run, the likeliest first. */
export function hintFor(
  feeder: InputFeeder,
  threw: boolean,
  usedGlobals: ReadonlySet<string>,
  recordsOutsideWrites: boolean,
): string {
  const hints: string[] = [];
  if (threw !== (feeder.view.note('error') !== undefined))
    hints.push(`The update threw only ${threw ? 'in the replay' : 'when it was recorded'}.`);
  if (usedGlobals.size > 0) {
    hints.push(
      `The update uses ${[...usedGlobals].join(' and ')}, which is not recorded: use rewind.random() and rewind.now(), or set patchGlobals: true.`,
    );
  }
  const uncopied = uncopiedInput(feeder.view);
  if (uncopied) hints.push(`${uncopied} is kept by reference, so changes inside it are not logged: pass plain data.`);
  const written = feeder.writtenInput();
  if (written !== undefined)
    hints.push(
      `The update writes to an answer of the input ${describe(written)}, which a replay has only as a copy: answer with an id or an index.`,
    );
  if (!recordsOutsideWrites) hints.push('With outsideWrites: false, a write made between two updates is not replayed.');
  return [...hints, UNTRACKED].join(' ');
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
