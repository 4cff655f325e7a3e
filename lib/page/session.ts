import type { Rewind, TrackOptions } from 'tickback';
import { realNow } from '../base/host.js';
import { PAGE_ROOT } from '../base/page-root.js';
import { pageDrivers } from '../explore/page-driver.js';
import { mountPanel } from '../panel/index.js';
import type { Internals } from '../rewind/internals.js';
import { adviser } from './advice.js';
import { PageBlindSpots } from './blind-spots.js';
import { RewindDebugger } from './debugger.js';
import { Completeness } from './develop/completeness.js';
import { Elements } from './elements/elements.js';
import { SessionDriver } from './explore/session-driver.js';
import { Changes } from './frames/changes.js';
import { Frames } from './frames/frames.js';
import { ReplayMicrotasks } from './frames/replay-microtasks.js';
import { StepRunner } from './frames/step-runner.js';
import type { Step } from './frames/steps.js';
import { Turns } from './frames/turns.js';
import { requeueMicrotasks } from './hooks/microtasks.js';
import { syncListeners } from './input/listeners.js';
import { LogPosition } from './log/position.js';
import type { AttachOptions } from './options.js';
import { asTool, type Attachment, page } from './page.js';
import { addRoot, Globals } from './roots.js';
import { Screen } from './screen.js';
import { Sight } from './sight.js';

const DEFAULT_PICTURE_BYTES = 64 * 2 ** 20;

/** These are given each session as it starts. */
export const onAttach = new Set<(session: PageSession) => void>();

/** Ties a page to a rewind, from `attach` to `detach`. */
export class PageSession implements Attachment {
  readonly turns: Turns;
  readonly frames: Frames;
  readonly position = new LogPosition(page.recorder, page.state);
  readonly debugger: RewindDebugger;
  readonly completeness: Completeness;
  readonly sight: Sight;
  isAutomatic = false;
  private isGivingWay = false;
  /** It runs by itself, so it is made in `start`, once the roots have been accepted. */
  private elements!: Elements;
  private readonly changes: Changes;
  private readonly screen: Screen;
  readonly replayMicrotasks: ReplayMicrotasks;
  private readonly blindSpots = new PageBlindSpots(page.state, () => this.laterElements());
  private globals: Globals | undefined;
  private removePanel: (() => void) | undefined;

  constructor(
    readonly rewind: Rewind,
    readonly internals: Internals,
    private readonly options: AttachOptions,
  ) {
    const { state } = page;
    const { draw, maxPictureBytes = draw ? 0 : DEFAULT_PICTURE_BYTES } = options;
    this.turns = new Turns(rewind, page.recorder);
    const runner = new StepRunner(this.turns, internals, state);
    this.changes = new Changes(internals, state);
    this.sight = new Sight(internals, state);
    this.screen = new Screen(internals, this.sight, draw && ((): void => this.redraw(draw)), maxPictureBytes);
    this.replayMicrotasks = new ReplayMicrotasks(this.changes, () => {
      this.screen.restored();
      this.blindSpots.noteMicrotasks('a replayed callback');
    });
    this.frames = new Frames(rewind, internals, state, runner, this.changes, {
      prepare: () => this.prepare(),
      replay: (runFrame, steps) => this.replay(runFrame, steps),
      onMicrotaskWrite: (after) => this.blindSpots.noteMicrotasks(after),
    });
    this.debugger = new RewindDebugger(rewind, internals.clock, this.turns, this.frames, this.position);
    this.completeness = new Completeness(rewind, internals, this.position);
  }

