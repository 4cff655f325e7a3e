import type { BindOptions, Rewind } from 'tickback';
import { Animations } from './gsap/animations.js';
import { Elements } from './gsap/elements.js';
import { namesOf } from './gsap/names.js';
import { RootClock } from './gsap/root-clock.js';
import type { Gsap, GsapLibrary } from './gsap/types.js';
import { has, wrongArgument } from './shared/checks.js';
import { mergeOptions, type RootOptions } from './shared/options.js';
import { GSAP_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording, warnOnce } from './shared/versions.js';

const AWAITED = `The game awaits a tween, or has called its then(). A promise cannot be rewound: it settles once, and never again in a replay or after a resume. Use onComplete.`;
const PARTS = ['ticker._listeners', 'plugins', 'core'];

/**
 * Rewinds all of GSAP's tweens and timelines, and moves them at the start of each update, by the rewind's clock.
 * `NAME.playing.0` is a tween that is under way. Returns a function that untracks it.
 */
export function trackGsap(rewind: Rewind, name: string, library: GsapLibrary, options?: RootOptions): () => void {
  if (!isRecording(rewind)) return (): void => {};
  if (!has(library, 'function', 'updateRoot') || !has(library, 'object', 'globalTimeline'))
    throw wrongArgument('trackGsap', `the library itself: import { gsap } from 'gsap'`);
  const missing = PARTS.find((part) => !has(library, 'object', part));
  checkVersion(rewind, GSAP_VERSIONS, { version: library.version, missing: missing && `gsap.${missing}` });
  const gsap = library as Gsap;
  const clock = new RootClock(rewind, gsap);
  const animations = new Animations(gsap.globalTimeline);
  const elements = new Elements();
  const { playing, initial, kept } = animations;
  // A load pairs objects by path, in this order. So the game's own variables keep the animations that they hold.
  const state = { initial, playing, kept, elements: elements.looks, clock: clock.state, timeline: gsap.globalTimeline };

  function sample(): typeof state {
    animations.list();
    elements.read();
    return state;
  }

  function restore(): void {
    if (animations.isAnyAwaited) warnOnce(rewind, AWAITED);
    animations.detachStrays();
    elements.write();
  }

  rewind.bind(name, sample, restore, mergeOptions('trackGsap', optionsFor(gsap, animations), options));
  const undos = [(): void => rewind.untrack(name), elements.follow(gsap), clock.start()];
  return (): void => undos.forEach((undo) => undo());
}

function optionsFor(gsap: Gsap, animations: Animations): BindOptions {
  const { Animation, PropTween } = gsap.core;
  const Cache = gsap.core.getCache({}).constructor;
  const isContext = (value: object): boolean => 'isReverted' in value && '_r' in value;
  const isNumbered = (value: object): boolean => value instanceof Cache || isContext(value);
  const names = namesOf(gsap);
  const own = new Set<unknown>([Animation, ...Object.values(names)]);
  const isOfPlugin = (value: object): boolean =>
    Object.values(gsap.plugins).some((plugin) =>
      [plugin, ...Object.values<unknown>({ ...plugin, ...plugin?.prototype })].includes(value),
    );
  return {
    // These ids come from counters that cannot be rewound, and steer nothing.
    ignore: (owner, key) => key === 'id' && isNumbered(owner),
    claims: (value) => value instanceof Animation || value instanceof PropTween || isNumbered(value),
    // The adapter has a warning of its own for promises.
    harmless: (value) =>
      own.has(value) || isContextClass(value) || isOfPlugin(value) || animations.resolvers.has(value),
    names,
  };
}

/** GSAP does not export the class of what `gsap.context()` returns. */
function isContextClass(value: object): boolean {
  return has(value, 'function', 'prototype.getTweens', 'prototype.revert');
}
