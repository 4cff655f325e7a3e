import type { Launch, RerunResult, RerunStatus } from '../launch.js';
import type { PageLog, Turn } from '../log/types.js';
import { Line } from '../log/format.js';
import { page } from '../page.js';
import type { Installation } from '../record/install.js';
import type { Recorder } from '../record/recorder.js';
import { LogPlayer } from '../rerun/player.js';
import { skipDrawing } from '../rerun/skip-drawing.js';
import { drive, type Steps, until } from '../rerun/steps.js';
import type { PageRewind } from './page-rewind.js';

/** A tester's file opens with this many frames on the timeline. */
const VIEWED_FRAMES = 600;
/** While drawing is left out, one frame in so many is still drawn, and so are the last few. */
const DRAW_EVERY = 60;
const DRAWN_AT_END = 5;

export interface RunOptions {
  /** A test stops at its first fault. A view stops at the crash. The page's own run is recorded from its start. */
  readonly kind: 'test' | 'view' | 'own';
  readonly compares: boolean;
  readonly pictures: NonNullable<Launch['pictures']>;
  /** Whether the page must have a recorder of its own, if the recorded page had. */
  readonly needsRecorder: boolean;
  onProgress?(frame: number, frames: number): void;
  onEnd?(result: RerunResult): void;
  /** Is given what the game has lost by running on a log. */
  onLive?(lost: string[]): void;
}

/** One run of a log, from the page's start until the game is live again. */
export class Run {
  result: RerunResult | undefined;
  private heartbeat = 0;
  private needsPictures = false;
  private readonly player: LogPlayer;
  private readonly lastTurn: Turn;

  /** Create it before the recorder's hooks are in place. */
  constructor(
    private readonly recorder: Recorder,
    private readonly log: PageLog,
    private readonly rewind: PageRewind,
    private readonly options: RunOptions,
  ) {
    const { kind, compares } = options;
    this.lastTurn = (kind === 'view' && log.crash?.turn) || log.turns.at(-1)!;
    this.player = new LogPlayer(recorder, log, compares, () => (kind === 'test' ? undefined : frameOnTimeline()));
    if (options.pictures === 'all') return;
    skipDrawing({ leavesOut: () => this.leavesOut(), onStaleRead: () => this.onStaleRead() });
  }

  start(installation: Installation): void {
    this.player.installation = installation;
    drive(this.recorder, this.steps(), () => this.heartbeat++);
  }

  status(): RerunStatus {
    const { player, log, heartbeat, result } = this;
    return { frame: player.turn.frame, frames: log.frames, heartbeat, result };
  }

  private *steps(): Steps {
    const { player, recorder, options, lastTurn } = this;
    yield* player.start();
    this.checkRecorder();
    while (player.turn.number < lastTurn.number && !this.mustStop()) {
      const { kind, frame } = player.turn;
      if (options.kind === 'view' && (kind === Line.Frame || frame === 0) && frame >= lastTurn.frame - VIEWED_FRAMES)
        this.rewind.start(frame);
      yield* player.step();
      options.onProgress?.(frame, lastTurn.frame);
    }
    if (options.kind === 'view') this.rewind.start(player.turn.frame);
    this.result = { ...(yield* player.finish()), ...(this.needsPictures && { needsPictures: true }) };
    if (options.kind === 'test') return;
    this.rewind.current?.pause();
    options.onEnd?.(this.result);
    yield* until(() => !recorder.isPaused(), Infinity);
    options.onLive?.(yield* player.goLive());
  }

  private mustStop(): boolean {
    const { refusal, divergence } = this.player.verdict;
    if (this.options.kind !== 'test') return refusal !== undefined || this.recorder.isPaused();
    // The recording has no pauses.
    if (this.recorder.isPaused()) page.attachment?.rewind.resume();
    return refusal !== undefined || divergence !== undefined || this.player.verdict.hasCrashed || this.needsPictures;
  }

  private checkRecorder(): void {
    const { verdict, installation } = this.player;
    if (!this.options.needsRecorder || this.log.header.isInjected || installation.copies > 1) return;
    const message =
      'The page has no recorder, and the recorded one had. Use the build that was given to the tester, with tickback.record.js as its first script.';
    verdict.refuse('NO_RECORDER', message);
  }

  private leavesOut(): 'screen' | 'all' | undefined {
    const { frame } = this.player.turn;
    // An attached page keeps pictures. Engines read pixels as they start, to see what the browser can do.
    if (this.result || page.attachment || this.needsPictures || frame === 0) return undefined;
    if (this.options.pictures === 'none') return 'all';
    const isNear = (end: number | undefined): boolean => end !== undefined && Math.abs(end - frame) < DRAWN_AT_END;
    return frame % DRAW_EVERY === 0 || isNear(this.lastTurn.frame) || isNear(this.log.crash?.frame)
      ? undefined
      : 'screen';
  }

  private onStaleRead(): void {
    if (this.result || this.needsPictures || !this.recorder.isLogging()) return;
    this.needsPictures = true;
    const { verdict, turn } = this.player;
    verdict.warn(
      `In frame ${turn.frame} the game read pixels that this run had not drawn. All later frames were drawn.`,
    );
  }
}

/** A callback that is running belongs to the frame that is being made. */
function frameOnTimeline(): number | undefined {
  const { rewind, turns } = page.attachment ?? {};
  return rewind && rewind.frame >= 0 ? rewind.frame + Number(turns!.isRunning) : undefined;
}
