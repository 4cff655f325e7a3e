import { warn } from '../base/errors.js';
import { rewrittenCode } from '../base/rewritten.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { FrameView } from '../recording/frame-view.js';
import { FIRST_NODE, Kind } from '../store/format.js';
import type { Branch } from '../timeline/branch.js';
import type { RestoreCause } from '../timeline/timeline.js';
import { type Cause, CAUSES, type Finding } from './causes.js';
import { type Harmless, SILENCING } from './harmless.js';
import { type BlindSpot, blindSpotsOf, linesOf } from './report.js';
import { type Confirmed, FrameSearch, isRewrittenPage, keyOf } from './search.js';

/** After so many warnings, only a new cause gets another. The panel's list stays complete. */
const MAX_WARNINGS = 4;

/** Finds the state that a restore leaves behind, and tells the user once. Recording pays nothing for it. */
export class BlindSpots {
  /** The frame that the game last went on from with some state not rewound. */
  resumedFrom: number | undefined;
  /** All that has been found, by key. */
  private readonly found = new Map<string, Finding>();
  /** The keys that matter since the game was last live. */
  private readonly affected = new Set<string>();
  /** By key, the cause of each finding that has had a warning. */
  private readonly toldAtRestore = new Map<string, Cause>();
  private readonly toldAtResume = new Set<string>();
  private readonly finders: (() => Finding[])[] = [];
  private readonly knownRoots = new WeakSet<object>();
  private confirmed: Confirmed = new WeakMap();
  /** That of the last frame which was walked. */
  private lastSignature: string | undefined;
  private warnings = 0;
  private hasRestored = false;
  /** After a replay or a load, hidden state no longer belongs to the history's last frame either. */
  private isHiddenStateAstray = false;

  constructor(
    private readonly runner: FrameRunner,
    private readonly harmless: Harmless,
  ) {
    const { timeline } = runner;
    timeline.restoreListeners.push((resolved, cause) => this.restored(resolved, cause));
    timeline.beforeResume.add(() => this.resuming());
    this.addFinder(() =>
      Array.from(rewrittenCode()?.skipped ?? [], (subject) => ({
        cause: CAUSES.unrewritten,
        subject,
        count: 1,
        paths: [],
      })),
    );
  }

  /** All that has been found so far. */
  list(): BlindSpot[] {
    return blindSpotsOf(this.found.values());
  }

  /** What the newest frame hides. It warns of nothing, and adds nothing to the list. */
  findInNewest(): Finding[] {
    const { update, timeline } = this.runner;
    const { tip, capture } = timeline.recorder.branch;
    const findings = new FrameSearch(tip, capture.resolved, timeline.roots, update, new WeakMap()).findings(
      this.harmless.paths,
    );
    return findings.filter((finding) => !this.harmless.covers(finding));
  }

  /** For what only an adapter can know. It is asked at each restore, after a replay, and at a resume. */
  addFinder(find: () => Finding[]): void {
    this.finders.push(find);
  }

