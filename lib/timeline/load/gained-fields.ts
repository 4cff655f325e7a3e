import { PAGE_ROOT } from '../../base/page-root.js';
import type { Task } from '../../base/task.js';
import type { Layout } from '../../capture/classify/layout.js';
import { sourceOf } from '../../capture/source/facts.js';
import type { Form, Setup } from '../../recording/origin.js';
import { Kind } from '../../store/format.js';
import type { Settings } from '../settings.js';
import type { Doubt } from './doubt.js';
import type { FileLayouts } from './file-layouts.js';
import { listOf } from './findings.js';
import type { Matcher, WiderObject } from './matcher.js';
import { formsNotIn, isSameForm, type SetupLog } from './setup-log.js';
import { keyName, sightingsUnder } from './sites.js';

const OBJECTS_PER_STEP = 256;
const MAX_LISTED = 50;

/** What a load does with the keys that live objects have and the file's never had. Each is named by its site. */
export interface ExtraFields {
  /** The code has gained these, so they keep their live values. */
  readonly kept: Set<string>;
  /** These are deleted, though nothing shows whether play or the code added them. */
  readonly undecided: Set<string>;
}

/**
 * Finds the fields that the game's code has gained since a file was recorded, and exempts them from restores.
 * `recorded` is the file's setup, which older files lack. The same code gives the same setup, and so gains nothing.
 */
export function* exemptGainedFields(
  matcher: Matcher,
  layouts: FileLayouts,
  { roots, setup }: Settings,
  recorded: Setup | undefined,
): Task<ExtraFields> {
  const found: ExtraFields = { kept: new Set(), undecided: new Set() };
  if (matcher.wider.size === 0) return found;
  const sitesByObject = new Map<object, string[]>();
  let count = 0;
  for (const root of roots.values()) {
    for (const { site, object } of sightingsUnder(root, root.current, () => true)) {
      const sites = sitesByObject.get(object);
      if (!sites) sitesByObject.set(object, [site]);
      else if (setup.unplayedAt(site) && !sites.includes(site)) sites.push(site);
      if (++count % OBJECTS_PER_STEP === 0) yield;
    }
  }

  const judge = new KeyJudge(setup, recorded, layouts, matcher.isUnplayed);
  for (const [id, wider] of matcher.wider) {
    if (++count % OBJECTS_PER_STEP === 0) yield;
    const { object, liveLayout, fileLayouts } = wider;
    const sites = sitesByObject.get(object) ?? [];
    if (matcher.values.get(id) !== object || [...fileLayouts].some(({ kind }) => kind !== Kind.Object)) continue;
    const gained = new Set<PropertyKey>();
    for (const key of liveLayout.keys) {
      const verdict = judge.verdictOn(key, wider, sites);
      if (verdict === 'played') continue;
      if (verdict === 'kept') gained.add(key);
      // The page adapter's own fields are no news to the user.
      if (sites[0]?.split('.')[0] !== PAGE_ROOT)
        found[verdict].add(`${sites[0] ?? liveLayout.type.name}.${keyName(key)}`);
    }
    if (gained.size > 0) layouts.exemptKeys(object, fileLayouts, gained);
  }
  return found;
}

class KeyJudge {
  private readonly addedBySite = new Map<string, ReadonlySet<string> | undefined>();

  constructor(
    private readonly own: SetupLog,
    private readonly recorded: Setup | undefined,
    private readonly layouts: FileLayouts,
    private readonly isUnplayed: boolean,
  ) {}

  verdictOn(key: PropertyKey, wider: WiderObject, sites: readonly string[]): keyof ExtraFields | 'played' {
    const { type } = wider.liveLayout;
    const layouts = [...wider.fileLayouts];
    const wasRecorded = type.isBuiltIn
      ? layouts.some(({ keys }) => keys.includes(key as string))
      : this.layouts.keysOfClass(type).has(key);
    if (wasRecorded) return 'played';
    const evidence = sites.flatMap((site) => this.keysAddedAt(site) ?? []);
    if (evidence.length === 0) return this.isNewInClass(key, wider.liveLayout) ? 'kept' : 'undecided';
    if (!evidence.some((added) => added.has(keyName(key)))) return 'played';
    return type.isBuiltIn && isLookupTable(layouts, wider.liveLayout) ? 'undecided' : 'kept';
  }

  /** For an object that play spawned, or a class that it brought in, which no setup has seen. */
  private isNewInClass(key: PropertyKey, { type, self }: Layout): boolean {
    if (self) return this.isUnplayed || sourceOf(self).includes(`static ${String(key)}`);
    return !type.isBuiltIn && this.layouts.mayHaveChanged(type) && type.firstKeys?.includes(key) === true;
  }

  /** Undefined unless both setups have the site. For a file with no setup, any key of the game's may be new. */
  private keysAddedAt(site: string): ReadonlySet<string> | undefined {
    if (this.addedBySite.has(site)) return this.addedBySite.get(site);
    const [ours, theirs] = [this.own.unplayedAt(site), this.recorded?.get(site)?.forms];
    let added: string[] | undefined;
    if (ours && theirs) {
      const outdated = formsNotIn(theirs, this.own.all.get(site)!.forms);
      added = formsNotIn(ours, theirs).flatMap((form) => keysAddedTo(outdated, form));
    } else if (!this.recorded) added = ours?.flat();
    this.addedBySite.set(site, added && new Set(added));
    return this.addedBySite.get(site);
  }
}

/** The keys that `form` adds to the outdated form that is most like it. */
function keysAddedTo(outdated: readonly Form[], form: Form): string[] {
  const additions = outdated.map((old) => form.filter((key) => !old.includes(key)));
  return additions.sort((a, b) => a.length - b.length)[0] ?? [];
}

/** A plain object whose keys came and went, or are all different, has entries and not fields. */
function isLookupTable(recorded: readonly Layout[], live: Layout): boolean {
  const [{ keys }] = recorded;
  const hasOtherKeys = (other: Layout): boolean => !isSameForm(keys.map(keyName), other.keys.map(keyName));
  return recorded.some(hasOtherKeys) || !live.keys.some((key) => keys.includes(key));
}

/** The setup that an older file would have stored, as far as a game that has just loaded it can tell. */
export function setupWithout(setup: Setup, kept: ReadonlySet<string>): Setup {
  const without = (site: string, form: Form): Form => form.filter((key) => !kept.has(`${site}.${key}`));
  return new Map(
    [...setup].map(([site, { className, forms }]) => [
      site,
      { className, forms: forms.map((form) => without(site, form)) },
    ]),
  );
}

/** `firstFrame` is given for a file that has no setup. */
export function describeKept(kept: ReadonlySet<string>, firstFrame: number | undefined): string {
  const doubt = firstFrame
    ? ` The file is from an older tickback, so a key that play deleted before frame ${firstFrame} looks the same: delete it after loading.`
    : '';
  return `The game has fields that the recording never had: ${listOf(kept, MAX_LISTED)}. They keep their live values, and a seek within the recording leaves them alone.${doubt}`;
}

export function doubtAboutDeleted(undecided: ReadonlySet<string>): Doubt {
  const text = 'deleted, since the recording never had it. If the code has gained this field, set it after loading.';
  return { text, places: [...undecided].map((path) => ({ path })) };
}
