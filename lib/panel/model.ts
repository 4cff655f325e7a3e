import type { ComponentType } from 'preact';
import { Subject, type Subscription } from 'rxjs';
import { messageOf } from '../base/errors.js';
import type { Inspector } from '../inspector/inspector.js';
import type { BranchInfo, Cause, Span, Status } from '../inspector/types.js';
import type { CanvasInspector } from '../inspector/world/on-canvas.js';
import type { Bookmark } from '../recording/bookmarks.js';
import type { History } from '../recording/recording.js';
import { loadSettings, repair, saveSettings, type Settings } from './settings.js';
import { type Extent, keepInView } from './timeline/zoom.js';

export interface PanelOptions {
  /** The panel fills this element, and does not dock to the window. */
  container?: HTMLElement;
  /** A picture of a frame, to show when the pointer is over the timeline. */
  preview?: (frame: number) => CanvasImageSource | undefined;
  /** More advice to show when a replay diverges at `path`, or with no path when the game has no root. */
  advise?: (problem: { path?: string }) => string | undefined;
}

export interface MountOptions extends PanelOptions {
  /** The panel is the whole page: it cannot be closed, and its shortcuts work wherever the focus is. */
  standalone?: boolean;
  /** For a game in this page: what to draw over its canvas. */
  canvas?: CanvasInspector;
  /** They come after the built-in ones. */
  tabs?: readonly PanelTab[];
}

export interface ViewProps {
  panel: Panel;
  status: Status;
}

export interface PanelTab {
  id: string;
  title: string;
  /** Drawn while the tab is shown and the history has a frame. It fills a column flexbox. */
  View: ComponentType<ViewProps>;
  /** Drawn all the while, even with the panel closed, for what floats over the game. */
  Overlay?: ComponentType<{ panel: Panel }>;
  /** Runs when the panel is mounted, and returns its own clean-up. */
  start?(panel: Panel): () => void;
  /** Default: always. */
  isOffered?(status: Status): boolean;
}

export interface Notice {
  tone: 'info' | 'error' | 'busy';
  text: string;
  /** From 0 to 1. */
  progress?: number;
  actions?: { label: string; run(): void }[];
  /** The frame that the notice is about. The notice goes when another frame is shown. */
  frame?: number;
  onDismiss?(): void;
}

export interface OpenFile {
  name: string;
  bytes: Uint8Array;
  history: History;
  inspector: Inspector;
}

export interface Selection {
  path: string;
  /** A path that follows the same entity when its list is reordered: `#42.pos`. */
  anchor: string;
}

/** The panel's own state: what is selected, open and zoomed. After changing a field, call `changed` to redraw. */
export class Panel {
  readonly changes = new Subject<void>();
  readonly settings: Settings = loadSettings();
  /** Undefined while the panel is closed, since it then listens to nothing. */
  status: Status | undefined;
  /** The target's own status, while a file is shown in its place. */
  targetStatus: Status | undefined;
  /** A recording that is shown in place of the target. */
  file: OpenFile | undefined;
  /** Another run, drawn over the graphs: a file, or a branch by its id. */
  overlay: OpenFile | number | undefined;
  /** The ids of the branch whose actions are shown, and of the one that Diff compares with. */
  openBranch: number | undefined;
  compared: number | undefined;
  /** The id of the newest edits whose notice was dismissed. */
  dismissedEdits = 0;
  /** The bookmark whose note is being written. */
  noting: Bookmark | undefined;
  selected: Selection | undefined;
  /** An answer to Why that a search has brought, for the value that it selected. */
  explained: { anchor: string; cause: Cause } | undefined;
  /** A write that the list of writes has yet to select. */
  soughtWrite: Cause | undefined;
  /** The condition that was last searched for, which Try a fix then looks for. */
  condition = '';
  /** A path that the tree has yet to scroll to. */
  revealing: string | undefined;
  /** By graphed path, the anchor that it follows. Ids mean nothing in another run, so these are not saved. */
  readonly anchors = new Map<string, string>();
  /** The part of the history that the timeline and the graphs show. Undefined for all of it. */
  zoom: Span | undefined;
  notice: Notice | undefined;
  /** The offer of a crashed run, which outlasts other notices. */
  offer: Notice | undefined;
  /** The files being saved, opened or loaded. */
  readonly working = new Set<Notice>();
  isSaving = false;
  isLoading = false;
  showsHelp = false;
  prefersDark = false;
  private watching: { inspector: Inspector; subscription?: Subscription } | undefined;
  private wantedFrame: number | undefined;
  private isSeeking = false;

