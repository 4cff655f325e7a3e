import { PAGE_ROOT } from '../base/page-root.js';
import type { Path } from '../base/path.js';
import { rewrittenCode } from '../base/rewritten.js';
import { nameOfFunction } from '../capture/classify/class-info.js';
import type { Layout } from '../capture/classify/layout.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import { factsOf, sourceOf } from '../capture/source/facts.js';
import type { FrameView } from '../recording/frame-view.js';
import { pathOf, type ValueRef } from '../recording/query/value-ref.js';
import { walk } from '../recording/query/walk.js';
import { External, Flag, Handle, hasShape, Kind } from '../store/format.js';
import { Node } from '../store/node-reader.js';
import type { Roots } from '../timeline/roots.js';
import { CAUSES, type Finding } from './causes.js';
import {
  codeOf,
  nameOf,
  prototypesOf,
  type Suspect,
  suspectsInLayout,
  suspectsInLeaf,
  suspectsInUpdate,
} from './suspects.js';

const EXAMPLES = 3;
/** Games set these on a canvas or an element, and read them back. */
const DRAWING_KEY = /^(?:width|height|font|globalAlpha|textContent|innerHTML|innerText|className|hidden)$/;
/** Reading these shows that a variable holds a collection, and that `add` or `set` on it is no vector's arithmetic. */
const COLLECTION_KEY =
  /^(?:length|size|has|get|keys|values|entries|forEach|map|filter|includes|indexOf|find|at|slice|join|some|every|reduce)$/;
const SEARCHED_LEAVES: readonly External[] = [External.Function, External.Host, External.Accessor];

/** What the frame as a whole says about a name. */
interface Names {
  /** Those of the roots, and of all the recorded objects' keys and methods. */
  readonly recorded: ReadonlySet<unknown>;
  /** The recorded objects' classes and the functions that they hold, by name. */
  readonly functions: ReadonlyMap<string, object>;
  /** The members of outer variables that any of that code reads: `state.mode`, and `items` for the entries of a collection. */
  readonly read: ReadonlySet<string>;
}

/** For each list of suspects, those that are really hidden. It holds for as long as the roots stay the same. */
export type Confirmed = WeakMap<readonly Suspect[], readonly Suspect[]>;

/** By layout, or by value kept by reference. */
const known = new WeakMap<object, readonly Suspect[]>();
const knownUpdates = new WeakMap<object, readonly Suspect[]>();

export function keyOf({ cause, subject }: Pick<Finding, 'cause' | 'subject'>): string {
  return `${cause.what} ${subject}`;
}

export function isRewrittenPage({ table }: Roots): boolean {
  return rewrittenCode() !== undefined && table.has(PAGE_ROOT);
}

/** Looks through one frame for state that the recorder cannot see. */
export class FrameSearch {
  /** By handle. */
  private readonly suspects = new Map<number, readonly Suspect[]>();
  private readonly layouts = new Set<Layout>();
  /** Those of the update, which no root holds. */
  private readonly loose: readonly Suspect[];
  /** The functions that the frame holds by reference, and the classes whose static fields it records. */
  private readonly functions: object[] = [];
  private readonly enteredFunctions = new Set<unknown>();
  private names: Names | undefined;

