import { TickbackError } from '../base/errors.js';
import { formatPath, hasWildcard, parsePath, type Path, type Segment } from '../base/path.js';
import type { Literal } from '../base/scanner.js';
import type { Leaf, Reading } from '../base/walker.js';
import type { Scope } from '../edit/formula.js';
import { countOf, type LiveRef } from '../edit/live-reader.js';
import type { LiveState } from '../edit/live-state.js';
import { keyName } from './controls.js';
import { inline, plural } from './format.js';
import { refuse, tidy } from './line.js';
import { methodsOf } from './methods.js';
import { matching, nearest, ownersOf } from './nearest.js';

export const MAX_ALIAS_DEPTH = 8;
const MAX_LISTED = 12;
/** How many members of a long list are searched for the name that a mistyped one may mean. */
const MAX_SAMPLED = 500;
const WORDS = new Map<string, Literal>(
  [true, false, null, undefined, NaN, Infinity].map((value) => [String(value).toLowerCase(), value]),
);

export function nameIn(segment: Segment | undefined): string | undefined {
  return segment?.type === 'name'
    ? segment.name
    : segment?.type === 'key' && typeof segment.key === 'string'
      ? segment.key
      : undefined;
}

/** `$args` and the like are a frame's notes, which only the history has. */
export function isNote(path: Path): boolean {
  return nameIn(path[0])?.startsWith('$') === true;
}

/** A literal in the wrong case, such as `TRUE` or `nan`, is parsed as a path. This gives the value that was meant. */
export function literalIn(path: Path): { value: Literal } | undefined {
  const word = path.length === 1 ? nameIn(path[0])?.toLowerCase() : undefined;
  return word !== undefined && WORDS.has(word) ? { value: WORDS.get(word) } : undefined;
}

/** Turns paths as people type them into the paths that the game has, and explains those that it lacks. */
export class Paths implements Scope {
  /** Shown after the answer to the line being run. */
  readonly warnings = new Set<string>();
  beforeReading: (root: string | undefined) => void = () => undefined;
  /** A pin reads the same parsed paths on every tick. */
  private readonly spellings = new WeakMap<Path, Path>();

  constructor(
    readonly state: LiveState,
    private readonly aliasOf: (name: string) => string | undefined,
  ) {}

  /** Expands an alias, supplies a root that was left out, and corrects letter case, as far as the path leads. */
  normalize(typed: Path): Path {
    const { state } = this;
    const path = [...this.rooted(typed)];
    // A browser calls them ArrowLeft and KeyA.
    const key = nameIn(path[0]) === 'keys' && state.isExtra('keys') ? nameIn(path[1]) : undefined;
    if (key !== undefined) path[1] = { type: 'name', name: keyName(key) };
    // The first value that a segment reaches decides its spelling, so a long list is not walked.
    let found: LiveRef | undefined = state.resolve(path.slice(0, 1), 1).at(0);
    for (let at = 1; at < path.length; at++) {
      const name = nameIn(path[at]);
      found &&= (path[at].type === 'all' ? state.reader.members(found, 1) : state.reader.follow(found, path[at]))[0];
      if (name === undefined || /^-?\d+$/.test(name)) continue;
      const owners = found ? [found.parent!] : state.resolve(path.slice(0, at), MAX_SAMPLED);
      const meant = this.choose(name, this.namesIn(owners));
      if (meant === name || meant === undefined || state.resolve(path.slice(0, at + 1), 1).length > 0) continue;
      path[at] = path[at].type === 'key' ? { type: 'key', key: meant } : { type: 'name', name: meant };
      found = undefined;
    }
    return path;
  }

  /** Where a normalized path leads. Throws if that is nowhere, except for a `*` over an empty collection. */
  at(path: Path, limit?: number): LiveRef[] {
    this.beforeReading(nameIn(path[0]));
    const refs = this.state.resolve(path, limit);
    return refs.length > 0 ? refs : this.none(path);
  }

  find(typed: Path, limit?: number): LiveRef[] {
    return this.at(this.normalize(typed), limit);
  }

  one(typed: Path): LiveRef {
    const path = this.normalize(typed);
    if (hasWildcard(path)) refuse(`${formatPath(path)} stands for many values. Name one, without the *.`);
    return this.at(path)[0];
  }

  knows(typed: Path): boolean {
    return literalIn(typed) !== undefined || this.state.knows(this.rooted(typed));
  }

  readonly read = (typed: Path): Reading<Leaf> => {
    const literal = literalIn(typed);
    if (literal) return { path: typed, tree: literal };
    const path = this.spelt(typed);
    this.at(path, 1);
    return this.state.readingOf(path);
  };

