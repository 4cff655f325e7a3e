import { type BindOptions, type Rewind, TickbackError } from 'tickback';
import { addCompanions } from '../shared/companion.js';
import { mergeOptions, type RootOptions } from '../shared/options.js';
import { warnOnce } from '../shared/versions.js';
import type { Library } from './library.js';
import { type Ignore, type Link, Links } from './links.js';
import { LISTEN, listenerFor } from './listen.js';
import { PlainHolders } from './plain-holders.js';
import { RestoreGuard } from './restore-guard.js';
import { StoreReader } from './store-reader.js';
import { isEdited, StoreWriter } from './store-writer.js';

const never = (): boolean => false;

/**
 * Rewinds the state of a library whose objects are observable. Such objects must be written through the library, and
 * cannot be made from a file's bytes. So each has a mirror: a plain object that is recorded in its place. The store is
 * copied into the mirrors before each scan, and the mirrors into the store after each restore.
 */
export function trackObservables(
  rewind: Rewind,
  name: string,
  state: object,
  library: Library,
  options: RootOptions | undefined,
): () => void {
  const given = mergeOptions<BindOptions>(library.adapter, { ignore: never, opaque: never }, options);
  return new MirroredStore(rewind, name, state, library, given).track();
}

class MirroredStore {
  private readonly links: Links;
  private readonly reader: StoreReader;
  private readonly writer: StoreWriter;
  private readonly guard: RestoreGuard;
  /** The type of each object, which a second root records. */
  private readonly types: string[] = [];
  private inStore: readonly Link[] = [];
  /** The objects of the first frame. A replay and a load find these again, wherever they are held. */
  private firstLinks: WeakSet<Link> | undefined;
  private readonly heldElsewhere = new Set<Link>();

  constructor(
    private readonly rewind: Rewind,
    private readonly name: string,
    state: object,
    private readonly library: Library,
    private readonly given: BindOptions,
  ) {
    const holders = new PlainHolders(library);
    this.links = new Links(given.ignore === never ? undefined : (given.ignore as Ignore));
    this.reader = new StoreReader(library, this.links, holders, given.opaque!, state);
    this.writer = new StoreWriter(library, this.links, holders);
    this.guard = new RestoreGuard(rewind, { remember: () => this.read(), undo: () => this.write() });
  }

  track(): () => void {
    const { rewind, name, types } = this;
    const sample = Object.assign(() => this.sample(), { [LISTEN]: listenerFor(this.library, this.links) });
    rewind.bind(name, sample, (mirror) => this.restore(mirror), this.rootOptions());
    const untrack = addCompanions(rewind, name, {
      Types: (root) => rewind.track(root, types, { compare: false }),
    });
    const removeHook = rewind.beforeUpdate(() => rewind.replaying && this.applyEdits());
    return this.guard.watch(() => {
      untrack();
      removeHook();
    });
  }

  private rootOptions(): BindOptions {
    const { given, links, library } = this;
    const isMirror = (value: object): boolean => links.byMirror.has(value);
    const isLibrarys = (value: object): boolean => this.isStoresOwn(value) || library.isDerived(value);
    const { ignore, afterRestore } = given;
    const own: BindOptions = {
      opaque: isLibrarys,
      claims: isLibrarys,
      harmless: library.isHarmless,
      afterRestore: () => this.applyEdits(),
    };
    // The game's functions are asked about the store's objects, and never about a mirror.
    const unlessMirror = <Test>(test: Test): Test =>
      typeof test === 'function'
        ? (((value: object, key: unknown) => !isMirror(value) && test(value, key)) as Test)
        : test;
    const live = (objects: Iterable<object>): object[] => [
      ...this.inStore.map(({ source }) => source),
      ...[...objects].filter((object) => !isMirror(object)),
    ];
    return mergeOptions(library.adapter, own, {
      ...given,
      ignore: ignore === never ? undefined : unlessMirror(ignore),
      opaque: unlessMirror(given.opaque),
      claims: unlessMirror(given.claims),
      afterRestore: typeof afterRestore === 'function' ? (objects): void => afterRestore(live(objects)) : afterRestore,
    });
  }

  /** Asked when a scan meets an object outside the mirrors. One of the store's is kept by reference there. */
  private isStoresOwn(value: object): boolean {
    const link = this.links.bySource.get(value);
    if (!link || !this.library.types.includes(link.type)) return false;
    if (this.firstLinks?.has(link)) this.heldElsewhere.add(link);
    else this.warnOfOtherHolder();
    return true;
  }

  private warnOfOtherHolder(): void {
    const { rewind, name, library } = this;
    warnOnce(
      rewind,
      `An object that comes or goes in the store "${name}" is also held by state that ${library.adapter} does not follow. It is restored only while it is in the store, and a replay or a file may lose that reference. Keep the reference in the store, or hold an id.`,
    );
  }

  private sample(): object {
    if (this.rewind.replaying) this.applyEdits();
    this.read();
    this.firstLinks ??= new WeakSet(this.inStore);
    for (const link of this.heldElsewhere) if (!this.reader.isInStore(link)) this.warnOfOtherHolder();
    return this.reader.root.mirror;
  }

  private read(): void {
    this.library.untracked(() => (this.inStore = this.reader.read(this.types)));
  }

  /** A replay repeats the writes from between two updates on the mirrors, and calls no setter for them. */
  private applyEdits(): void {
    if (this.inStore.some(isEdited)) this.guard.run(() => this.write());
  }

  private restore(mirror: object): void {
    if (mirror !== this.reader.root.mirror) {
      const message = `The root "${this.name}" is a store, and cannot be replaced by another object. Change its fields.`;
      throw new TickbackError('BAD_ARGUMENT', message);
    }
    this.guard.run(() => {
      this.write();
      for (const { type, source } of this.inStore) type.refresh?.(source);
    });
  }

  /** Returns whether the store differed from the mirrors. */
  private write(): boolean {
    const { links, hasWritten, refused, failure } = this.writer.write(this.reader.root, this.types);
    this.inStore = links;
    if (failure) throw failure.error;
    if (refused)
      warnOnce(
        this.rewind,
        `The store "${this.name}" could not be restored exactly: one of its objects (${refused.type.name}) keeps refusing or changing a write. Let interceptors and subscribers do nothing while rewind.paused.`,
      );
    return hasWritten && !refused;
  }
}