  /** This part is quick, since all that it learns of a class or a function is kept. */
  constructor(
    private readonly view: FrameView,
    private readonly resolved: ResolvedFrame,
    private readonly roots: Roots,
    update: object | undefined,
    confirmed: Confirmed,
  ) {
    const { dictionary } = resolved;
    const ofShape: (readonly Suspect[] | undefined)[] = [];
    const found: [handle: number, suspects: readonly Suspect[]][] = [];
    // Most objects have a shape with no suspects, and passing over those quickly takes a seventh off a large seek.
    const isClear = new Uint8Array(dictionary.rowCount);
    for (let handle = Handle.Notes + 1; (handle = dictionary.skipShapes(isClear, handle)) < isClear.length; handle++) {
      const kind = dictionary.kind(handle);
      const suspects =
        kind === Kind.External
          ? this.ofLeaf(handle)
          : hasShape(kind) && kind !== Kind.Cell && (ofShape[dictionary.shape(handle)] ??= this.ofLayout(handle));
      if (suspects && suspects.length > 0) found.push([handle, suspects]);
      else if (suspects && kind !== Kind.External) isClear[dictionary.shape(handle)] = 1;
    }
    // Whether a suspect is recorded after all depends on every layout, so this needs a pass of its own.
    for (const [handle, suspects] of found) {
      if (!confirmed.has(suspects)) confirmed.set(suspects, this.confirm(suspects));
      if (confirmed.get(suspects)!.length > 0) this.suspects.set(handle, confirmed.get(suspects)!);
    }
    const ofUpdate = update ? remember(update, () => suspectsInUpdate(update), knownUpdates) : [];
    if (!confirmed.has(ofUpdate)) confirmed.set(ofUpdate, this.confirm(ofUpdate));
    // Most other objects that an update writes to are its output or its scratch space. Classes, counters and lists
    // that it also removes from are state.
    this.loose = confirmed
      .get(ofUpdate)!
      .filter(({ member, usedKeys, cause }) => !member || usedKeys || cause === CAUSES.static);
  }

  get keys(): Set<string> {
    return new Set([...new Set(this.suspects.values()), this.loose].flat().map(keyOf));
  }

  /** The same for two frames whose suspects, of those that count, are the same nodes. */
  signatureOf(counts: (suspect: Suspect) => boolean = () => true): string {
    const handles = [...this.suspects].filter(([, suspects]) => suspects.some(counts)).map(([handle]) => handle);
    const sum = handles.reduce((total, handle) => total + this.resolved.dictionary.id(handle), 0);
    return `${handles.length} ${sum} ${this.loose.filter(counts).map(keyOf).join()}`;
  }

  /** Counts the suspects and finds their paths, which takes a walk of the frame. Those at or under `silenced` are left out. */
  findings(silenced: readonly Path[]): Finding[] {
    const { reader } = this.view;
    const silent = new Set(silenced.flatMap((path) => this.view.resolve(path).map(({ value }) => value)));
    const found = new Map<string, { suspect: Suspect; count: number; paths: string[]; copies: Map<unknown, number> }>();
    /** A path through the page adapter's table of timers would mean nothing to the game's author. */
    const whereIs = ({ holder }: Suspect, ref: ValueRef): string => {
      const path = pathOf(reader, ref);
      return path.startsWith('tickback.') && typeof holder === 'function'
        ? `${nameOfFunction(holder) || 'a callback'}()`
        : path;
    };
    function add(suspect: Suspect, ref?: ValueRef): void {
      const entry = found.get(keyOf(suspect)) ?? { suspect, count: 0, paths: [] as string[], copies: new Map() };
      found.set(keyOf(suspect), entry);
      entry.count++;
      if (ref && entry.paths.length < EXAMPLES) entry.paths.push(whereIs(suspect, ref));
      // Functions of one source come from calls of one factory, each with variables of its own.
      const origin = typeof suspect.holder === 'function' ? factsOf(suspect.holder) : undefined;
      const isOwnCopy = suspect.isPerObject || (ref?.value instanceof Node && reader.kind(ref.value) === Kind.External);
      entry.copies.set(origin, isOwnCopy ? (entry.copies.get(origin) ?? 0) + 1 : 1);
    }
    for (const ref of this.suspects.size > 0 ? walk(reader) : []) {
      const suspects = this.suspects.get((reader.selfOf(ref.value) ?? ref.value).handle);
      // The walk comes to each node after its parent.
      if (ref.parent && silent.has(ref.parent.value)) silent.add(ref.value);
      if (suspects && !silent.has(ref.value)) for (const suspect of suspects) add(suspect, ref);
    }
    for (const suspect of this.loose) add(suspect);
    return [...found.values()]
      .filter(({ suspect, copies }) => this.bindingsOf(suspect) < Math.max(...copies.values()))
      .map(({ suspect: { cause, subject }, count, paths }) => ({ cause, subject, count, paths }));
  }

  private ofLeaf(handle: number): readonly Suspect[] | undefined {
    const { reader } = this.view;
    const value = this.resolved.valueOf(handle);
    if (Object(value) !== value) return undefined;
    if (typeof value === 'function') this.functions.push(value);
    return remember(value as object, () =>
      SEARCHED_LEAVES.includes(reader.external(reader.value(handle) as Node).type)
        ? suspectsInLeaf(value as object)
        : [],
    );
  }

