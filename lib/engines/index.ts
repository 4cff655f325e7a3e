// Finds the engines of a rewritten game, and gives each the rules of its adapter.
import { warnOnce } from '../../adapters/shared/versions.js';
import { type EngineRules, engines } from '../capture/hidden/engines.js';
import type { Rewind } from '../rewind/api.js';
import { internalsOf } from '../rewind/internals.js';
import { babylon } from './babylon.js';
import type { Engine, Host } from './engine.js';
import { phaser } from './phaser.js';
import { pixi7, pixi8 } from './pixi.js';
import { rapier } from './rapier.js';
import { narrowRendererScope, three } from './three.js';
import { Worlds } from './worlds.js';

const ENGINES = [three, pixi8, pixi7, phaser, babylon, rapier];

/** Call it before `createRewind`. It holds for every copy of tickback in the program. */
export function offerEngines(): void {
  engines.rulesFor = (rewind, isPage): EngineRules =>
    rulesFor({ rewind: rewind as Rewind, worlds: new Worlds(), isPage });
  engines.narrow = narrowRendererScope;
}

function rulesFor(host: Host): EngineRules {
  const all = ENGINES.map((make) => make(host));
  const found: Engine[] = [];
  /** Those whose own variables are known, and so left out. */
  const named = new Set<Engine>();
  const seenClasses = new WeakSet<object>();

  function add(engine: Engine): void {
    if (!found.includes(engine)) found.push(engine);
  }

  /** The scan asks `claims` about each object before it reads it. */
  function claims(value: object): boolean {
    const prototype = Object.getPrototypeOf(value) as object | null;
    if (prototype && prototype !== Object.prototype && !seenClasses.has(prototype)) {
      seenClasses.add(prototype);
      all.filter((engine) => engine.recognizes(value)).forEach(add);
    }
    return found.some((engine) => engine.claims?.(value));
  }

  function afterRestore(objects: Iterable<object>): void {
    for (const engine of found) {
      engine.afterRestore?.(objects);
      if (engine.needsSourceMap && !named.has(engine)) warnOnce(host.rewind, describeUnmapped(engine.needsSourceMap));
    }
  }

  return {
    options: {
      claims,
      afterRestore,
      ignore: (owner, key) => found.some(({ ignore }) => typeof ignore === 'function' && ignore(owner, key)),
      opaque: (value) => found.some((engine) => engine.opaque?.(value)),
      harmless: (value) => found.some((engine) => engine.harmless?.(value)),
    },
    isEngine(name): boolean {
      const matching = all.filter(({ names }) => names.test(name ?? ''));
      for (const engine of matching) named.add(engine);
      return matching.length > 0;
    },
    search: (values) => all.forEach((engine) => engine.search?.(values)),
    sample(addRoot): void {
      all.filter((engine) => engine.sample?.(addRoot)).forEach(add);
      host.worlds.sample();
      // The rewind has no internals yet when these rules are made.
      internalsOf(host.rewind, 'createRewind')!.projections.found = host.worlds;
    },
  };
}

function describeUnmapped(engine: string): string {
  return `${engine} is in a bundle with no source map, so its own variables are rewound with the game's, and that may spoil its drawing. Build with source maps.`;
}
