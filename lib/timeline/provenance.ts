import { engineName } from '../base/engine.js';
import type { EngineSpan, Origin, Setup } from '../recording/origin.js';
import type { Doubt } from './load/doubt.js';
import type { SetupLog } from './load/setup-log.js';

/** What a branch remembers of the file that its early frames came from. */
export interface LoadedFile {
  readonly last: number;
  readonly setup: Setup;
  readonly doubts: readonly Doubt[];
}

/** Where a branch's frames came from: this game, or a file and then this game. */
export class Provenance {
  private readonly engines: readonly EngineSpan[];
  private firstPlayedId: number;

  /** `past` describes the frames up to `last`, and this game makes those after it. */
  constructor(
    private readonly setup: SetupLog,
    past: Omit<Origin, 'setup'> = { engines: [], firstPlayedId: 0 },
    last = -1,
    readonly file?: LoadedFile,
  ) {
    this.firstPlayedId = past.firstPlayedId;
    const name = engineName();
    const earlier = past.engines.filter(({ from }) => from <= last);
    this.engines =
      earlier.length > 0 && earlier.at(-1)!.name === name ? earlier : [...earlier, { from: last + 1, name }];
  }

  /** For a branch that shares the frames up to `frame`. */
  upTo(frame: number): Provenance {
    const { setup, engines, firstPlayedId, file } = this;
    return new Provenance(
      setup,
      { engines, firstPlayedId },
      frame,
      file && { ...file, last: Math.min(file.last, frame) },
    );
  }

  /** Call it when a frame has been stored. `nextId` is the first id that no node has yet. */
  noteFrame(nextId: number): void {
    if (this.setup.noteFrame()) this.firstPlayedId = nextId;
  }

  /** For a history that starts at `first`. The setup is that of the game which made its oldest frame. */
  originFrom(first: number): Origin {
    const { engines, firstPlayedId, file } = this;
    return { engines, firstPlayedId, setup: file && first <= file.last ? file.setup : this.setup.all };
  }

  /** What may make a re-run of this frame differ, though the code is the same. */
  doubtsAt(frame: number): readonly Doubt[] {
    return this.file && frame <= this.file.last ? this.file.doubts : [];
  }
}
