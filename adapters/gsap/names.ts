import type { Gsap } from './types.js';

/** Names for the classes and functions that a saved tween refers to, since a fresh game has no tween to match it with. */
export function namesOf(gsap: Gsap): Record<string, object> {
  const { Tween, Timeline, PropTween } = gsap.core;
  const Cache = gsap.core.getCache({}).constructor;
  const eases = Object.entries(gsap.parseEase()).map(([name, ease]): [string, unknown] => [`ease.${name}`, ease]);
  const named = [
    ...Object.entries({ Tween, Timeline, PropTween, Cache, round: Math.round }),
    ...eases,
    ...privateFunctions(gsap),
  ];
  const functions = named.filter(([, value]) => typeof value === 'function');
  const firstNames = new Map(functions.reverse().map(([name, value]) => [value as object, `gsap.${name}`]));
  return Object.fromEntries([...firstNames].map(([value, name]) => [name, value]));
}

/** GSAP does not export what works out and writes each kind of value, so this has it tween one of each. */
function privateFunctions(gsap: Gsap): [string, unknown][] {
  const { _recent } = gsap.globalTimeline as { _recent?: unknown };
  const target = { number: 0, flag: false, text: '0 0', method: (): number => 0 };
  const tween = gsap.to(target, {
    number: 1,
    flag: true,
    text: '1 1',
    method: 1,
    lazy: false,
    inherit: false,
    duration: 1,
  });
  tween.progress(0.5);
  const cache = Reflect.get(target, '_gsap') as Record<'get' | 'set', unknown>;
  const found: [string, unknown][] = [
    ['getProperty', cache.get],
    ['getSetter', cache.set],
  ];
  for (let each = tween._pt; each; each = each._next)
    found.push([`render.${each.p}`, each.r], [`set.${each.p}`, each.set]);
  tween.kill();
  Object.assign(gsap.globalTimeline, { _recent });
  return found;
}