  constructor(
    readonly target: Inspector,
    readonly options: MountOptions,
    readonly tabs: readonly PanelTab[],
    readonly root: ShadowRoot,
    /** Gives the keyboard back to the game. */
    readonly releaseKeys: () => void,
  ) {}

  get inspector(): Inspector {
    return this.file?.inspector ?? this.target;
  }

  get isOpen(): boolean {
    return this.settings.visible || this.options.standalone === true;
  }

  get theme(): 'light' | 'dark' {
    return this.settings.theme === 'auto' ? (this.prefersDark ? 'dark' : 'light') : this.settings.theme;
  }

  /** An edit goes to the game as it is now, so it is offered only where that is what the panel shows. */
  get canEdit(): boolean {
    const { status } = this;
    return status?.game?.readOnly === false && (status.mode === 'live' || status.frame === status.game.frame);
  }

  /** Undefined once it has been deleted or evicted. */
  branch(id: number | undefined): BranchInfo | undefined {
    return this.status?.game?.branches.find((each) => each.id === id);
  }

  /** The frames that the timeline and the graphs can show: the history's, and those of a run that is drawn over the graphs. */
  extentOf(status: Status): Extent {
    const overlay = this.settings.tab === 'graphs' ? this.overlay : undefined;
    const other =
      typeof overlay === 'object' ? { from: overlay.history.first, to: overlay.history.last } : this.branch(overlay);
    return other ? { first: Math.min(status.first, other.from), last: Math.max(status.last, other.to) } : status;
  }

  changed(): void {
    const wanted = this.isOpen ? this.inspector : undefined;
    if (wanted !== this.watching?.inspector) this.watch(wanted);
    this.changes.next();
  }

  /** Changes and saves settings. With no argument, it saves what has been written to `settings` directly. */
  set(settings: Partial<Settings> = {}): void {
    saveSettings(repair(Object.assign(this.settings, settings)));
    this.changed();
  }

  say(notice: Notice | undefined): void {
    this.notice = notice;
    this.changed();
  }

  /** Runs a call, and shows its error if it has one. */
  async attempt<T>(call: (inspector: Inspector) => Promise<T>): Promise<T | undefined> {
    try {
      return await call(this.inspector);
    } catch (error) {
      if (!isCancellation(error)) this.say({ tone: 'error', text: messageOf(error) });
      return undefined;
    }
  }

  /** A drag asks for frames faster than a remote game answers, so only the latest request is kept waiting. */
  async seek(frame: number): Promise<void> {
    this.wantedFrame = frame;
    if (this.isSeeking) return;
    this.isSeeking = true;
    for (let next; (next = this.wantedFrame) !== undefined;) {
      const args = { frame: next };
      this.wantedFrame = undefined;
      await this.attempt((inspector) => inspector.seek(args));
    }
    this.isSeeking = false;
  }

  select(selected: Selection | undefined): void {
    this.explained = undefined;
    this.selected = selected && { path: selected.path, anchor: selected.anchor };
    this.changed();
  }

  /** Selects what a path or `#id` names, and opens the tree down to it. Returns whether the frame has it. */
  async reveal(path: string, frame?: number): Promise<boolean> {
    const found = await this.attempt((inspector) => inspector.locate({ path, frame }));
    if (!found) return false;
    this.revealing = found.path;
    this.select(found);
    this.set({ open: [...new Set([...this.settings.open, ...found.ancestors])] });
    return true;
  }

  /** Moves the focus to the first element that matches, once it has been drawn. */
  focus(selector: string): void {
    this.changed();
    queueMicrotask(() => this.root.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true }));
  }

  dispose(): void {
    this.watch(undefined);
    this.file?.inspector.dispose();
    if (typeof this.overlay === 'object') this.overlay.inspector.dispose();
    this.changes.complete();
  }

  private watch(inspector: Inspector | undefined): void {
    this.watching?.subscription?.unsubscribe();
    this.status = this.targetStatus = undefined;
    const watching: Panel['watching'] = inspector && { inspector };
    this.watching = watching;
    if (!watching) return;
    watching.subscription = watching.inspector.status$.subscribe((status) => {
      if (status.frame !== this.status?.frame)
        this.zoom = keepInView(this.zoom, { ...status, ...this.extentOf(status) });
      this.status = status;
      this.changes.next();
    });
    if (inspector === this.target) return;
    watching.subscription.add(
      this.target.status$.subscribe((status) => {
        const isNews =
          status.mode !== this.targetStatus?.mode || status.game?.paused !== this.targetStatus.game?.paused;
        this.targetStatus = status;
        if (isNews) this.changes.next();
      }),
    );
  }
}

export function isCancellation(error: unknown): boolean {
  return (error as { code?: unknown } | undefined)?.code === 'CANCELLED';
}
