import { type Rewind, TickbackError, type TrackOptions } from 'tickback';
import { hasKeys } from '../shared/caches.js';
import { has } from '../shared/checks.js';
import { addCompanions } from '../shared/companion.js';
import { mergeOptions, type RootOptions } from '../shared/options.js';
import { describeNewFields } from '../shared/probe.js';
import { R3F_VERSIONS } from '../shared/ranges.js';
import { checkVersion, warnOnce } from '../shared/versions.js';
import { trackThree } from '../three.js';
import { describeChanges, isSameList, readTree, Rendered, rootFiberOf, type Tree } from './react-tree.js';
import type { Camera, CanvasState, FrameCallback, Size, Store, Subscription } from './types.js';

/** The priority of the adapter's own `useFrame`. */
export const FIRST = -Infinity;

/** What that version keeps about its loop and its events. It tells its number only to React's devtools. */
const INTERNAL_FIELDS =
  'interaction hovered subscribers initialClick initialHits capturedMap lastEvent active frames priority subscribe';
const MAX_NAMED_CHANGES = 3;
const REMEDY = 'Keep what changes in play in a ref or a tracked object, and hide an object in place of unmounting it.';

/** `__r3f` leads from an object to React's records of it. */
const OWN_OPTIONS: TrackOptions = { ignore: ['__r3f'], opaque: isReacts };

/** What a frame takes from outside. */
interface FrameInput {
  readonly delta: number;
  readonly elapsedTime: number;
  readonly pointer: { x: number; y: number };
  readonly size: Size;
  readonly viewport: Size;
}

const driven = new WeakSet<Rewind | Store>();

/** Runs the `useFrame` callbacks of one canvas as the rewind's update. */
export class CanvasLoop {
  /** The root that has the given name. */
  private readonly view: { scene: object; camera: Camera; components: Tree['components'] };
  /** A replay calls the very callbacks that a frame had, with the props and the state that they closed over. */
  private readonly state = {
    elapsedTime: 0,
    size: { width: 0, height: 0 },
    callbacks: [] as FrameCallback[],
    stores: [] as Store[],
    rendered: new Rendered(),
  };
  private readonly tick: (input: FrameInput) => void;
  private readonly tracking: { readonly closed: boolean; unsubscribe(): void };
  private readonly untrack: () => void;
  /** With `frameloop="never"`, the game's timestamps less the clock. It grows with each pause and rewind. */
  private lag = 0;
  private timestamp: number;
  private xrFrame: unknown;
  private isAtLastFrame = false;
  /** What React had rendered at the first restore since the game was live. */
  private renderedAtRestore: Rendered | undefined;

  constructor(
    private readonly rewind: Rewind,
    name: string,
    private readonly store: Store,
    options: RootOptions | undefined,
  ) {
    const { scene, camera, clock, size } = store.getState();
    const untested = describeNewFields('internal', Object(store.getState().internal), INTERNAL_FIELDS);
    checkVersion(rewind, R3F_VERSIONS, { missing: findMissingPart(store), untested });
    if (driven.has(rewind) || driven.has(store))
      throw new TickbackError('ALREADY_TRACKED', 'A rewind drives one canvas at a time. Mount only one <TrackCanvas>.');
    this.view = { scene, camera, components: {} };
    this.state.elapsedTime = this.timestamp = clock.elapsedTime;
    Object.assign(this.state.size, sizeOf(size));

    const untrackView = trackThree(rewind, name, this.view, mergeOptions('TrackCanvas', OWN_OPTIONS, options));
    addCompanions(rewind, name, { Engine: (root) => rewind.track(root, this.state, OWN_OPTIONS) });
    this.untrack = (): void => {
      untrackView();
      rewind.untrack(`${name}Engine`);
    };
    this.tick = rewind.loop((input: FrameInput) => this.update(input));
    this.tracking = rewind.frame$.subscribe(({ cause, frame }) => cause === 'restore' && this.afterRestore(frame));
    driven.add(rewind).add(store);
  }

  stop(): void {
    if (!this.tracking.closed) this.untrack();
    this.tracking.unsubscribe();
    for (const key of [this.rewind, this.store]) driven.delete(key);
  }

  /** Call it from the first `useFrame` of each frame. */
  runFrame(canvasDelta: number, xrFrame: unknown): void {
    const { rewind } = this;
    if (this.tracking.closed) return;
    const { clock, pointer, size, viewport, frameloop, invalidate } = this.store.getState();
    const isManual = frameloop === 'never';
    const delta = isManual ? clock.elapsedTime - this.timestamp : canvasDelta;
    this.timestamp = clock.elapsedTime;
    if (isManual && (rewind.paused || this.renderedAtRestore))
      this.lag = this.timestamp - this.state.elapsedTime - (rewind.paused ? 0 : delta);
    const elapsedTime = isManual ? this.timestamp - this.lag : clock.elapsedTime;

    if (rewind.paused) this.watchPause();
    else this.followReact();
    this.takeCallbacks();
    this.xrFrame = xrFrame;
    const sizes = { size: sizeOf(size), viewport: sizeOf(viewport) };
    this.tick({ delta, elapsedTime, pointer: { x: pointer.x, y: pointer.y }, ...sizes });
    clock.elapsedTime = this.state.elapsedTime;
    // With `frameloop="demand"`, only frames can move a playback on.
    if (rewind.paused) invalidate();
  }

  private get subscriptions(): Subscription[] {
    return this.store.getState().internal.subscribers.filter(isUpdate);
  }

