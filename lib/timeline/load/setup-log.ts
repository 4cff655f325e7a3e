import { classOf } from '../../capture/classify/class-info.js';
import type { Root } from '../../capture/root.js';
import type { Form, Setup, SiteSetup } from '../../recording/origin.js';
import { sightingsUnder } from './sites.js';

// A sample is enough, since the same code takes the same sample. These limits keep it to a few milliseconds.
const MAX_DEPTH = 12;
const OBJECTS_PER_SITE = 64;
const OBJECTS_PER_ROOT = 4096;
const CHARACTERS_PER_ROOT = 2 ** 16;
/** For all roots together, since a game may track ever new ones. */
const MAX_CHARACTERS = 2 ** 19;

/** One root's sample, and about what it takes as text. */
interface Sample {
  readonly sites: Setup;
  readonly characters: number;
  /** Each with its first site. */
  readonly objects: ReadonlyMap<object, string>;
}

/**
 * Notes which keys the game's objects have before anyone plays: when a root is tracked, and in the first frame that has
 * it. A file carries this, and a load compares it with its own to tell fields that the code has gained from keys that
 * play added or deleted.
 */
export class SetupLog {
  /** A game with `loop` stores its first frame before any update. One that calls `record` may have played by then. */
  usesLoop = false;
  private readonly whenTracked = new Map<string, SiteSetup>();
  private readonly whenRecorded = new Map<string, SiteSetup>();
  /** The roots that no frame has had yet, each with its sample from when it was tracked. */
  private readonly waiting = new Map<Root, Setup>();
  private readonly sampledNames = new Set<string>();
  private readonly sitesByObject = new WeakMap<object, string>();
  private hasNewRoots = false;
  private characters = 0;
  private merged: Setup | undefined;

  addRoot(root: Root, isAddedByUpdate: boolean): void {
    const { name, policy } = root;
    this.hasNewRoots = true;
    // A load never writes into a copy or an immutable state.
    if (isAddedByUpdate || policy.mode === 'copy' || policy.mode === 'immutable') return;
    if (this.sampledNames.has(name) || this.characters > MAX_CHARACTERS) return;
    this.waiting.set(root, sampleOf(root, valueOfNew(root)).sites);
  }

  removeRoot(root: Root): void {
    this.waiting.delete(root);
  }

  /** Call it when a frame has been stored. Returns whether the frame has a new root. */
  noteFrame(): boolean {
    if (!this.hasNewRoots) return false;
    this.hasNewRoots = false;
    this.sampleNewRoots(false);
    return true;
  }

  /** `isUnplayed` says that no update can have run yet. */
  sampleNewRoots(isUnplayed: boolean): void {
    for (const [root, tracked] of this.waiting) {
      if (this.characters > MAX_CHARACTERS) break;
      const { sites, characters, objects } = sampleOf(root, root.current);
      this.sampledNames.add(root.name);
      this.characters += characters + root.name.length;
      this.merged = undefined;
      for (const [object, site] of objects) this.sitesByObject.set(object, site);
      for (const [site, found] of sites) {
        this.whenRecorded.set(site, found);
        if (tracked.has(site) && !isUnplayed) this.whenTracked.set(site, tracked.get(site)!);
      }
    }
    this.waiting.clear();
  }

  /** What a file stores: every form that was seen. It is the same object for as long as nothing is added. */
  get all(): Setup {
    const merge = (site: string, recorded: SiteSetup): SiteSetup => {
      const tracked = this.whenTracked.get(site) ?? recorded;
      return { className: tracked.className, forms: [...recorded.forms, ...formsNotIn(tracked.forms, recorded.forms)] };
    };
    return (this.merged ??= new Map([...this.whenRecorded].map(([site, found]) => [site, merge(site, found)])));
  }

  /** Undefined for an object that was not sampled. */
  siteOf(object: object): string | undefined {
    return this.sitesByObject.get(object);
  }

  /** The forms at a site that play cannot have made. */
  unplayedAt(site: string): readonly Form[] | undefined {
    return ((this.usesLoop ? undefined : this.whenTracked.get(site)) ?? this.whenRecorded.get(site))?.forms;
  }
}

function valueOfNew({ binding, current }: Root): unknown {
  try {
    return binding ? binding.sample() : current;
  } catch {
    // The variable may not exist until the first frame.
    return undefined;
  }
}

function sampleOf(root: Root, value: unknown): Sample {
  const visits = new Map<string, number>();
  let total = 0;
  const admits = (site: string, depth: number): boolean => {
    const count = visits.get(site) ?? 0;
    if (depth > MAX_DEPTH || count >= OBJECTS_PER_SITE || total++ >= OBJECTS_PER_ROOT) return false;
    visits.set(site, count + 1);
    return true;
  };
  const sites = new Map<string, SiteSetup>();
  const objects = new Map<object, string>();
  let characters = 0;
  for (const { site, object, keys } of sightingsUnder(root, value, admits, OBJECTS_PER_SITE)) {
    if (!objects.has(object)) objects.set(object, site);
    const { className, forms } = sites.get(site) ?? { className: classOf(object).name, forms: [] };
    if (forms.some((form) => isSameForm(form, keys))) continue;
    const size = site.length + className.length + keys.join('","').length;
    if (characters + size > CHARACTERS_PER_ROOT) continue;
    characters += size;
    sites.set(site, { className, forms: [...forms, keys] });
  }
  return { sites, characters, objects };
}

/** Whether two forms have the same keys, in any order. */
export function isSameForm(a: Form, b: Form): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index] || b.includes(key));
}

export function formsNotIn(forms: readonly Form[], others: readonly Form[]): Form[] {
  return forms.filter((form) => !others.some((other) => isSameForm(form, other)));
}
