import { tracked } from 'tickback';
import { wrongArgument } from '../shared/checks.js';
import { areSame, CONTAINERS, emptyOf, isObject, mapObjects } from './containers.js';
import type { Library, ObservableType } from './library.js';
import { BY_REFERENCE, describeType, type Link, type Links } from './links.js';
import type { PlainHolders } from './plain-holders.js';
import { writeContents } from './write-contents.js';

/** How far below a plain object of the root an observable is looked for. Below an observable it is one step. */
const ROOT_SEARCH_DEPTH = 3;

/** Copies a store into its mirror. */
export class StoreReader {
  readonly root: Link;
  private walks = 0;

  constructor(
    private readonly library: Library,
    private readonly links: Links,
    private readonly holders: PlainHolders,
    private readonly isOpaque: (value: object) => boolean,
    state: object,
  ) {
    const type = isObject(state) && (library.typeOf(state) ?? holders.typeOfAnyClass(state, ROOT_SEARCH_DEPTH));
    if (!type) throw wrongArgument(library.adapter, library.expected);
    this.root = this.link(type, state);
  }

  isInStore(link: Link): boolean {
    return link.walk === this.walks;
  }

  /** Brings the mirrors up to date. Fills `types` with the type of each object, in the order in which they are met. Returns their links. */
  read(types: string[]): Link[] {
    const { links, root } = this;
    const reached = [root];
    const walk = (root.walk = ++this.walks);
    /** For each of those, its place in `types`. */
    const lines = [0];
    let count = 1;
    let depth = 1;

    const mirrorOf = (value: object): object => {
      const link = this.linkOf(value, depth);
      if (!link) {
        links.byReference.add(value);
        types[count++] = BY_REFERENCE;
      } else if (link.walk !== walk) {
        link.walk = walk;
        lines.push(count);
        types[count++] = link.type.name;
        reached.push(link);
      }
      return link?.mirror ?? value;
    };

    for (let index = 0; index < reached.length; index++) {
      const link = reached[index];
      depth = this.isHolder(link) ? ROOT_SEARCH_DEPTH : 1;
      const contents = mapObjects(links.read(link), mirrorOf);
      types[lines[index]] = describeType(link.type, contents.roles);
      if (!areSame(link.mirrored, contents))
        writeContents(CONTAINERS[link.type.form], link.mirror, link.mirrored, contents);
      link.mirrored = contents;
    }
    types.length = count;
    return reached;
  }

  /** A holder is judged anew each time, so that what is recorded depends on the state alone, as a replay needs. */
  private linkOf(value: object, depth: number): Link | undefined {
    const known = this.links.of(value);
    if (known && (known === this.root || !this.isHolder(known))) return known;
    if (this.isOpaque(value) || this.library.isDerived(value)) return undefined;
    const type = this.library.typeOf(value) ?? this.holders.typeOf(value, depth);
    return type && (known ?? this.link(type, value));
  }

  private isHolder({ type }: Link): boolean {
    return this.holders.types.get(type.form) === type;
  }

  /** A box is mirrored by a Tracked, which paths look through. */
  private link(type: ObservableType, source: object): Link {
    const mirror = type.form === 'box' ? tracked(undefined) : emptyOf(type.form, Object.getPrototypeOf(source));
    return this.links.add(type, source, mirror);
  }
}
