// The developer's side of a page: it opens a file in the game, keeps the moment over a reload, and goes to a
// frame that a restore cannot reach. All three load the page again, and run it on a log.
import { find, type Subscription, take } from 'rxjs';
import type { Rewind } from 'tickback';
import { messageOf, warn } from '../../base/errors.js';
import { host, realNow } from '../../base/host.js';
import { PAGE_ROOT } from '../../base/page-root.js';
import { readRecording } from '../../recording/file/read.js';
import { saveRecording } from '../../recording/file/save.js';
import type { History } from '../../recording/recording.js';
import { internalsOf } from '../../rewind/internals.js';
import type { RerunResult } from '../launch.js';
import { inflateLog } from '../log/read.js';
import type { PageLog } from '../log/types.js';
import { page } from '../page.js';
import { base64 } from '../record/values.js';
import { lastTurnOf } from '../frames/steps.js';
import { PageSession } from '../session.js';
import { Banner } from './banner.js';
import { type HandOver, type HandOverStore, type OldRun, oldRuns, storeOldRuns } from './hand-over.js';
import type { PageRewind } from './page-rewind.js';
import { progressText, reportOf } from './report.js';
import type { RunOptions } from './run.js';

const PROGRESS_EVERY_MS = 100;
/** How long a banner stays that has nothing wrong to tell, once the game is live. */
const BANNER_MS = 6000;
const OLD_RUN_NAMES = { edit: 'Before the edit', continue: 'Before continuing', show: 'Before the run from the start' };
/** A run to a frame of a lost stretch stores the state of this many frames before it, so that they can be shown too. */
const FRAMES_WITH_STATE = 240;

export class Developer {
  private banner: Banner | undefined;
  private isLeaving = false;
  /** The run that has not been played on from, and the turn that it has come to. Another edit runs the same log again. */
  private unplayed: { handOver: HandOver; turn?: number } | undefined;
  private readonly address = location.pathname + location.search + location.hash;

  constructor(
    private readonly store: HandOverStore,
    private readonly rewind: PageRewind,
  ) {}

  /** What to show while a log runs, and what to do after it. */
  follow(handOver: HandOver, log: PageLog): Pick<RunOptions, 'onProgress' | 'onEnd' | 'onLive'> {
    let shownAt = -Infinity;
    let isFault = false;
    this.unplayed = { handOver };
    return {
      onProgress: (frame, frames): void => {
        if (handOver.purpose === 'show' && frame >= frames - FRAMES_WITH_STATE)
          currentSession()?.internals.stopSkippingState();
        if (realNow() - shownAt < PROGRESS_EVERY_MS) return;
        shownAt = realNow();
        (this.banner ??= new Banner()).progress(progressText(handOver, frame, frames), frame / Math.max(1, frames));
      },
      onEnd: (result): void => void (isFault = this.ended(handOver, log, result)),
      onLive: (lost): void => {
        this.unplayed = undefined;
        if (lost.length > 0)
          this.say([`The game goes on without ${lost.join(' and ')}, which a run on a log does not open.`], true);
        else if (handOver.purpose !== 'continue') this.banner?.hide();
        else if (!isFault) host.setTimeout(() => this.banner?.hide(), BANNER_MS);
      },
    };
  }

  /** From now on, a resume that a restore cannot make right runs the page from the start. */
  watchResumes(session: PageSession): void {
    const check = (): void => {
      const reason = session.completeness.lack();
      if (reason === undefined || this.isLeaving) return;
      const obstacle = obstacleTo(session);
      if (obstacle)
        return this.say(
          [`The game goes on without ${reason}. It cannot be run from the start, since ${obstacle}.`],
          true,
        );
      if (this.tryToLeave(() => this.leave({ purpose: 'continue', reason, ...momentOf(session) })))
        queueMicrotask(() => session.rewind.pause());
    };
    session.internals.onResume(check);
    session.internals.onResumeFromPresent(() => session.completeness.wasSearched && check());
  }

  /** From now on, a frame that is lost to a restore is offered by a run from the start. */
  watchRefusals(session: PageSession): void {
    const { internals, rewind } = session;
    let offered: Subscription | undefined;
    internals.onRefusedFrame((frame) => {
      const lost = `Frame ${frame} cannot be restored: the frames around it took another course when they ran again.`;
      const turn = lastTurnOf(rewind, frame);
      const obstacle = obstacleTo(session) ?? obstacleAt(session, frame);
      const run = (): void => {
        const log = base64(session.position.deflated(turn));
        this.leave({ purpose: 'show', log, frame, isGuest: page.recorder.isGuest });
      };
      if (obstacle) this.show([lost, `The game cannot be run from the start, since ${obstacle}.`], true);
      else this.show([lost], false, { label: 'Run from the start', run: () => void this.tryToLeave(run) });
      offered?.unsubscribe();
      offered = rewind.frame$.pipe(take(1)).subscribe(() => this.banner?.hide());
    });
  }

  /** A source file has changed. */
  reload(): void {
    const { unplayed } = this;
    const rewind = this.rewind.current;
    const session = currentSession();
    if (this.isLeaving) return;
    rewind?.pause();
    this.tryToLeave(() => {
      if (unplayed && (unplayed.turn === undefined || unplayed.turn === session?.position.turn)) {
        const { handOver } = unplayed;
        return this.leave({ ...handOver, purpose: handOver.purpose === 'view' ? 'view' : 'edit' }, false);
      }
      if (!rewind || rewind.frame < 0) return location.reload();
      const canRerun = session?.position.isOwnRun && !page.recorder.log.stoppedBecause;
      this.leave({ purpose: 'edit', ...(canRerun ? momentOf(session) : { frame: rewind.frame }) });
    });
  }

