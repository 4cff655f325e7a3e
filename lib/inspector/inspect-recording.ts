import { saveTask } from '../recording/file/save.js';
import { historyOf } from '../recording/recording.js';
import type { Recording } from '../recording/types.js';
import type { Inspector } from './inspector.js';
import { localInspector, type Pace } from './local.js';
import { countWithoutState, picturePlayhead } from './playhead.js';
import { Reader } from './queries/reader.js';
import type { Status } from './types.js';
import { type Looks, saveWithLooks, storedLooks } from './world/stored.js';

/** An inspector of what `readRecording` returned. It starts paused at the last frame. Default `looks`: the file's own. */
export function inspectRecording(recording: Recording, options: Pace & { looks?: Looks } = {}): Inspector {
  const history = historyOf(recording);
  const { looks, ...pace } = options;
  const playhead = picturePlayhead(() => history.source);
  const reader = new Reader({
    source: () => history.source,
    frame: () => playhead.position().frame,
    save: (onProgress) => (looks ? saveWithLooks(history, looks, onProgress) : saveTask(history, onProgress)),
    labels: (looks ?? storedLooks(history.source))?.labels,
  });
  const { first, last, tickRate, bytes, label, crash, lost, bookmarks } = history;
  const withoutState = countWithoutState(history.source);
  const file = { label, crash, lost: [...lost] };
  return localInspector(
    {
      handlers: { ...reader.handlers(), ...playhead.moves },
      status: (): Status => ({
        moves: 'file',
        ...playhead.position(),
        first,
        last,
        tickRate,
        bytes,
        revision: 0,
        whyProgress: reader.whyProgress,
        saveProgress: reader.saveProgress,
        bookmarks,
        withoutState,
        file,
      }),
      refusal: 'This is a recording, with no game to change. Load it into the game first.',
      release: () => reader.release(),
    },
    pace,
  );
}