  /** The names that can follow these refs. */
  namesIn(refs: readonly LiveRef[]): string[] {
    const { reader } = this.state;
    const names = new Set<string>();
    for (const ref of refs) {
      const parts = ref.kind === 'map' ? [...reader.children(ref)] : reader.fields(ref);
      for (const { key } of parts) if (typeof key === 'string') names.add(key);
      if (ref.kind === 'map' || ref.kind === 'set') names.add('size');
      if (ref.kind === 'array' || ref.kind === 'typed array') names.add('length');
    }
    return [...names];
  }

  /** The game's roots that are objects with fields. Those fields may start a path. */
  openRoots(): LiveRef[] {
    return this.state.resolve([{ type: 'all' }]).filter(({ kind }) => kind === 'object');
  }

  private spelt(typed: Path): Path {
    if (!this.spellings.has(typed)) this.spellings.set(typed, this.normalize(typed));
    return this.spellings.get(typed)!;
  }

  private none(path: Path): [] {
    let reached = path.length - 1;
    while (reached > 0 && this.state.resolve(path.slice(0, reached), 1).length === 0) reached--;
    const owners = reached > 0 ? this.state.resolve(path.slice(0, reached), MAX_SAMPLED) : [];
    if (path[reached].type === 'all' && owners[0]?.kind) return [];
    if (reached === 0) this.state.checkEnabled();
    const text = formatPath(path);
    throw new TickbackError('PATH_NOT_FOUND', this.explain(path, reached, owners), { path: text });
  }

  private rooted(typed: Path, depth = 0): Path {
    const [first, ...rest] = typed;
    const name = nameIn(first);
    if (name === undefined) return typed;
    const root = this.choose(name, this.state.rootNames());
    if (root !== undefined) return [{ type: 'name', name: root }, ...rest];
    const alias = tidy(this.aliasOf(name) ?? '');
    if (alias !== '' && !/\s/.test(alias.replace(/\[.*\]/, ''))) {
      if (depth === MAX_ALIAS_DEPTH) refuse(`The alias ${name} leads back to itself. Change it, or unalias it.`);
      return this.rooted([...parsePath(alias), ...rest], depth + 1);
    }
    const owners = ownersOf(name, this.openRoots(), (ref) => this.namesIn([ref]));
    const starts = owners.map((owner): Path => [this.state.reader.segmentTo(owner), first]);
    if (starts.length > 1) refuse(`${name} could be ${starts.map(formatPath).join(' or ')}. Say which.`);
    return starts.length === 1 ? [...starts[0], ...rest] : typed;
  }

  private choose(name: string, names: readonly string[]): string | undefined {
    const twins = names.filter((each) => each.toLowerCase() === name.toLowerCase());
    const meant = matching(name, twins);
    if (twins.length > 1) this.warnings.add(`Warning: ${twins.join(' and ')} differ only by case. This is ${meant}.`);
    return meant;
  }

  private explain(path: Path, reached: number, owners: readonly LiveRef[]): string {
    const { reader } = this.state;
    const [owner] = owners;
    const name = nameIn(path[reached]);
    const missing = `There is no ${formatPath(path.slice(0, reached + 1))}`;
    const ownerText = formatPath(path.slice(0, reached));
    if (owner && !owner.kind)
      return `${missing}: ${ownerText} is ${inline(reader, owner)}, which has no parts to reach.`;
    const methods = owner ? methodsOf(owner) : [];
    if (name !== undefined && matching(name, methods)) return `That is a method. Run it with: call ${formatPath(path)}`;
    if (owner?.kind === 'object' && name !== undefined && name in (owner.value as object))
      return `${missing} to reach: it is ignored, or a getter or a prototype of its class. Name a recorded field.`;
    const names = owner ? this.namesIn(owners) : this.state.rootNames();
    const choices = owner ? names : [...names, ...this.namesIn(this.openRoots())];
    const meant = name === undefined || /^-?\d+$/.test(name) ? undefined : nearest(name, choices);
    if (meant !== undefined) {
      const mended = [...path.slice(0, reached), { type: 'name', name: meant } as const, ...path.slice(reached + 1)];
      return `${missing}. Did you mean ${formatPath(this.normalize(mended))}?`;
    }
    if (owner && owner.kind !== 'object' && owner.kind !== 'map')
      return `${missing}: ${ownerText} has ${plural(countOf(owner), 'member')}, counted from 0.`;
    const listed = `${names.slice(0, MAX_LISTED).join(', ') || 'nothing'}${names.length > MAX_LISTED ? ', …' : ''}`;
    if (owner) return `${missing}. ${ownerText} has: ${listed}.`;
    return `${missing}. A path starts with one of: ${listed}.${path.length === 1 ? ' Put text in quotes.' : ''}`;
  }
}
