import { warn } from '../base/errors.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { Spacing } from '../loop/spacing.js';
import { CAUSES, type Finding } from './causes.js';
import { type Harmless, SILENCING } from './harmless.js';
import { linesOf } from './report.js';
import { type Confirmed, FrameSearch, isRewrittenPage } from './search.js';

/** New classes and callbacks join the state as the game goes on, so the search is repeated after this many frames. */
const SEARCH_EVERY = 60;

const TITLE = 'State is stored for every frame, because frames cannot run again exactly while this is not rewound:';

/**
 * Stops `stateEvery` from skipping frames while the game has state that a restore leaves behind. A stretch of such a game
 * would be lost, or wrong for a few frames, and running it again would move that state on.
 */
export class HiddenStateCheck {
  private nextSearch = 0;
  private lastFrame = 0;
  private confirmed: Confirmed = new WeakMap();
  /** The suspects of the last search. Telling which of them matter takes a walk of the frame, so it waits for others. */
  private lastKeys = '';
  private findings: readonly Finding[] = [];
  private hasWarned = false;

  constructor(
    private readonly runner: FrameRunner,
    private readonly spacing: Spacing,
    private readonly harmless: Harmless,
  ) {
    // A new root may hide more, or record what was hidden.
    runner.timeline.roots.beforeChange.add(() => {
      this.nextSearch = 0;
      this.forget();
    });
  }

  /** Call it before each live update. */
  readonly run = (): void => {
    const { recorder } = this.runner.timeline;
    const { last } = recorder.branch.ring;
    if (last < this.lastFrame) this.nextSearch = 0;
    this.lastFrame = last;
    if (last < this.nextSearch || !this.spacing.wouldSkip) return;
    // Only a stored state can be searched, and a root that has just been added is not in one yet.
    if (recorder.isStopped || !recorder.hasLastState || recorder.needsState) return;
    this.nextSearch = last + SEARCH_EVERY;
    // A suspect is cleared once the state gains a key of its name.
    if (this.findings.length > 0) this.confirmed = new WeakMap();
    this.search();
    this.spacing.noteHiddenState(this.findings.length > 0);
    if (this.findings.length === 0 || this.hasWarned) return;
    this.hasWarned = true;
    warn([TITLE, ...linesOf(this.findings), SILENCING].join('\n'));
  };

  private search(): void {
    const { update, timeline } = this.runner;
    const { tip, capture } = timeline.recorder.branch;
    const search = new FrameSearch(tip, capture.resolved, timeline.roots, update, this.confirmed);
    const keys = [...search.keys].sort().join('\n');
    if (keys === this.lastKeys) return;
    this.lastKeys = keys;
    this.findings = search.findings(this.harmless.paths).filter((finding) => this.matters(finding));
  }

  private matters(finding: Finding): boolean {
    // What awaits a promise runs between two updates, and such writes have a check of their own.
    if (finding.cause === CAUSES.promise || this.harmless.covers(finding)) return false;
    // In a rewritten page this is a library's, which was left out. Such a page has no `harmless` to clear it with, and
    // reaches a lost stretch by running from the start.
    return !(finding.cause.isInCode && isRewrittenPage(this.runner.timeline.roots));
  }

  private forget(): void {
    this.confirmed = new WeakMap();
    this.lastKeys = '';
    this.findings = [];
  }
}