  start(roots: Readonly<Record<string, unknown>>): void {
    const { rewind, screen, internals, position } = this;
    this.addRoots(roots);
    page.attachment?.giveWay();
    this.elements = new Elements(internals, page.state);
    this.internals.blindSpots.addFinder(() => this.blindSpots.find());
    page.attachment = this;
    page.startedAfter = Infinity;
    page.state.time = page.recorder.time;
    this.debugger.plugIn(this.options.seed !== undefined);
    internals.onResume(requeueMicrotasks);
    pageDrivers.set(internals, (fromHere) => new SessionDriver(this, fromHere));
    internals.onEdit(() => position.edited());
    internals.history.details = { ...internals.history.details, pageLog: () => this.logOfHistory() };
    if (this.options.panel ?? true) {
      const panelOptions = { preview: screen.preview.bind(screen), advise: adviser(this.rootNames) };
      this.removePanel = asTool(() => mountPanel(rewind, panelOptions));
    }
    rewind.frame$.subscribe({
      next: ({ frame, cause }) => (cause === 'record' ? this.recorded(frame) : this.refresh()),
      complete: () => this.stop(),
    });
    for (const listener of onAttach) listener(this);
  }

  giveWay(): void {
    this.isGivingWay = true;
    this.rewind.dispose();
  }

  private readonly rootNames = (): string[] => [...this.internals.roots().keys()].filter((name) => name !== PAGE_ROOT);

  private addRoots(roots: Readonly<Record<string, unknown>>): void {
    const { rewind } = this;
    const { globals, ignore, opaque } = this.options;
    rewind.track(PAGE_ROOT, page.state, {
      // A frame meter or an analytics script sets other timers in a replay. If the game does, its own state will show it.
      compare: false,
      // The objects that a timer is given belong to the roots that the game has named, and to their options.
      ignore: this.isAutomatic ? [] : ['args'],
      afterRestore: () => this.restored(),
    });
    const rootOptions: TrackOptions = { ignore, opaque: (value) => value === rewind || (opaque?.(value) ?? false) };
    for (const [name, value] of Object.entries(roots)) addRoot(rewind, name, value, rootOptions);
    if (globals) this.globals = new Globals(rewind, this.rootNames, rootOptions);
  }

  private prepare(): void {
    this.elements.settle();
    this.refresh();
    if (!this.rewind.paused) this.globals?.bindNew();
  }

  /** A history that has come from a file has none. */
  private logOfHistory(): Uint8Array | undefined {
    const { position, rewind } = this;
    if (!position.isOwnRun || page.attachment !== this) return undefined;
    const lastTurn = rewind.history.last < 0 ? undefined : (rewind.history.inputs().args[3] as number | undefined);
    return position.deflated(rewind.paused && lastTurn !== undefined ? position.endOf(lastTurn) : position.turn);
  }

  private recorded(frame: number): void {
    const start = realNow();
    this.position.recorded();
    this.elements.recorded(frame);
    this.screen.recorded(frame);
    this.internals.noteOverhead(realNow() - start);
  }

  private restored(): void {
    syncListeners();
    this.debugger.restored();
    this.screen.restored();
    this.elements.restored();
  }

  private refresh(): void {
    const { elements, screen } = this;
    if (!screen.isStale) return screen.refresh();
    elements.show();
    screen.refresh();
    // Drawing a frame again has moved them.
    if (!this.options.draw) elements.show();
  }

  /** Many a `draw` also eases or counts something. That is undone, so that the state stays that of the frame shown. */
  private redraw(draw: () => void): void {
    this.changes.mark(true);
    page.isRedrawing = true;
    try {
      draw();
    } finally {
      page.isRedrawing = false;
      this.changes.undo();
    }
  }

  private replay(runFrame: () => void, steps: readonly Step[]): void {
    this.debugger.reads.restart();
    this.screen.replayed();
    this.blindSpots.noteReplayed(this.rewind.frame + 1, steps);
    this.replayMicrotasks.around(() => this.elements.duringReplay(runFrame));
  }

  /** A replay sets the elements itself. What `draw` leaves out is known only once it has run. */
  private laterElements(): string[] {
    const hasDraw = this.options.draw !== undefined;
    if (this.internals.status().showsReplay || (hasDraw && this.screen.isStale)) return [];
    return this.elements.laterThan(this.rewind.frame);
  }

  private stop(): void {
    page.attachment = undefined;
    this.debugger.unplug(this.isGivingWay);
    this.changes.dispose();
    this.elements.dispose();
    this.screen.dispose();
    this.removePanel?.();
  }
}
