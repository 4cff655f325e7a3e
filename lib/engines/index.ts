// Finds the engines of a rewritten game, and gives each the rules of its adapter.
import { warnOnce } from '../../adapters/shared/versions.js';
import { rewrittenCode } from '../base/rewritten.js';
import { type EngineRules, engines } from '../capture/hidden/engines.js';
import type { Rewind } from '../rewind/api.js';
import { internalsOf } from '../rewind/internals.js';
import { babylon } from './babylon.js';
import type { Engine, Host } from './engine.js';
import { libraries } from './libraries.js';
import { observableFieldsOf } from './mobx.js';
import { phaser } from './phaser.js';
import { pixi7, pixi8 } from './pixi.js';
import { rapier } from './rapier.js';
import { narrowRendererScope, three } from './three.js';
import { Versions } from './versions.js';
import { Worlds } from './worlds.js';

const ENGINES = [three, pixi8, pixi7, phaser, babylon, rapier, libraries];

/** Call it before `createRewind`. It holds for every copy of tickback in the program. */
export function offerEngines(): void {
  engines.rulesFor = (rewind, isPage): EngineRules =>
    rulesFor({ rewind: rewind as Rewind, worlds: new Worlds(), versions: new Versions(rewind as Rewind), isPage });
  engines.narrow = narrowRendererScope;
  engines.aliasesOf = observableFieldsOf;
}

function rulesFor(host: Host): EngineRules {
  const all = ENGINES.map((make) => make(host));
  const found: Engine[] = [];
  /** Those whose own variables are known, and so left out. */
  const named = new Set<Engine>();
  /** Those whose code is rewritten, unlike that from a CDN or of a package that is excluded. */
  const rewritten = new Set<Engine>();
  const seenClasses = new WeakSet<object>();

  function add(engine: Engine): void {
    if (found.includes(engine)) return;
    found.push(engine);
    const listener = engine.afterOutsideWrites;
    if (!listener) return;
    const listeners = (engines.afterOutsideWrites ??= new Set()).add(listener);
    host.rewind.frame$.subscribe({ complete: () => listeners.delete(listener) });
  }

  /** The scan asks `claims` about each object before it reads it. */
  function claims(value: object): boolean {
    const prototype = Object.getPrototypeOf(value) as object | null;
    if (prototype && prototype !== Object.prototype && !seenClasses.has(prototype)) {
      seenClasses.add(prototype);
      for (const engine of all.filter(({ recognizes }) => recognizes(value))) {
        // The game's own classes may extend an engine's, and an engine's own never extend the game's.
        if (rewrittenCode()!.scopeOf(baseClassOf(prototype)) !== undefined) rewritten.add(engine);
        add(engine);
      }
    }
    return found.some((engine) => engine.claims?.(value));
  }

  function afterRestore(objects: Iterable<object>): void {
    for (const engine of found) {
      engine.afterRestore?.(objects);
      if (engine.needsSourceMap && rewritten.has(engine) && !named.has(engine))
        warnOnce(host.rewind, describeUnmapped(engine.needsSourceMap));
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
      const matching = all.filter(({ names }) => names?.test(name ?? ''));
      for (const engine of matching) named.add(engine);
      return matching.length > 0 || host.versions.isLeftToAdapter(name ?? '');
    },
    search: (values, packageName) => all.forEach((engine) => engine.search?.(values, packageName)),
    sample(addRoot): void {
      host.versions.checkReleases();
      all.filter((engine) => engine.sample?.(addRoot)).forEach(add);
      host.worlds.sample();
      // The rewind has no internals yet when these rules are made.
      internalsOf(host.rewind, 'createRewind')!.projections.found = host.worlds;
    },
  };
}

function baseClassOf(prototype: object): object {
  const parent = Object.getPrototypeOf(prototype) as object | null;
  return parent && parent !== Object.prototype ? baseClassOf(parent) : (prototype.constructor ?? prototype);
}

function describeUnmapped(engine: string): string {
  return `${engine} is in a bundle with no source map, so its own variables are rewound with the game's, and that may spoil its drawing. Build with source maps.`;
}