  private ofLayout(handle: number): readonly Suspect[] {
    const { resolved } = this;
    const layout = resolved.layoutOf(handle);
    this.layouts.add(layout);
    if (typeof resolved.valueOf(handle) === 'function') this.enteredFunctions.add(resolved.valueOf(handle));
    if (layout.policy.mode === 'copy') return [];
    return remember(layout, () => suspectsInLayout(layout, resolved.valueOf(handle) as object));
  }

  /** Drops those that a root vouches for, and those that turn out to be members of recorded objects. */
  private confirm(suspects: readonly Suspect[]): Suspect[] {
    const vouchers = [...this.roots.table.values()].flatMap(({ policy }) => policy.harmless ?? []);
    const confirmed = suspects.flatMap((suspect) =>
      vouchers.some((isHarmless) => isHarmless(suspect.holder) || (suspect.code && isHarmless(suspect.code)))
        ? []
        : (this.confirmMember(suspect) ?? []),
    );
    return [...new Map(confirmed.map((suspect) => [keyOf(suspect), suspect])).values()];
  }

  /** Which object a variable holds cannot be known, so this goes by names. */
  private confirmMember(suspect: Suspect): Suspect | undefined {
    if (suspect.cause === CAUSES.static && this.enteredFunctions.has(suspect.holder)) return undefined;
    if (!suspect.member) return suspect;
    const { variable, key } = suspect.member;
    const { recorded, functions, read } = (this.names ??= this.gatherNames());
    const owner = functions.get(variable);
    if (owner && key && Object.hasOwn(owner, key))
      return this.enteredFunctions.has(owner) ? undefined : { ...suspect, cause: CAUSES.static };
    if (recorded.has(variable) || recorded.has(key) || variable in globalThis || DRAWING_KEY.test(key ?? ''))
      return undefined;
    // The counter itself may be a key that a recorded object has yet to gain.
    if (suspect.usedKeys?.some((used) => recorded.has(used))) return undefined;
    return !suspect.needsReader || read.has(nameOf(suspect.member)) ? suspect : undefined;
  }

  private gatherNames(): Names {
    const layouts = [...this.layouts];
    const prototypes = [...new Set(layouts.flatMap(prototypesOf))];
    const code = [...this.functions, ...prototypes.flatMap(codeOf)];
    const readMembers = [...new Set(code.map(factsOf))].flatMap((facts) => facts.readMembers);
    return {
      recorded: new Set([
        ...this.roots.table.keys(),
        ...layouts.flatMap(dataKeysOf),
        ...prototypes.flatMap((prototype) => Reflect.ownKeys(prototype)),
      ]),
      functions: new Map(code.map((each) => [nameOfFunction(each), each])),
      read: new Set(
        readMembers.flatMap((member) => [
          nameOf(member),
          ...(COLLECTION_KEY.test(member.key ?? '') ? [member.variable] : []),
        ]),
      ),
    };
  }

  /** How many bindings have a suspect's name, or use that name in their getter or setter. */
  private bindingsOf({ name }: Suspect): number {
    const { table, getters } = this.roots;
    return [...table.values()].filter((root) => {
      if (!root.binding || name === undefined) return false;
      const words = `${root.name} ${sourceOf(getters.get(root)!)} ${sourceOf(root.binding.set)}`.match(/[\w$]+/g);
      return words?.some((word) => word === name || word.endsWith(`_${name}`));
    }).length;
  }
}

/** Ignored keys count too, since the user has left them out on purpose. */
function dataKeysOf({ keys, flags, listed }: Layout): PropertyKey[] {
  const getters = keys.filter((_, index) => flags[index] & Flag.Accessor);
  return [...keys, ...listed].filter((key) => !getters.includes(key));
}

function remember(key: object, find: () => Suspect[], cache = known): readonly Suspect[] {
  if (!cache.has(key)) {
    try {
      cache.set(key, find());
    } catch {
      // A revoked proxy, or a window of another origin.
      cache.set(key, []);
    }
  }
  return cache.get(key)!;
}
