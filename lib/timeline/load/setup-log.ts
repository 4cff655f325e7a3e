import type { Root } from '../../capture/root.js';
import type { Setup } from '../../recording/origin.js';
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
  readonly sites: Map<string, string[][]>;
  readonly characters: number;
  readonly objects: readonly object[];
}

/**
 * Notes which keys the game's objects have before anyone plays: when a root is tracked, and in the first frame that has
 * it. A file carries this, and a load compares it with its own to tell fields that the code has gained from keys that
 * play added or deleted.
 */
export class SetupLog {
  /** A game with `loop` stores its first frame before any update. One that calls `record` may have played by then. */
  usesLoop = false;
  private readonly whenTracked = new Map<string, string[][]>();
  private readonly whenRecorded = new Map<string, string[][]>();
  /** The roots that no frame has had yet, each with its sample from when it was tracked. */
  private readonly waiting = new Map<Root, Setup>();
  private readonly sampledNames = new Set<string>();
  private readonly objects = new WeakSet<object>();
  private hasNewRoots = false;
  private characters = 0;
  private merged: Setup | undefined;

  addRoot(root: Root, isAddedByUpdate: boolean): void {
    const { name, policy, binding } = root;
    this.hasNewRoots = true;
    // A load never writes into a copy or an immutable state.
    if (isAddedByUpdate || policy.mode === 'copy' || policy.mode === 'immutable') return;
    if (this.sampledNames.has(name) || this.characters > MAX_CHARACTERS) return;
    this.waiting.set(root, binding ? new Map() : sampleOf(root).sites);
  }

  removeRoot(root: Root): void {
    this.waiting.delete(root);
  }

  /** Call it when a frame has been stored. `isUnplayed` says that no update can have run yet. Returns whether the frame has a new root. */
  noteFrame(isUnplayed = false): boolean {
    if (!this.hasNewRoots) return false;
    this.hasNewRoots = false;
    for (const [root, tracked] of this.waiting) {
      if (this.characters > MAX_CHARACTERS) break;
      const { sites, characters, objects } = sampleOf(root);
      for (const object of objects) this.objects.add(object);
      this.sampledNames.add(root.name);
      this.merged = undefined;
      this.characters += characters + root.name.length;
      for (const [site, forms] of sites) {
        this.whenRecorded.set(site, forms);
        if (tracked.has(site) && !isUnplayed) this.whenTracked.set(site, tracked.get(site) as string[][]);
      }
    }
    this.waiting.clear();
    return true;
  }

  /** What a file stores: every form that was seen. It is the same object for as long as nothing is added. */
  get all(): Setup {
    return (this.merged ??= new Map(
      [...this.whenRecorded].map(([site, forms]) => [
        site,
        distinct([...forms, ...(this.whenTracked.get(site) ?? [])]),
      ]),
    ));
  }

  /** Whether an object is one of those that were sampled. */
  includes(object: object): boolean {
    return this.objects.has(object);
  }

  /** The forms at a site that play cannot have made. */
  unplayedAt(site: string): string[][] | undefined {
    return (this.usesLoop ? undefined : this.whenTracked.get(site)) ?? this.whenRecorded.get(site);
  }
}

function sampleOf(root: Root): Sample {
  const visits = new Map<string, number>();
  let total = 0;
  const admits = (site: string, depth: number): boolean => {
    const count = visits.get(site) ?? 0;
    if (depth > MAX_DEPTH || count >= OBJECTS_PER_SITE || total++ >= OBJECTS_PER_ROOT) return false;
    visits.set(site, count + 1);
    return true;
  };
  const sites = new Map<string, string[][]>();
  let characters = 0;
  const objects: object[] = [];
  for (const { site, object, keys } of sightingsUnder(root, admits, OBJECTS_PER_SITE)) {
    objects.push(object);
    const forms = sites.get(site) ?? [];
    if (forms.some((form) => isSameForm(form, keys))) continue;
    const size = site.length + keys.join('","').length;
    if (characters + size > CHARACTERS_PER_ROOT) continue;
    characters += size;
    sites.set(site, [...forms, [...keys]]);
  }
  return { sites, characters, objects };
}

/** Whether two lists have the same keys, in any order. */
export function isSameForm(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((key, index) => key === b[index] || b.includes(key));
}

function distinct(forms: string[][]): string[][] {
  return forms.filter((form, index) => forms.findIndex((other) => isSameForm(form, other)) === index);
}
