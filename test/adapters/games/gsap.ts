import type { gsap as Gsap } from 'gsap';
import type { Rewind } from 'tickback';
import { trackGsap } from 'tickback/adapters/gsap';

/** It moves the root timeline itself, by whole ticks, so that every run of it is the same. */
export function gsapGame(gsap: typeof Gsap, rewind: Rewind) {
  gsap.ticker.remove(gsap.updateRoot);
  gsap.ticker.sleep();
  gsap.globalTimeline.render(0);
  // With recording off, GSAP would put some first writes off by the wall clock.
  gsap.defaults({ lazy: false });
  const unit = (x: number) => ({ x, y: 0, tint: 'rgb(0, 0, 0)' });
  const state = rewind.track('game', {
    ticks: 0,
    landed: 0,
    door: unit(0),
    cursor: unit(0),
    units: [unit(1), unit(2)],
  });
  const land = () => void state.landed++;
  // As in most games, no root holds these two.
  const swing = gsap
    .timeline({ onComplete: land })
    .to(state.door, { x: 9, duration: 0.1 })
    .to(state.door, { y: 4, duration: 0.15 });
  const follow = gsap.quickTo(state.cursor, 'x', { duration: 0.2 });
  const untrack = trackGsap(rewind, 'tweens', gsap, { names: { land } });

  function update() {
    const { units } = state;
    const ticks = ++state.ticks;
    gsap.updateRoot(ticks / 60);
    const some = units[ticks % units.length];
    if (ticks % 13 === 0)
      gsap.from(units[units.push(unit(ticks)) - 1], { y: -20, ease: 'bounce.out', onComplete: land });
    if (ticks % 7 === 0) gsap.to(some, { x: '+=5', duration: 0.3, overwrite: 'auto', onComplete: land });
    if (ticks % 17 === 0) gsap.to(units, { y: ticks, stagger: 0.05, yoyo: true, repeat: 1, duration: 0.1 });
    if (ticks % 19 === 0) gsap.fromTo(some, { tint: 'rgb(9, 0, 0)' }, { tint: 'rgb(0, 200, 90)', delay: 0.05 });
    if (ticks % 23 === 0) gsap.killTweensOf(ticks % 2 ? some : units.shift());
    if (ticks % 29 === 0) gsap.delayedCall(0.2, land);
    if (ticks % 31 === 0) follow(ticks);
    if (ticks % 40 === 0) void (ticks === 80 ? swing.reverse() : swing.restart());
    // Nothing listens to the ticker, and it would keep the process alive.
    gsap.ticker.sleep();
  }

  const values = ({ x, y, tint }) => ({ x, y, tint });
  const look = () => ({
    landed: state.landed,
    swing: swing.progress(),
    tweens: gsap.globalTimeline.getChildren().length,
    units: [state.door, state.cursor, ...state.units].map(values),
  });
  return { state, untrack, update, look };
}