  /** Leaves only the callbacks that draw in the list that the canvas is going through. It gets a whole list for the next frame. */
  private takeCallbacks(): void {
    const { internal } = this.store.getState();
    const running = internal.subscribers;
    internal.subscribers = [...running];
    running.splice(0, Infinity, ...running.filter((each) => !isUpdate(each)));
  }

  private readTree(): Tree {
    return readTree(this.store, new Set(this.subscriptions.map(({ ref }) => ref)));
  }

  /** Brings the recorded state up to what React has now. These are writes between updates, so a replay makes them too. */
  private followReact(): void {
    const { state, view, subscriptions } = this;
    const { camera, size } = this.store.getState();
    const { rendered, components } = this.readTree();
    // A resume from the last frame brings back what React did to the scene after it.
    const followed = this.isAtLastFrame ? this.renderedAtRestore : state.rendered;
    const changes = this.renderedAtRestore ? describeChanges(followed!, rendered) : [];
    if (changes.length > 0)
      console.warn(
        `tickback: React is not rewound, and since frame ${this.rewind.frame} it has ${summarize(changes)}. The game goes on with that frame's objects and React's present state, so an object may be missing or left behind. ${REMEDY}`,
      );
    if (describeChanges(state.rendered, rendered).length > 0) state.rendered = rendered;
    // The canvas fits its camera only as its size changes, and the restored camera may be of another size.
    if (this.renderedAtRestore && !isSameList(Object.values(state.size), [size.width, size.height])) fit(camera, size);
    this.renderedAtRestore = undefined;

    view.camera = camera;
    const [held, wasHeld] = [components, view.components].map((each) => Object.entries(each).flat(3));
    if (!isSameList(held, wasHeld)) view.components = components;
    state.callbacks.splice(0, Infinity, ...subscriptions.map(({ ref }) => ref.current));
    state.stores.splice(0, Infinity, ...subscriptions.map(({ store }) => store));
    Object.assign(state.size, sizeOf(size));
  }

  private update({ delta, elapsedTime, pointer, size, viewport }: FrameInput): void {
    const { state } = this;
    const { clock, pointer: livePointer } = this.store.getState();
    const { running, autoStart } = clock;
    const { x, y } = livePointer;
    // A stopped clock does not read the real time in `getElapsedTime`.
    Object.assign(clock, { elapsedTime, running: false, autoStart: false });
    Object.assign(livePointer, pointer);
    state.elapsedTime = elapsedTime;
    try {
      state.callbacks.forEach((callback, index) => {
        const store = state.stores[index];
        const isRerun = this.rewind.replaying;
        const canvas = isRerun && store === this.store ? this.asRecorded(size, viewport) : store.getState();
        callback(canvas, delta, isRerun ? undefined : this.xrFrame);
      });
    } finally {
      Object.assign(clock, { running, autoStart });
      if (this.rewind.replaying) Object.assign(livePointer, { x, y });
    }
  }

  private asRecorded(size: Size, viewport: Size): CanvasState {
    const now = this.store.getState();
    return {
      ...now,
      camera: this.view.camera,
      size: { ...now.size, ...size },
      viewport: { ...now.viewport, ...viewport },
    };
  }

  private afterRestore(frame: number): void {
    const { camera, clock, invalidate } = this.store.getState();
    this.renderedAtRestore ??= this.readTree().rendered;
    this.isAtLastFrame = frame === this.rewind.history.last;
    clock.elapsedTime = this.state.elapsedTime;
    if (camera !== this.view.camera) this.store.setState({ camera: this.view.camera });
    invalidate();
  }

  private watchPause(): void {
    if (this.store.getState().internal.subscribers.some(({ priority }) => priority > 0))
      warnOnce(
        this.rewind,
        'A useFrame callback with a priority above 0 is taken to draw, and runs in a pause too. Move what it changes to one with no priority.',
      );
    if (!this.renderedAtRestore) return;
    const changes = describeChanges(this.renderedAtRestore, this.readTree().rendered);
    if (changes.length > 0)
      warnOnce(
        this.rewind,
        `React has ${summarize(changes)} in this pause, so the scene may differ from the frame. Seek again to see the frame itself.`,
      );
  }
}

/** A callback with a priority above 0 takes over the drawing. */
function isUpdate({ priority }: Subscription): boolean {
  return priority > FIRST && priority <= 0;
}

function findMissingPart(store: Store): string | false {
  if (!has(store.getState(), 'object', 'clock', 'pointer', 'internal.subscribers'))
    return 'its clock and its subscribers';
  return !rootFiberOf(store) && "React's tree of components";
}

/** React's elements and fibers, a canvas's store and its state, and the adapter's own note of what was rendered. */
function isReacts(value: object): boolean {
  const marks = [['$$typeof'], ['memoizedProps', 'sibling'], ['getState', 'subscribe'], ['internal', 'gl']];
  return value instanceof Rendered || marks.some((keys) => hasKeys(value, ...keys));
}

function sizeOf({ width, height }: Size): Size {
  return { width, height };
}

function fit(camera: Camera, { width, height }: Size): void {
  if (camera.manual) return;
  const [right, top] = [width / 2, height / 2];
  Object.assign(
    camera,
    camera.isOrthographicCamera ? { left: -right, right, top, bottom: -top } : { aspect: width / height },
  );
  camera.updateProjectionMatrix();
}

function summarize(changes: readonly string[]): string {
  const more = changes.length - MAX_NAMED_CHANGES;
  return changes.slice(0, MAX_NAMED_CHANGES).join(', ') + (more > 0 ? ` and made ${more} more changes` : '');
}
