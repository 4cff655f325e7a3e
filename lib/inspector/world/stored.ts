// A server's layers are functions, which a file cannot hold. So a download stores the shapes that they give.
import { deflateSync } from 'fflate';
import { isRecord } from '../../base/check.js';
import { messageOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { saveTask } from '../../recording/file/save.js';
import { Packed } from '../../recording/file/stored-chunk.js';
import { MovingView, type Source, type WorldRecord } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { copyOfHistory, type History } from '../../recording/recording.js';
import { damaged } from '../../store/bytes.js';
import { FieldLabels, type LabelOptions } from '../field-labels.js';
import { layerOf } from './shapes.js';
import { AXES, type Axes, type Bodies, type GameWorld } from './types.js';

/** A record is compressed in one piece, between two ticks. */
const RECORD_TEXT = 2 ** 16;
/** The newest frames whose shapes come to about this much text are stored. */
const MAX_TEXT = 2 ** 26;
/** A longer record is not read. */
const MAX_RECORD_BYTES = 2 ** 26;
/** About how much of a save goes to the shapes. */
const SHAPES_SHARE = 0.8;
const NO_STATE = 'This frame had no state when the server saved it.';

interface Description extends LabelOptions {
  axes?: Axes;
  scenery: Bodies[];
  moving: readonly string[];
}

/** What a game says about itself, beyond its state. */
export interface Looks {
  readonly world: GameWorld;
  readonly labels: FieldLabels;
}

/** Saves the history as it is at the first slice, with what it looks like. */
export function* saveWithLooks(live: History, looks: Looks, onProgress: (share: number) => void): Task<Uint8Array> {
  const { axes, moving } = looks.world;
  const description: Description = { axes, scenery: looks.world.scenery(), moving, ...looks.labels.options };
  const records = [recordOf(0, 0, JSON.stringify(description))];
  const history = copyOfHistory(live, records);
  const share = moving.length > 0 && history.last >= 0 ? SHAPES_SHARE : 0;
  if (share > 0) yield* storeFrames(history.source, looks.world, records, (done) => onProgress(done * share));
  return yield* saveTask(history, (done) => onProgress(share + done * (1 - share)));
}

function* storeFrames(
  source: Source,
  world: GameWorld,
  records: WorldRecord[],
  onProgress: (share: number) => void,
): Task<void> {
  const { ring } = source;
  const view = new MovingView(source);
  function* textAt(frame: number): Task<string> {
    const layers: Bodies[] = [];
    if (ring.hasState(frame)) yield* moveTo(view, frame);
    for (const name of ring.chunkAt(frame) ? world.moving : [])
      yield void layers.push(
        ring.hasState(frame) ? world.layerIn(view, name) : { name, bodies: [], problem: NO_STATE },
      );
    return JSON.stringify(layers);
  }
  const first = Math.max(ring.first, ring.last - Math.floor(MAX_TEXT / (yield* textAt(ring.last)).length));
  for (let frame = first; frame <= ring.last;) {
    const texts: string[] = [];
    for (let length = 0; length < RECORD_TEXT && frame <= ring.last; length += texts.at(-1)!.length)
      texts.push(yield* textAt(frame++));
    onProgress((frame - first) / (ring.last - first + 1));
    yield void records.push(recordOf(frame - texts.length, texts.length, `[${texts.join()}]`));
  }
}

function recordOf(first: number, count: number, text: string): WorldRecord {
  const bytes = new TextEncoder().encode(text);
  return { first, count, size: bytes.length, deflated: deflateSync(bytes, { level: 4 }) };
}

function parse({ size, deflated }: WorldRecord): unknown {
  if (size > MAX_RECORD_BYTES) throw damaged('a size is wrong');
  return JSON.parse(new TextDecoder().decode(new Packed(size, deflated).bytes));
}

/** A file can hold anything, so every shape is checked as a game's would be. */
function checked(name: string, stored: () => Bodies): Bodies {
  let problem: unknown;
  const layer = layerOf(name, () => {
    const found = stored();
    problem = found.problem;
    return found.bodies;
  });
  return typeof problem === 'string' ? { ...layer, problem } : layer;
}

/** The looks that a server saved into a file. Undefined for any other file. */
export function storedLooks({ world: records = [] }: Source): Looks | undefined {
  const head = records.find(({ count }) => count === 0);
  if (!head) return undefined;
  let last: { record: WorldRecord; frames: Bodies[][] } | undefined;

  function layerAt(frame: number, name: string): Bodies {
    const record = records.find(({ first, count }) => frame >= first && frame < first + count);
    if (!record) {
      const next = records.find(({ first, count }) => count > 0 && first > frame)?.first;
      const problem = `The file has no shapes for this frame.${next === undefined ? '' : ` They start at frame ${next}.`}`;
      return { name, bodies: [], problem };
    }
    if (last?.record !== record) last = { record, frames: parse(record) as Bodies[][] };
    return last.frames[frame - record.first].find((layer) => layer.name === name)!;
  }

  try {
    const { axes, scenery, moving, enums, hints } = parse(head) as Description;
    const still = scenery.map((layer) => checked(String(layer.name), () => layer));
    return {
      world: {
        axes: AXES.find((each) => each === axes),
        scenery: () => still,
        moving: moving.map(String),
        layerIn: ({ frame }, name) => checked(name, () => layerAt(frame, name)),
      },
      labels: new FieldLabels({ enums, hints: isRecord(hints) ? hints : undefined }),
    };
  } catch (error) {
    const unread = [{ name: 'world', bodies: [], problem: `The file's layers cannot be read: ${messageOf(error)}` }];
    const world = { axes: undefined, scenery: () => unread, moving: [], layerIn: () => unread[0] };
    return { world, labels: new FieldLabels() };
  }
}
