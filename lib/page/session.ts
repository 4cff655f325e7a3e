import type { Rewind, TrackOptions } from 'tickback';
import { PAGE_ROOT } from '../base/page-root.js';
import { mountPanel } from '../panel/index.js';
import type { Internals } from '../rewind/internals.js';
import { adviser } from './advice.js';
import { PageBlindSpots } from './blind-spots.js';
import { ElementWatcher } from './elements.js';
import { Changes } from './frames/changes.js';
import { Frames } from './frames/frames.js';
import { ReplayMicrotasks } from './frames/replay-microtasks.js';
import { StepRunner } from './frames/step-runner.js';
import type { Step } from './frames/steps.js';
import { adoptTimers, releaseTimers } from './hooks/timers.js';
import { syncListeners } from './input/listeners.js';
import type { AttachOptions } from './options.js';
import { asTool, type Attachment, page } from './page.js';
import { addRoot, Globals } from './roots.js';
import { Screen } from './screen.js';
import { Scheduler } from './turns/scheduler.js';
import type { Turns } from './turns/turns.js';

const DEFAULT_PICTURE_BYTES = 64 * 2 ** 20;

/** Ties a page to a rewind, from `attach` to `detach`. */
export class PageSession implements Attachment {
  readonly turns: Turns;
  readonly frames: Frames;
  /** These two run by themselves, so they are made in `start`, once the roots have been accepted. */
  scheduler!: Scheduler;
  private elements!: ElementWatcher;
  private readonly changes: Changes;
  private readonly screen: Screen;
  private readonly replayMicrotasks: ReplayMicrotasks;
  private readonly blindSpots = new PageBlindSpots(page.state, () => this.laterElements());
  private globals: Globals | undefined;
  private removePanel: (() => void) | undefined;

  constructor(
    readonly rewind: Rewind,
    private readonly internals: Internals,
    private readonly options: AttachOptions,
  ) {
    const { state } = page;
    const { draw, maxPictureBytes = draw ? 0 : DEFAULT_PICTURE_BYTES } = options;
    const runner = new StepRunner(rewind, internals, state);
    this.turns = runner.turns;
    this.changes = new Changes(internals);
    this.screen = new Screen(rewind, state, draw && ((): void => this.redraw(draw)), maxPictureBytes);
    this.replayMicrotasks = new ReplayMicrotasks(this.changes, () => {
      this.screen.restored();
      this.blindSpots.noteMicrotasks('a replayed callback');
    });
    this.frames = new Frames(rewind, internals, state, runner, this.changes, {
      prepare: () => this.prepare(),
      replay: (runFrame, steps) => this.replay(runFrame, steps),
      onMicrotaskWrite: (after) => this.blindSpots.noteMicrotasks(after),
    });
  }

  start(roots: Readonly<Record<string, unknown>>): void {
    const { rewind, screen, turns } = this;
    this.addRoots(roots);
    this.scheduler = new Scheduler(page.state, this.frames);
    this.elements = new ElementWatcher(rewind);
    this.internals.blindSpots.addFinder(() => this.blindSpots.find());
    page.attachment = this;
    page.startedAfter = Infinity;
    page.state.time = turns.time;
    adoptTimers(turns.time);
    if (this.options.panel ?? true) {
      const panelOptions = { preview: screen.preview.bind(screen), advise: adviser(this.rootNames) };
      this.removePanel = asTool(() => mountPanel(rewind, panelOptions));
    }
    rewind.frame$.subscribe({
      next: ({ frame, cause }) => (cause === 'record' ? this.recorded(frame) : this.refresh()),
      complete: () => this.stop(),
    });
  }

  private readonly rootNames = (): string[] => [...this.internals.roots().keys()].filter((name) => name !== PAGE_ROOT);

  private addRoots(roots: Readonly<Record<string, unknown>>): void {
    const { rewind } = this;
    const { globals, ignore, opaque } = this.options;
    rewind.track(PAGE_ROOT, page.state, {
      // A frame meter or an analytics script sets other timers in a replay. If the game does, its own state will show it.
      compare: false,
      // The objects that a timer is given belong to the game's roots, and to their options.
      ignore: ['args'],
      afterRestore: () => this.restored(),
    });
    const rootOptions: TrackOptions = { ignore, opaque: (value) => value === rewind || (opaque?.(value) ?? false) };
    for (const [name, value] of Object.entries(roots)) addRoot(rewind, name, value, rootOptions);
    if (globals) this.globals = new Globals(rewind, this.rootNames, rootOptions);
  }

  private prepare(): void {
    this.refresh();
    if (!this.rewind.paused) this.globals?.bindNew();
  }

  private recorded(frame: number): void {
    this.elements.recorded(frame);
    this.screen.recorded(frame);
  }

  private restored(): void {
    syncListeners();
    this.scheduler.reset();
    this.frames.restored();
    this.screen.restored();
  }

  private refresh(): void {
    if (this.screen.isStale && !this.internals.status().showsReplay) this.elements.removeReplayed();
    this.screen.refresh();
  }

  /** Many a `draw` also eases or counts something. That is undone, so that the state stays that of the frame shown. */
  private redraw(draw: () => void): void {
    this.changes.mark(true);
    page.isRedrawing = true;
    try {
      this.elements.duringDraw(draw);
    } finally {
      page.isRedrawing = false;
      this.changes.undo();
    }
  }

  private replay(runFrame: () => void, steps: readonly Step[]): void {
    this.screen.replayed();
    this.blindSpots.noteReplayed(this.rewind.frame + 1, steps);
    this.replayMicrotasks.around(() => this.elements.duringReplay(runFrame));
  }

  /** A replay sets the elements itself. What `draw` leaves out is known only once it has run. */
  private laterElements(): string[] {
    const hasDraw = this.options.draw !== undefined;
    if (this.internals.status().showsReplay || (hasDraw && this.screen.isStale)) return [];
    return this.elements.laterThan(this.rewind.frame, hasDraw);
  }

  private stop(): void {
    const now = this.turns.time;
    page.attachment = undefined;
    this.scheduler.stop();
    releaseTimers(now);
    this.changes.dispose();
    this.elements.dispose();
    this.screen.dispose();
    this.removePanel?.();
  }
}