  /**
   * Takes note of what a replay's newest frame hides, if it has gained a class or a function since `firstNewId`.
   * A weak collection that the replay makes itself is left out: it is filled afresh, and is nearly always a cache.
   */
  searchReplayed({ tip, capture }: Branch, firstNewId: number): void {
    const { dictionary } = capture;
    for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
      const kind = dictionary.kind(handle);
      if ((kind === Kind.External || kind === Kind.Shape) && dictionary.id(handle) >= firstNewId)
        return this.search(tip, capture.resolved, CAUSES.weak);
    }
  }

  /** Forgets which findings matter, so that a replay is told only of those in its own frames. */
  startReplay(): void {
    this.affected.clear();
  }

  /** `why` runs an update again, and cannot put back what that update does to hidden state. */
  tracing(view: FrameView, resolved: ResolvedFrame): void {
    this.search(view, resolved);
    this.warn();
  }

  /** Warns of what is new. Returns all that matters now. */
  warn(): BlindSpot[] {
    const reported = this.finders.flatMap((find) => find());
    const findings = this.affecting(reported);
    const untold = findings.filter((finding) => !this.toldAtRestore.has(keyOf(finding)));
    const toldCauses = new Set(this.toldAtRestore.values());
    if (untold.some(({ cause }) => this.warnings < MAX_WARNINGS || !toldCauses.has(cause))) {
      warn(['Some state is not rewound, and keeps its present value:', ...linesOf(untold), SILENCING].join('\n'));
      this.warnings++;
      for (const finding of untold) this.toldAtRestore.set(keyOf(finding), finding.cause);
    }
    return blindSpotsOf([...findings, ...reported.filter(({ cause }) => cause.isOfReplay)]);
  }

  private restored(resolved: ResolvedFrame, cause: RestoreCause): void {
    const { branch } = this.runner.timeline.recorder;
    // A promise that is pending in the present can still settle, though the frame shown does not have it.
    if (cause === 'seek' && !this.hasRestored) this.search(branch.tip, branch.capture.resolved);
    this.search(branch.playhead, resolved);
    for (const { count, paths } of this.runner.timeline.restorer.refusals.last) {
      const finding = { cause: CAUSES.refused, subject: paths.join(', '), count, paths };
      if (this.add(finding)) this.affected.add(keyOf(finding));
      // The restore has warned of these itself.
      this.toldAtRestore.set(keyOf(finding), finding.cause);
    }
    this.hasRestored = true;
    this.isHiddenStateAstray ||= cause !== 'seek';
    if (cause !== 'replay') this.warn();
  }

  private search(view: FrameView, resolved: ResolvedFrame, except?: Cause): void {
    const { update, timeline } = this.runner;
    const roots = [...timeline.roots.table.values()];
    const hasNewRoot = roots.some((root) => !this.knownRoots.has(root));
    if (hasNewRoot) this.confirmed = new WeakMap();
    const search = new FrameSearch(view, resolved, timeline.roots, update, this.confirmed);
    const keys = [...search.keys];
    if (hasNewRoot) {
      // A new root may record what was hidden.
      for (const root of roots) this.knownRoots.add(root);
      for (const key of keys) for (const all of [this.found, this.affected]) all.delete(key);
      this.lastSignature = undefined;
    }
    if (keys.some((key) => !this.found.has(key)) && search.signatureOf() !== this.lastSignature) {
      this.lastSignature = search.signatureOf();
      for (const finding of search.findings(this.harmless.paths)) this.add(finding);
    }
    for (const key of keys) if (this.found.has(key) && this.found.get(key)!.cause !== except) this.affected.add(key);
  }

  private resuming(): void {
    const { timeline } = this.runner;
    const isComplete = !this.isHiddenStateAstray && timeline.frame === timeline.recorder.branch.ring.last;
    const findings = isComplete ? [] : this.affecting(this.finders.flatMap((find) => find()));
    this.affected.clear();
    this.hasRestored = this.isHiddenStateAstray = false;
    this.resumedFrom = findings.length > 0 ? timeline.frame : undefined;
    if (findings.every(({ cause }) => this.toldAtResume.has(cause.what))) return;
    for (const { cause } of findings) this.toldAtResume.add(cause.what);
    const title = `The game goes on from frame ${timeline.frame} with state that was not rewound, so it may jump or take another course:`;
    warn([title, ...linesOf(findings)].join('\n'));
  }

  /** `reported` is what the finders have just said. */
  private affecting(reported: readonly Finding[]): Finding[] {
    const added = reported.filter((finding) => !finding.cause.isOfReplay && this.add(finding));
    for (const finding of added) this.affected.add(keyOf(finding));
    return [...this.affected].map((key) => this.found.get(key)!);
  }

  /** Returns false for one that the user has silenced. */
  private add(finding: Finding): boolean {
    // A page of rewritten code counts the waits, and runs from the start where one stands in the way.
    if (finding.cause === CAUSES.promise && isRewrittenPage(this.runner.timeline.roots)) return false;
    if (this.harmless.covers(finding)) return false;
    this.found.set(keyOf(finding), finding);
    return true;
  }
}