  open(deflated: Uint8Array): void {
    const [, rest = ''] = /([?#].*)/s.exec(inflateLog(deflated).header.address) ?? [];
    this.leave({ purpose: 'view', log: base64(deflated), isGuest: true }, false, location.pathname + rest);
  }

  /** A game with a rewind of its own has no log of its rewinds, so its state is loaded in place of a run. */
  async loadOldState({ frame = 0 }: HandOver, rewind: Rewind): Promise<void> {
    try {
      rewind.load((await oldRuns())[0].bytes);
      rewind.seek(frame);
      this.say(
        [`Back at frame ${frame}, with the new code and the old state. Replay shows where the new code differs.`],
        false,
      );
    } catch (error) {
      this.say([`The game starts afresh, since its old state does not load. ${messageOf(error)}`], true);
    }
  }

  say(lines: readonly string[], isFault: boolean): void {
    this.show(lines, isFault);
    if (isFault) warn(lines.join('\n'));
  }

  private show(...message: Parameters<Banner['say']>): void {
    page.recorder.muted(() => (this.banner ??= new Banner()).say(...message));
  }

  /** Returns whether something is wrong. */
  private ended(handOver: HandOver, log: PageLog, result: RerunResult): boolean {
    const { lines, isFault } = reportOf(handOver, log, result);
    const rewind = this.rewind.current;
    this.unplayed = { handOver, turn: page.recorder.turn };
    this.say(lines, isFault);
    // It covers a part of the game, which the user looks at once they scrub.
    const end = rewind?.frame;
    rewind?.frame$
      .pipe(find(({ frame, cause }) => cause === 'restore' && frame !== end))
      .subscribe(() => this.banner?.hide());
    if (rewind && handOver.purpose !== 'view') void this.listOldRuns(rewind);
    if (handOver.purpose === 'continue' && !result.divergence && !result.refusal) rewind?.resume();
    return isFault;
  }

  private async listOldRuns(rewind: Rewind): Promise<void> {
    const internals = internalsOf(rewind, 'reload')!;
    const { last } = rewind.history;
    try {
      const runs = (await oldRuns()).map(({ name, bytes }) => ({ name, history: readRecording(bytes) as History }));
      for (const { name, history } of runs) internals.branches.add(history, { name, isKept: true });
      for (const { frame, note } of runs[0]?.history.bookmarks ?? [])
        if (frame >= rewind.history.first && frame <= last) rewind.bookmark(note, frame);
    } catch (error) {
      warn(`The old run is not listed beside the new one: ${messageOf(error)}`);
    }
  }

  private tryToLeave(leave: () => void): boolean {
    try {
      page.recorder.muted(leave);
    } catch (error) {
      this.say(
        [`The page is not loaded again, since it could not come back to this moment. ${messageOf(error)}`],
        true,
      );
    }
    return this.isLeaving;
  }

  private leave(handOver: HandOver, keepsRuns = true, address = this.address): void {
    this.store.leave(handOver);
    const runs = keepsRuns ? this.runsToKeep(OLD_RUN_NAMES[handOver.purpose as keyof typeof OLD_RUN_NAMES]) : undefined;
    this.isLeaving = true;
    const stored =
      runs && storeOldRuns(runs).catch((error: unknown) => warn(`The old run is not kept: ${messageOf(error)}`));
    void Promise.resolve(stored).then(() => {
      history.replaceState(null, '', address);
      page.recorder.muted(() => location.reload());
    });
  }

  /** The history, and the branches that the user has named or kept. */
  private runsToKeep(name: string): OldRun[] {
    const { history, branches } = internalsOf(this.rewind.current!, 'reload')!;
    const isUsers = (other: string | undefined): boolean => !Object.values(OLD_RUN_NAMES).includes(other!);
    const kept = branches.all.filter((side) => (side.isKept || side.name) && isUsers(side.name));
    return [{ name, history }, ...kept].map((run) => ({ name: run.name ?? 'Kept', bytes: saveRecording(run.history) }));
  }
}

function currentSession(): PageSession | undefined {
  return page.attachment instanceof PageSession ? page.attachment : undefined;
}

function momentOf({ position, rewind }: PageSession): Pick<HandOver, 'log' | 'frame' | 'isGuest'> {
  return { log: base64(position.deflated(position.turn)), frame: rewind.frame, isGuest: page.recorder.isGuest };
}

function obstacleTo({ position }: PageSession): string | undefined {
  if (!position.isOwnRun) return 'its state has come from a file or a search';
  if (position.isEdited) return 'that would drop your edits';
  const { stoppedBecause } = page.recorder.log;
  return stoppedBecause && `its log stopped when ${stoppedBecause}`;
}

/** The frame shown may be on the log while a later one, such as a search's, is not. */
function obstacleAt({ internals: { history } }: PageSession, frame: number): string | undefined {
  const run = history.get(`${PAGE_ROOT}.run`, history.source.ring.storedState(frame, 1));
  return run === page.state.run ? undefined : 'its log does not lead to that frame';
}
