import { warn } from '../base/errors.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { Spacing } from '../loop/spacing.js';
import { CAUSES, type Finding } from './causes.js';
import { type Harmless, SILENCING } from './harmless.js';
import { linesOf } from './report.js';
import { type Confirmed, FrameSearch, isRewrittenPage, keyOf } from './search.js';

/** With no new code in the state, it is still searched this often: an object may have left, or moved to another path. */
const SEARCH_EVERY = 60;

const TITLE = 'State is stored for every frame, because frames cannot run again exactly while this is not rewound:';

/** What a search has covered. */
interface Searched {
  readonly frame: number;
  /** A resume or a load starts another. Holding the old one would keep its objects alive. */
  readonly capture: WeakRef<object>;
  readonly update: unknown;
  readonly descriptions: number;
}

/**
 * Stops `stateEvery` from skipping frames while the game has state that a restore leaves behind. A stretch of such a game
 * would be lost, or wrong for a few frames, and running it again would move that state on.
 */
export class HiddenStateCheck {
  private searched: Searched | undefined;
  private confirmed: Confirmed = new WeakMap();
  /** Finding the suspects' paths takes a walk of the frame, so that is done only when this changes. */
  private signature: string | undefined;
  private findings: readonly Finding[] = [];
  /** The keys of the findings that a warning has named. */
  private readonly told = new Set<string>();

  constructor(
    private readonly runner: FrameRunner,
    private readonly spacing: Spacing,
    private readonly harmless: Harmless,
  ) {
    // A new root may hide more, or record what was hidden.
    runner.timeline.roots.beforeChange.add(() => {
      this.searched = this.signature = undefined;
      this.confirmed = new WeakMap();
    });
  }

  /** Call it before each live update. */
  readonly run = (): void => {
    const { recorder } = this.runner.timeline;
    // Only a stored state can start a stretch. A root that has just been added is not in one yet.
    if (!this.spacing.wouldSkip || recorder.isStopped || !recorder.hasLastState || recorder.needsState) return;
    if (!this.isDue) return;
    const wasFound = this.findings.length > 0;
    // A suspect is cleared once the state gains a key of its name.
    if (wasFound) this.confirmed = new WeakMap();
    this.search();
    this.spacing.noteHiddenState(this.findings.length > 0);
    if (wasFound || this.findings.every((finding) => this.told.has(keyOf(finding)))) return;
    for (const finding of this.findings) this.told.add(keyOf(finding));
    warn([TITLE, ...linesOf(this.findings), SILENCING].join('\n'));
  };

  private get isDue(): boolean {
    const { searched, runner } = this;
    const { capture, ring } = runner.timeline.recorder.branch;
    if (searched?.capture.deref() !== capture || searched.update !== runner.update) return true;
    const hasNewCode = this.findings.length === 0 && searched.descriptions !== capture.nodes.descriptions;
    return hasNewCode || Math.floor(ring.last / SEARCH_EVERY) !== Math.floor(searched.frame / SEARCH_EVERY);
  }

  private search(): void {
    const { update, timeline } = this.runner;
    const { tip, capture } = timeline.recorder.branch;
    this.searched = {
      frame: tip.frame,
      capture: new WeakRef(capture),
      update,
      descriptions: capture.nodes.descriptions,
    };
    const search = new FrameSearch(tip, capture.resolved, timeline.roots, update, this.confirmed);
    const signature = search.signatureOf(this.matters);
    if (signature === this.signature) return;
    this.signature = signature;
    this.findings = search.findings(this.harmless.paths).filter(this.matters);
  }

  private readonly matters = (finding: Pick<Finding, 'cause' | 'subject'>): boolean => {
    // What awaits a promise runs between two updates, and such writes have a check of their own.
    if (finding.cause === CAUSES.promise || this.harmless.covers(finding)) return false;
    // In a rewritten page this is a library's, which was left out. Such a page has no `harmless` to clear it with, and
    // reaches a lost stretch by running from the start.
    return !(finding.cause.isInCode && isRewrittenPage(this.runner.timeline.roots));
  };
}
