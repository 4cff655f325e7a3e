import { realNow } from '../base/host.js';
import type { Source } from '../recording/frame-view.js';
import type { Handlers } from './inspector.js';
import { clamp } from './ranges.js';
import type { Span, Status } from './types.js';

export type Position = Pick<Status, 'mode' | 'frame' | 'speed' | 'loop' | 'displaced'>;

/** The frame that a viewer is at, and the moves that change it. */
export interface Playhead {
  position(): Position;
  readonly moves: Required<Pick<Handlers, 'seek' | 'step' | 'play' | 'pause' | 'loop' | 'live'>>;
}

/** The frame of a history nearest to `frame`. A damaged file can lack some in the middle. */
export function nearestFrame({ ring }: Source, frame: number): number {
  const within = clamp(frame, ring.first, ring.last);
  return ring.chunkAt(within) ? within : (ring.chunks.find(({ first }) => first > within)?.first ?? ring.last);
}

/** The same, among the frames that have state. Within a stretch it goes to the end that `direction` points to. */
function nearestWithState(source: Source, frame: number, direction: 1 | -1): number {
  const { ring } = source;
  const near = nearestFrame(source, frame);
  return ring.hasState(near)
    ? near
    : (ring.storedState(near, direction) ?? ring.storedState(near, direction > 0 ? -1 : 1) ?? near);
}

/** How many frames have no state. Undefined for none. */
export function countWithoutState({ ring }: Source): number | undefined {
  return ring.withoutState().reduce((count, { from, to }) => count + to - from + 1, 0) || undefined;
}

export function rerunAt({ ring }: Source, frame: number): Status['rerun'] {
  return ring.hasState(frame) && !ring.storesState(frame) ? { checkedAt: ring.storedState(frame, 1) } : undefined;
}

/** The part of a span that is still in the history. */
export function spanWithin({ ring }: Source, span: Span | undefined): Span | undefined {
  const [from, to] = [span?.from, span?.to].map((end) => clamp(end ?? 0, ring.first, ring.last));
  return from < to ? { from, to } : undefined;
}

/** Where playback starts: from the other end if there is nothing left to play. */
export function startOfPlay(frame: number, speed: number, { from, to }: Span): number {
  if (speed > 0) return frame >= from && frame < to ? frame : from;
  return frame > from && frame <= to ? frame : to;
}

/**
 * A playhead that leaves the game alone. While it plays, its frame is computed from the clock, so it needs no timer.
 * Unless its viewer `canFill` in frames, it stops only at those that have state.
 */
export function picturePlayhead(
  source: () => Source,
  gameFrame?: () => number,
  canFill = (): boolean => false,
): Playhead {
  const nearest = (frame: number, direction: 1 | -1 = -1): number =>
    canFill() ? nearestFrame(source(), frame) : nearestWithState(source(), frame, direction);
  /** Undefined while it follows the game. */
  let held: number | undefined = gameFrame ? undefined : nearest(source().ring.last);
  let speed = 0;
  let since = 0;
  let loop: Span | undefined;
  /** The history that `held` is a frame of. */
  let heldIn = gameFrame ? undefined : source();
  let displaced: Status['displaced'];
  const bounds = (): Span => spanWithin(source(), loop) ?? { from: source().ring.first, to: source().ring.last };

  function frame(): number {
    if (held === undefined) return gameFrame!();
    if (speed === 0) return stillFrame(held);
    const { from, to } = bounds();
    const reached = held + Math.trunc(((realNow() - since) / 1000) * source().tickRate * speed);
    const length = to - from + 1;
    if (loop) return nearest(from + ((((reached - from) % length) + length) % length));
    if (speed > 0 ? reached >= to : reached <= from) hold(reached);
    return nearest(reached);
  }

  /** The game goes on under a paused picture, and may evict its frame or put another run in its place. */
  function stillFrame(asked: number): number {
    const now = source();
    const isReplaced = now !== heldIn && asked > (now.lastShared?.(heldIn!) ?? -1);
    if (now.ring.last >= 0 && (isReplaced || (asked >= 0 && asked < now.ring.first)))
      displaced = { from: displaced?.from ?? asked, cause: isReplaced ? 'replaced' : 'evicted' };
    heldIn = now;
    return (held = nearest(asked));
  }

  function hold(at: number, direction?: 1 | -1): void {
    heldIn = source();
    held = nearest(at, direction);
    speed = 0;
    displaced = undefined;
  }

  function play(wanted: number): void {
    hold(startOfPlay(frame(), wanted, bounds()));
    speed = Number.isFinite(wanted) ? wanted : 0;
    since = realNow();
  }

  return {
    position: () => ({
      frame: frame(),
      mode: held === undefined ? 'live' : speed === 0 ? 'paused' : 'playing',
      speed,
      loop: spanWithin(source(), loop),
      displaced,
    }),
    moves: {
      seek: (args) => hold(args.frame),
      step: (args) => hold(frame() + args.frames, args.frames > 0 ? 1 : -1),
      play: (args) => play(args.speed),
      pause: () => hold(frame()),
      loop({ span }): void {
        if (speed !== 0) play(speed);
        loop = spanWithin(source(), span);
        if (speed !== 0) play(speed);
      },
      live(): void {
        hold(source().ring.last);
        loop = undefined;
        if (gameFrame) held = heldIn = undefined;
      },
    },
  };
}
