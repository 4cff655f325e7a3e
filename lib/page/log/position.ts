import { deflateSync } from 'fflate';
import { freshSeed } from '../../base/random.js';
import { realRandom } from '../../base/host.js';
import type { Recorder } from '../record/recorder.js';
import type { PageState } from '../state.js';
import { Line } from './format.js';

const RUN = freshSeed(realRandom) + 1;

/** Follows where in the page's log the game stands, as it plays and is rewound, and tells the log of each rewind. */
export class LogPosition {
  /** The last turn that the live objects include. */
  turn: number;
  /** Whether the state has been changed in a way that the log does not hold. */
  isEdited = false;
  /** The newest frame's last turn, and the last turn since. A resume from that frame brings back the work of those too. */
  private newest = { turn: -1, lastTurn: -1 };

  constructor(
    private readonly recorder: Recorder,
    private readonly state: PageState,
  ) {
    state.run = RUN;
    state.turn = this.turn = recorder.turn;
  }

  /** Whether the state was made by this run of the page, and has not come from a file or a search. */
  get isOwnRun(): boolean {
    return this.state.run === RUN;
  }

  get isRewound(): boolean {
    return this.turn !== this.recorder.turn;
  }

  beforeTurn(isPaused: boolean): void {
    const { recorder } = this;
    if (!this.isOwnRun && !isPaused) recorder.log.stop('the game went on from a file or a search');
    else if (this.isRewound && this.isOwnRun) recorder.rewindTo(this.turn);
    this.turn = recorder.turn + 1;
    if (!isPaused) this.newest.lastTurn = this.turn;
  }

  recorded(): void {
    this.newest = { turn: this.state.turn, lastTurn: this.turn };
  }

  restored(): void {
    this.turn = this.endOf(this.state.turn);
  }

  edited(): void {
    if (!this.isEdited) this.recorder.log.write([Line.Fact, 'edited', 'yes']);
    this.isEdited = true;
  }

  /** The last turn of the run that goes through the frame with this `turn`. */
  endOf(turn: number): number {
    return turn === this.newest.turn ? this.newest.lastTurn : turn;
  }

  /** The log of the run that ends with `lastTurn`. */
  deflated(lastTurn: number): Uint8Array {
    return deflateSync(new TextEncoder().encode(this.recorder.text(lastTurn)));
  }
}
