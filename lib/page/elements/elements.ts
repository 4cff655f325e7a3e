import type { Internals } from '../../rewind/internals.js';
import { FrameTable } from '../frame-table.js';
import { page } from '../page.js';
import type { PageState } from '../state.js';
import { type Cell, ChangeLog, type Position, writeAll } from './change-log.js';
import { ElementWatcher } from './element-watcher.js';

/** The elements of one frame. A library such as React changes them only after the frame that asked for it has ended. */
interface FrameElements {
  readonly atEnd: Position;
  /** Just before the page's next turn, which is what the player saw. */
  settled: Position;
  /** `steps` of the page's state. */
  readonly steps: number;
}

/**
 * Makes the page's elements follow the timeline. Their changes are kept in a log, and the page's state holds the
 * position in that log. So any restore, of any branch or replay, says where the elements must go.
 */
export class Elements {
  private readonly log: ChangeLog;
  private readonly watcher: ElementWatcher;
  private readonly frames: FrameTable<FrameElements>;
  /** The newest frame's, until the game is moved. */
  private live: FrameElements | undefined;
  /** What `state.elements` is unless a restore has written it. */
  private position: Position;
  /** Whether the elements show a settled frame that the state has yet to reach. */
  private isAhead = false;
  private isLost = false;
  /** The containers of other libraries, each with the last frame that changed something in it. */
  private readonly leftAlone = new Map<Element, number>();

  constructor(
    private readonly internals: Internals,
    private readonly state: PageState,
  ) {
    this.log = new ChangeLog(internals.status().maxBytes);
    this.frames = new FrameTable(internals);
    this.watcher = new ElementWatcher(
      () => this.settle(),
      (container) => this.noteLeftAlone(container),
    );
    this.position = this.log.current;
    state.elements = this.position.id;
    internals.beforeScan(() => this.follow());
    internals.onResume(() => this.stepBack());
  }

  recorded(frame: number): void {
    const { log, internals } = this;
    this.follow();
    log.keepCurrent();
    this.isLost = false;
    this.live = { atEnd: log.current, settled: log.current, steps: this.state.steps };
    this.frames.set(frame, this.live);
    log.evict(Math.min(internals.history.first, ...internals.branches.all.map(({ history }) => history.first)));
  }

  /** Call it between turns. */
  settle(): void {
    this.follow();
    if (this.live?.steps === this.state.steps) this.live.settled = this.log.current;
  }

  restored(): void {
    this.live = undefined;
    if (this.state.elements === this.position.id) return this.follow();
    const { frame, showsReplay } = this.internals.status();
    const target = this.log.find(this.state.elements) ?? (showsReplay ? undefined : this.frames.get(frame)?.atEnd);
    this.isLost = !(target && this.moveTo(target)) && !this.log.isEmpty;
    this.log.evict(-Infinity);
    this.arrive();
  }

  /** Call it when a restored frame is to be looked at. */
  show(): void {
    const { log, position, watcher } = this;
    const { frame, showsReplay, mode } = this.internals.status();
    const elements = showsReplay || mode === 'live' ? undefined : this.frames.get(frame);
    if (elements?.atEnd !== position || elements.settled === position) return this.stepBack();
    if (!watcher.react.isInState) {
      // The work that a library had waiting at the end of the frame is gone, so the game goes on from its result.
      this.moveTo(elements.settled);
      return this.arrive();
    }
    this.takeChanges();
    const way = log.wayTo(elements.settled);
    if (!way) return;
    writeAll(new Map([...way].filter(([cell]) => !cell.isBookkeeping)));
    this.isAhead = true;
  }

  /** Runs a frame of a replay. The changes that were made between the recorded turns are repeated, as outside writes are. */
  duringReplay(runFrame: () => void): void {
    this.live = undefined;
    this.repeatOutsideChanges();
    try {
      runFrame();
    } finally {
      this.follow();
    }
  }

  /** Names the elements that do not show this frame. */
  laterThan(frame: number): string[] {
    this.follow();
    const later = [...this.leftAlone].filter(([container, changed]) => changed > frame && container.isConnected);
    return [...(this.isLost ? ['body'] : []), ...later.map(([container]) => nameOf(container))];
  }

  dispose(): void {
    this.stepBack();
    this.watcher.dispose();
  }

  /** Takes in the changes so far, and says so in the state. */
  private follow(): void {
    // A replay has just repeated an outside write to it.
    if (this.state.elements !== this.position.id) return this.repeatOutsideChanges();
    this.takeChanges();
    if (!this.isAhead) this.arrive();
  }

  private takeChanges(): void {
    // These reads are not the game's, so they stay out of its log.
    const [changes, readyState] = page.recorder.muted(() => [this.watcher.take(), document.readyState] as const);
    if (changes.length === 0) return;
    const { frame, mode } = this.internals.status();
    // What the parser adds is never added again, so it must stay.
    if (frame >= 0 && readyState !== 'loading') this.log.add(changes, frame, mode === 'live');
  }

  private arrive(): void {
    this.isAhead = false;
    this.position = this.log.current;
    this.state.elements = this.position.id;
  }

  private moveTo(target: Position): boolean {
    this.takeChanges();
    const way = this.log.wayTo(target);
    if (!way) return false;
    this.watcher.write(way);
    this.log.current = target;
    return true;
  }

  private stepBack(): void {
    if (this.isAhead && this.moveTo(this.position)) this.isAhead = false;
  }

  private repeatOutsideChanges(): void {
    this.stepBack();
    const last = this.state.elements === this.position.id ? undefined : this.log.find(this.state.elements);
    const values = new Map<Cell, unknown>();
    for (let each = last; each?.changes && each.frame === last!.frame; each = each.parent)
      for (const { cell, after } of each.changes) if (!values.has(cell)) values.set(cell, after);
    // The replay has written these itself, with the objects that it has spawned in place of the recorded ones.
    if (this.watcher.react.isInState) for (const cell of values.keys()) if (cell.isOffElements) values.delete(cell);
    this.takeChanges();
    writeAll(values);
    this.takeChanges();
    this.arrive();
  }

  private noteLeftAlone(container: Element): void {
    const { frame, mode } = this.internals.status();
    // One that is drawn in a pause follows the state by itself, through `draw` or a store's adapter.
    if (mode === 'live') this.leftAlone.set(container, frame + 1);
    else this.leftAlone.delete(container);
  }
}

function nameOf({ localName, id, classList }: Element): string {
  return localName + (id ? `#${id}` : classList.length > 0 ? `.${classList[0]}` : '');
}
